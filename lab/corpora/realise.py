"""A corpus's labels into English, in words that `resolve` reads back."""

from .referents import RELATION, Referent, read_label

ORDINALS = dict(zip("12345", ("first", "second", "third", "fourth", "fifth"), strict=True))
FACING = {"front": "forward", "back": "away"}
ADJECTIVES = ("size", "colour")


def after_noun(name: str, value: str) -> str:
    if name in ("x-dimension", "y-dimension"):
        line = "column" if name == "x-dimension" else "row"
        return f"in the {ORDINALS[value]} {line}" if value in ORDINALS else f"in {line} {value}"
    if name == "orientation":
        return f"facing {FACING.get(value, value)}"
    return f"on the {value} side" if name == "place" else f"with {name} {value}"


def noun_phrase(said: dict[str, str]) -> str:
    before = [said[name] for name in ADJECTIVES if name in said]
    after = [after_noun(name, value) for name, value in said.items() if name not in (*ADJECTIVES, "category")]
    return " ".join(["the", *before, said.get("category", "one"), *after])


def realise(trial: Referent, labels: list[str]) -> str:
    target, landmark = parts = dict[str, str](), dict[str, str]()
    for label in labels:
        of_landmark, name = read_label(label)
        parts[of_landmark][name] = str(trial.value(label))
    if trial.relation and (target.pop(RELATION, None) or landmark):
        return f"{noun_phrase(target)} {trial.relation[0].replace('-', ' ')} {noun_phrase(landmark)}"
    return noun_phrase(target)
