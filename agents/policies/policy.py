"""A trained network, as plain arrays and a NumPy forward pass. Loading one never runs code."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ...game.arrays.structs import Array
from ...game.errors import MapTaskError, blaming
from ...game.files import check_size, replace_file
from ...game.settings import Role

FORMAT, FILE, MEGABYTES = "maptask-policy/1", "policy.safetensors", 100


@dataclass(frozen=True, eq=False)
class Policy:
    """Layers of (weights, biases), with ReLU between them. `observes` names its inputs."""

    role: Role
    observes: tuple[str, ...]
    layers: tuple[tuple[Array, Array], ...]

    def logits(self, observations: Array) -> Array:
        values = observations
        for depth, (weights, biases) in enumerate(self.layers):
            values = (np.maximum(values, 0) if depth else values) @ weights.T + biases
        return values

    def __call__(self, observations: Array) -> Array:
        return self.logits(observations).argmax(axis=-1)

    def save(self, folder: Path) -> None:
        arrays = {f"{i}.{part}": layer[k] for i, layer in enumerate(self.layers) for k, part in enumerate("wb")}
        about = {"format": FORMAT, "role": self.role, "observes": self.observes}
        replace_file(folder / FILE, save(arrays, {"maptask": json.dumps(about)}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / FILE
        if not path.exists() and (runs := sorted(folder.glob(f"*/{FILE}"))):
            raise MapTaskError(f"{folder} holds several runs: name one, such as {runs[0].parent}")
        with blaming(path):
            check_size(path, MEGABYTES)
            try:
                with safe_open(path, "numpy") as file:
                    about = json.loads(file.metadata()["maptask"])
                    depth = len(file.keys()) // 2
                    layers = tuple((file.get_tensor(f"{i}.w"), file.get_tensor(f"{i}.b")) for i in range(depth))
                version, policy = about["format"], cls(about["role"], tuple(about["observes"]), layers)
                logits = policy.logits(np.ones(len(policy.observes), np.float32))
            except SafetensorError, LookupError, TypeError, ValueError, RecursionError:
                raise MapTaskError("damaged, or not a maptask policy: copy it again or train a new one") from None
            if version != FORMAT:
                raise MapTaskError(f"its format is {version}, and this release reads {FORMAT}: upgrade maptask")
            if not (layers and logits.ndim == 1 and logits.shape == layers[-1][1].shape and np.isfinite(logits).all()):
                raise MapTaskError("damaged: some weights are missing or are not numbers")
        return policy
