"""Acts into English. The wording varies; the meaning and the score do not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from .acts import POINTS, Act, Description, has_kind
from .lexicon import CATEGORIES, DATA, PAGE, START, THING, Value, plural
from .wildlife.guide import definitions, with_article

ATTRIBUTES, PHRASES = DATA["attributes"], DATA["phrases"]
TEMPLATES = PHRASES["giver"] | PHRASES["follower"] | PHRASES["either"]
STRIDE = 3  # instructions acknowledged in a row, after which they may get brief


def word_for(attribute: str, value: Value | None) -> str:
    return ATTRIBUTES.get(attribute, {}).get("say", {}).get(str(value), str(value))


def is_group(attributes: Mapping[str, Value | None]) -> bool:
    """Whether a landmark takes the plural. Without a number, things that come in groups do."""
    grouped = "many" in CATEGORIES.get(str(attributes["category"]), {})
    return attributes.get("number", 2 if grouped else 1) != 1


def name(attributes: Mapping[str, Value | None], words: Mapping[Value, str] = {}) -> str:
    """A landmark's attributes in words, such as "three red bugs". `words` replace the usual ones."""
    category = str(attributes["category"])
    noun = words.get(category) or (CATEGORIES | DATA["general"]).get(category, {"one": category})["one"]
    parts = []
    for attribute, facts in ATTRIBUTES.items():
        if (value := attributes.get(attribute)) is not None:
            parts.append(words.get(value) or word_for(attribute, value))
            noun = parts.pop() if facts.get("noun") else noun
    return " ".join([*parts, plural(noun) if is_group(attributes) else noun])


@dataclass
class Wording:
    """One player's way with words. It keeps to those that worked, and takes up its partner's (Brennan and Clark)."""

    chance: Random
    pacts: dict[Value, str] = field(default_factory=dict)  # the partner's words for values
    proven: dict[tuple[str, str], str] = field(default_factory=dict)  # its own, for sides and the like
    tried: dict[tuple[str, str], str] = field(default_factory=dict)
    streak: int = 0

    def hear(self, acts: Sequence[Act], words: Mapping[Value, str] = {}) -> None:
        """Take note of the partner's turn, and of the words that it used for values."""
        worked = has_kind(acts, "okay")
        kept = {key: each for key, each in self.proven.items() if key not in self.tried}
        self.proven, self.tried, self.streak = kept | (self.tried if worked else {}), {}, (self.streak + 1) * worked
        self.pacts |= words

    def phrase(self, slot: str, key: str | None) -> str:
        if key is None:
            return ""
        self.tried[slot, key] = self.proven.get((slot, key)) or self.chance.choice(PHRASES[slot].get(key, [key]))
        return self.tried[slot, key]

    def refer(self, description: Description, again: bool = False, aside: bool = False) -> str:
        """Word a description. Mentioned `again`, it is "one". With `aside`, its relation is in brackets."""
        attributes, category = description.attributes, description.attributes["category"]
        if category in (PAGE, START):
            part = PHRASES["page"].get(description.place, description.place)
            return f"the {part} of {category}" if part else str(category)
        words = self.pacts | {THING: "one"} | ({category: "one"} if again and "number" not in attributes else {})
        place = self.phrase("place", description.place) + " group of" * (is_group(attributes) and not again)
        text = f"the {place if description.place else ''} {name(attributes, words)}"
        for attribute, value in (description.excluded or {}).items():
            text += f" not {word_for(attribute, value)}"
        if description.relatum:
            relation = f"{self.phrase('relation', description.relation)} {self.refer(description.relatum)}"
            text += f" ({relation})" if aside else f" {relation}"
        return text

    def template_for(self, act: Act, opening: bool) -> str:
        if act.is_step and not act.side:
            return "walk_instead" if act.kind == "retry" else "walk"
        if act.kind == "instruct" and (act.distance or act.side not in (*POINTS, "between")):
            return "reach"
        if act.kind == "instruct" and (opening or (self.streak >= STRIDE and self.chance.random() < 0.7)):
            return "first" if opening else "brief"
        special = {
            "add": (act.heading or act.side or act.distance) and "amend",
            "tell": act.side and "here",
            "not_found": act.landmarks and "lacks",
            "what_is": "what_else" if act.species and act.part else not act.species and "what_more",
        }
        return special.get(act.kind) or act.kind

    def sentence(self, act: Act, opening: bool) -> str:
        pair = len(act.landmarks) > 1
        landmarks = [self.refer(each, act.kind == "add", pair) for each in act.landmarks]
        if pair and landmarks[0] == landmarks[1]:
            landmarks[1] = landmarks[1].replace("the ", "the other ", 1)
        text = self.chance.choice(TEMPLATES[self.template_for(act, opening)]).format(
            landmarks=" and ".join(landmarks)
            or ("them" if act.side == "between" else "it" if act.side else "that" * (act.kind == "warn")),
            species=act.species and (f"the {act.species}" if act.part else with_article(act.species)),
            definition=act.kind == "define" and definitions()[str(act.species), act.part],
            **{slot: self.phrase(slot, getattr(act, slot)) for slot in ("heading", "side", "distance")},
        )
        return text + (self.chance.choice(TEMPLATES["stop"]) if act.stop and act.kind != "finish" else "")

    def remark(self, act: Act) -> str:
        attribute = str(act.attribute)
        template, value = str(act.kind), word_for(attribute, act.value)
        if act.kind == "differs" and attribute == "number":
            template, value = "differs_number", "just one" if act.value == 1 else value
        elif act.kind == "differs" and (attribute == "category" or ATTRIBUTES[attribute].get("noun")):
            template, value = "differs_noun", with_article(CATEGORIES.get(value, {}).get("one", value))
        return self.chance.choice(TEMPLATES[template]).format(attribute=attribute, value=value)

    def say(self, acts: Sequence[Act], opening: bool = False) -> str:
        """Word one turn, of either role. `opening` marks the first of a map."""
        remarks, sentences = " and ".join(self.remark(act) for act in acts if act.attribute), []
        for act in acts:
            if not act.attribute:
                sentences.append(self.sentence(act, opening and act is acts[0]))
            if act.kind == "okay" and remarks:
                sentences[-1], remarks = f"{sentences[-1]}, though {remarks}", ""
        tidied = (re.sub(r" +([ ,])", r"\1", each).strip() for each in filter(None, [*sentences, remarks]))
        return " ".join(each[0].upper() + each[1:] + "." * (each[-1] not in ".?!") for each in tidied)


def say(acts: Sequence[Act], seed: int = 0) -> str:
    """Word a turn on its own, with no history."""
    return Wording(Random(seed)).say(acts)
