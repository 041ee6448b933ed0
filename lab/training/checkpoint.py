"""All that resuming needs, in one file of plain arrays: weights, Adam's moments and the results so far."""

import json
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from stable_baselines3 import PPO

from ...game.errors import MapTaskError
from ...game.files import replace_file


def store(path: Path, model: PPO, updates: int, rows: list[dict[str, float]]) -> None:
    tensors = {f"weights/{name}": value.clone() for name, value in model.policy.state_dict().items()}
    for index, moments in model.policy.optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in moments.items()}
    replace_file(path, save(tensors, {"maptask": json.dumps({"updates": updates, "rows": rows})}))


def restore(path: Path, model: PPO) -> tuple[int, list[dict[str, float]]]:
    """Load a checkpoint into the model. Returns the number of updates done, and the results so far."""
    optimizer, groups = model.policy.optimizer, {}  # type: ignore[var-annotated]
    try:
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["maptask"])
            for key in file.keys():  # noqa: SIM118
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()  # or the file stays mapped
        model.policy.load_state_dict(groups.pop("weights"))
        optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(key): groups[key] for key in groups}})
        return about["updates"], about["rows"]
    except SafetensorError, KeyError, TypeError, ValueError, RuntimeError:
        raise MapTaskError(f"{path}: damaged, or made with other settings than those beside it") from None
