"""The pending instruction: what the giver has asked for and the follower has not yet acknowledged.

Compiled agents keep theirs with `arrays.turns.update_instruction`, which a test holds to `updated`.
"""

from collections.abc import Iterable
from typing import Any

from .acts import Act, Description
from .lexicon import THING


def amended(instruction: Act, addition: Act) -> Act:
    """An instruction with more said of it, or some of it put right."""
    landmarks = list(instruction.landmarks or addition.landmarks)
    for i, (old, new) in enumerate(zip(instruction.landmarks, addition.landmarks, strict=False)):
        same_kind = new.attributes["category"] in (old.attributes["category"], THING)
        attributes = new.attributes | old.attributes | {k: v for k, v in new.attributes.items() if v != THING}
        kept = {name: value for name, value in attributes.items() if name not in (new.excluded or {})}
        changes: dict[str, Any] = {name: value for name, value in new if value is not None} | {"attributes": kept}
        landmarks[i] = old.model_copy(update=changes) if same_kind and "kind" not in new.attributes else new
    fields = {name: getattr(addition, name) or getattr(instruction, name) for name in ("heading", "side", "distance")}
    fields["side"] = (fields["side"] or "until") if landmarks else None
    landmarks = (landmarks * 2)[: 1 + (fields["side"] == "between")]
    return instruction.model_copy(update=fields | {"landmarks": tuple(landmarks)})


def updated(pending: Act | None, act: Act) -> Act | None:
    """The pending instruction after one more act of the giver's."""
    if act.kind == "add" and pending:
        return amended(pending, act)
    return act if act.is_step or act.kind == "add" else pending


def pending_landmarks(acts: Iterable[Act]) -> list[Description]:
    """The landmarks of the instruction that a dialogue has yet to acknowledge."""
    pending = None
    for act in acts:
        pending = None if act.kind == "okay" else updated(pending, act)
    return list(pending.landmarks) if pending else []
