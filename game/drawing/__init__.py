"""Pictures of landmarks and maps."""

from ..errors import MapTaskError

# pygame and pygame-ce install into one folder, so either spoils the other.
try:
    from pygame import IS_CE  # noqa: F401
except ImportError, AttributeError:
    raise MapTaskError(
        "drawing needs pygame-ce, which is missing or has had pygame installed over it: "
        "run pip uninstall -y pygame, then pip install --force-reinstall pygame-ce"
    ) from None
