"""Acts into English. The wording varies; the meaning and the score do not."""

from collections.abc import Sequence
from random import Random

from .acts import Act, Description
from .lexicon import CATEGORIES, DATA, Attributes, Value

ATTRIBUTES, PHRASES = DATA["attributes"], DATA["phrases"]


def word_for(attribute: str, value: Value | None) -> str:
    return ATTRIBUTES.get(attribute, {}).get("say", {}).get(str(value), str(value))


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def name(attributes: Attributes | dict[str, Value]) -> str:
    """Such as "three red bugs". Without a number, things that come in groups are plural."""
    entry = CATEGORIES.get(str(attributes["category"]), {"one": attributes["category"]})
    noun = entry["one"] if attributes.get("number") == 1 else entry.get("many", entry["one"])
    words = []
    for attribute, facts in ATTRIBUTES.items():
        if attributes.get(attribute) is not None:
            if facts.get("noun"):
                noun = word_for(attribute, attributes[attribute])
            else:
                words.append(word_for(attribute, attributes[attribute]))
    return " ".join([*words, noun])


def phrase(slot: str, key: str | None, chance: Random) -> str:
    return chance.choice(PHRASES[slot][key]) if key else ""


def refer(description: Description, chance: Random, aside: bool = False) -> str:
    """With `aside`, a relation goes in brackets, so that its landmark is not taken for one of a pair."""
    attributes = description.attributes
    group = "many" in CATEGORIES.get(str(attributes["category"]), {}) and attributes.get("number") != 1
    place = phrase("place", description.place, chance) + (" group of " if group else " ") if description.place else ""
    text = f"the {place}{name(attributes)}"
    if description.relatum:
        relation = f"{phrase('relation', description.relation, chance)} {refer(description.relatum, chance)}"
        text += f" ({relation})" if aside else f" {relation}"
    return text


def instruct(act: Act, chance: Random, opening: bool) -> str:
    template: str = act.kind
    if act.distance:
        template = "walk_instead" if act.kind == "retry" else "walk"
    elif opening and act.kind == "instruct":
        template = "first"
    landmarks = [refer(each, chance, aside=len(act.landmarks) > 1) for each in act.landmarks]
    if len(set(landmarks)) < len(landmarks):
        landmarks[1] = landmarks[1].replace("the ", "the other ", 1)
    text = phrase("giver", template, chance).format(
        landmarks=" and ".join(landmarks),
        **{slot: phrase(slot, getattr(act, slot), chance) for slot in ("heading", "side", "distance")},
    )
    return text + (phrase("giver", "stop", chance) if act.stop else "") + "."


def remark(act: Act, chance: Random) -> str:
    attribute = str(act.attribute)
    template, value = str(act.kind), word_for(attribute, act.value)
    if act.kind == "differs" and attribute == "number":
        template, value = "differs_number", "just one" if act.value == 1 else value
    elif act.kind == "differs" and (attribute == "category" or ATTRIBUTES[attribute].get("noun")):
        template, value = "differs_noun", with_article(CATEGORIES.get(value, {}).get("one", value))
    return phrase("follower", template, chance).format(attribute=attribute, value=value)


def say(acts: Sequence[Act], chance: Random, opening: bool = False) -> str:
    """One turn, of either role. `opening` marks the first of a map."""
    remarks = " and ".join(remark(act, chance) for act in acts if act.attribute)
    sentences = []
    for act in acts:
        if act.kind == "okay":
            sentences.append(phrase("follower", "okay", chance) + (f", though {remarks}." if remarks else "."))
            remarks = ""
        elif act.kind in PHRASES["giver"]:
            sentences.append(instruct(act, chance, opening and not sentences))
        elif not act.attribute:
            sentences.append(phrase("follower", act.kind, chance))
    if remarks:
        sentences.append(f"{remarks[0].upper()}{remarks[1:]}.")
    return " ".join(sentences)
