"""Web pages that stand alone. Templates escape all that is put into them."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...game.arrays.structs import Array
from ...game.drawing.page import draw_page
from ...game.drawing.picture import encoded
from ...game.maps import MapPair
from ...game.settings import Role

TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


def embedded(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def page_picture(pair: MapPair, role: Role, pixels: int) -> str:
    return embedded(encoded(draw_page(pair, role, pixels / max(pair.size)), "jpeg"), "jpeg")


def svg_points(line: Array) -> str:
    return " ".join(f"{at.real:.1f},{at.imag:.1f}" for at in line.tolist())
