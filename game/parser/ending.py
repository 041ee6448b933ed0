"""Whether a typed line that has "stop" or "finish" in it means the end of the map. `tokens.py` explains the tags.

A map that ends by mistake is lost. So the end must be put in one of the plain ways, and any other is asked about.
"""

import re

from ..acts import Act, has_kind
from .tokens import VOCABULARY, Token, entries, split, tags

WAYS = VOCABULARY["ending"]
PLAIN = re.compile(f"(?:(?:{WAYS['lead']}) )*(?:{'|'.join(WAYS['core'])})(?: (?:{WAYS['tail']}))*(?P<place> .*)?")
NOT_YET, POLITE = {*entries(WAYS["not_yet"])}, {"aside", "greet", "yes"}


def settle_ending(acts: list[Act], text: str, tokens: list[Token]) -> list[Act]:
    """The acts of a line, with STOP kept only if it is plainly meant. In doubt, they end with an `ending` act."""
    if not any(act.stop for act in acts):
        return acts
    line, stepping = tags(tokens), has_kind(acts, "instruct", "retry")
    last = max(line.rfind("z"), line.rfind("Z"))
    later = re.sub("^[^,.&?k]*", "", line[last:])  # the tags after that word's own clause
    cues = {each.meaning for each in tokens[last if stepping else 0 :] if each.tag == "k"} - POLITE
    clauses = [each.strip() for each in re.split(r"(?<= )(?:[,.;:!?]|and|then|but) ", f" {' '.join(split(text))} ")]
    own = max((i for i, each in enumerate(clauses) if split(tokens[last].word)[-1] in each.split()), default=0)
    words = " ".join(clauses[own if stepping else 0 :]).split()
    rest = [act.model_copy(update={"stop": False}) for act in acts if act.kind != "finish"]
    if NOT_YET & {*words} or re.search("[mucslt]", later) or "back" in cues:
        return rest
    plain = PLAIN.fullmatch(clauses[own])
    placed = plain and (not plain["place"] or (acts[-1].landmarks and re.match("[usglcti]|x[ucls]", line[last + 1 :])))
    alarmed = not stepping and ({*words} & {"wait", "hold", "hang"} or re.search(r"^\W*stop\W*(!|stop)", text.lower()))
    # "Two more steps and we're done" says that the end is near, and not where it is.
    vague = any(act.kind not in ("greet", "yes", "no") for act in rest) and not (
        stepping and (acts[-1].landmarks or acts[-1].heading != "onward")
    )
    if placed and not (
        alarmed or vague or cues or re.search("[^,.&k]", later) or re.search(WAYS["asking"], clauses[own])
    ):
        return acts
    return [*(act for act in rest if act.kind != "no"), Act(kind="ending")]
