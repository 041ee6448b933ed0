"""Phrases into acts: a line is cut into clauses at its cue words, and each is read. `tokens.py` explains the tags."""

import re
from collections.abc import Sequence

from ..acts import Act, Description
from ..grounding import amended
from ..lexicon import BIRD_NAMES, THING
from .phrases import meanings
from .steps import IT, Step, addition, as_relation, instruction, steps_in
from .tokens import Token, tags

UNCLEAR = Act(kind="unclear")
ONWARD = ("keep going", "carry on", "continue")


def plain(kind: str) -> Act:
    return Act.model_validate({"kind": kind})


def mention(kind: str, tokens: list[Token]) -> list[Act]:
    return [Act.model_validate({"kind": kind, "landmarks": [each]}) for each in meanings(tokens, "N")]


def givers_acts(cue: str | None, tokens: list[Token], pending: Sequence[Description]) -> list[Act]:
    line = tags(tokens)
    if cue in ("ask", "tell"):
        end = match.start() if (match := re.search("[m.]", line)) else len(line)
        return (mention(cue, tokens[:end])[:2] or [UNCLEAR]) + (givers_acts(None, tokens[end:], ()) if match else [])
    if cue == "back" and (re.search("h|[sg]N", line) or any(each != IT for each in meanings(tokens, "N"))):
        cue = None  # "go back to the owl" is a step like any other
    if cue is None and "?" in line and not re.search("[mhs]", line) and "N" in line:
        return mention("ask", tokens)[:2]
    if cue in ("greet", "yes", "no"):
        correcting = cue == "no" and re.fullmatch("[,.]*N[,.]*", line)  # "no, the red one"
        return [plain(cue), *givers_acts("add" if correcting else None, tokens, pending)]
    if cue in ("guess", "where", "what", "back", "unclear", "lacks"):
        return [plain("no" if cue == "lacks" else cue)]
    if "!" in line:
        return [UNCLEAR]  # where not to go says too little about where to
    if cue is None and re.match("N", line) and ("b" in tokens[0].word or line[1:2] == "b") and "m" not in line:
        return mention("tell", tokens[:1])
    return directions(cue, tokens, pending)


def directions(cue: str | None, tokens: list[Token], pending: Sequence[Description]) -> list[Act]:
    line = tags(tokens)
    steps = steps_in(tokens[1:] if cue == "add" and line.startswith("m") else tokens)
    if cue == "add" and len(steps) == 1 and "m" not in line:
        steps = [as_relation(steps[0])]
    bare = len(steps) == 1 and steps[0].landmarks and not (steps[0].side or steps[0].heading or "m" in line)
    if bare and cue is None and not pending and steps[0].landmarks[0].place != "other":
        return mention("tell", tokens)[:2]  # nothing is waiting to be added to
    if steps and (cue == "add" or bare):
        return [addition(steps[0], pending), *(instruction(step, "instruct") for step in steps[1:])]
    if not steps and any(token.word in ONWARD for token in tokens):
        steps = [Step(distance="short")]
    acts = [instruction(step, "retry" if cue == "retry" and step is steps[0] else "instruct") for step in steps]
    adrift = any(step.landmarks and not (step.side or step.heading or step.distance) for step in steps)
    if adrift and "mN" not in line:  # a landmark, and nothing to do with it
        return [*acts, UNCLEAR]
    # "Stop at the owl" is only a pause.
    if "Z" in line or re.search("z[^Nsgxh]*$", line):
        return [*acts[:-1], acts[-1].model_copy(update={"stop": True})] if acts else [Act(kind="finish", stop=True)]
    return acts


def followers_acts(cue: str | None, tokens: list[Token]) -> list[Act]:
    landmarks, line = meanings(tokens, "N"), tags(tokens)
    first = landmarks[0] if landmarks else IT
    if cue == "hidden":
        return [Act(kind="hidden", attribute=next(iter(meanings(tokens, "a")), "colour"))]
    if cue in ("what_is", "what_else"):
        species = kind if (kind := first.attributes.get("kind")) in BIRD_NAMES else None
        named = [Act(kind="what_is", species=str(species), part=int(cue == "what_else"))] if species else []
        return named or [plain("what_is" if first == IT else "unclear")]
    if cue == "lacks":
        return [Act(kind="not_found", landmarks=tuple(each for each in landmarks[:1] if each.place != "mentioned"))]
    claims = cue in ("differs", "tell") or (cue is None and "?" not in line and re.search("Nb|^b", line))
    if claims and not first.relatum:
        said = {name: value for each in landmarks for name, value in each.attributes.items() if name != "category"}
        said = said or ({"category": first.attributes["category"]} if cue == "differs" and first != IT else {})
        if said and said.get("category") != THING:
            return [Act(kind="differs", attribute=name, value=value) for name, value in said.items()]
    if cue == "here" and (steps := steps_in(tokens)) and steps[0].landmarks:
        return [Act(kind="tell", side=steps[0].fields()["side"] or "past", landmarks=(first,))]
    if cue in ("ask", "tell", "differs", "check", None):
        kind = {"ask": "ask", "tell": "tell", "differs": "tell"}.get(str(cue), "check")
        asked = {"s": "which_side", "h": "which_way", "x": "how_far"}
        moves = [plain(asked[tag]) for tag in line if tag in asked][:1]
        return moves if moves and kind == "check" and first == IT else mention(kind, tokens)[:2]
    own = [plain(cue)] if cue != "here" else []
    return own + (followers_acts(None, tokens) if cue in ("okay", "no", "greet") and first != IT else [])


def clauses(tokens: list[Token]) -> list[tuple[str | None, list[Token]]]:
    """Each cue with the tokens that it governs. One that has nothing after it in its sentence governs the next."""
    found: list[tuple[str | None, list[Token]]] = [(None, [])]
    for token in tokens:
        cue, words = found[-1]
        empty = not re.search("[Nhsxz]", tags(words))
        if token.word == "instead" and words and words[-1].tag in "Nhx" and cue is None:
            found[-1] = "retry", words  # "go left instead"
        elif token.tag == "k" and not (token.meaning == "aside" and empty):
            if cue is None and token.meaning in ("hidden", "lacks") and not re.search("[m,.&]", tags(words)):
                found.pop()  # the subject of "the owl is under ink"
            found.append((None if token.meaning == "aside" else token.meaning, []))
        elif token.tag in ".?" and not (empty and cue == "retry"):
            words.append(token)
            found.append((None, []))
        elif token.tag != "k":
            words.append(token)
    return found


def tidy(acts: list[Act]) -> list[Act]:
    """Join what was split: "go up, then past the owl", "go left. Stop there.", and a "no" with its correction."""
    result: list[Act] = []
    for act in acts:
        last = result[-1] if result else UNCLEAR
        moving = last.is_step
        if moving and act.kind == "finish":
            act = result.pop().model_copy(update={"stop": True})
        elif moving and not (last.side or last.distance) and act.kind == "instruct" and act.heading == "onward":
            act = act.model_copy(update={"kind": result.pop().kind, "heading": last.heading})
        elif last.kind == "no" and act.kind in ("instruct", "retry", "other", "back"):
            result.pop()
            act = act.model_copy(update={"kind": "retry"}) if act.kind == "instruct" else act
        if result and result[-1].is_step and act.kind in ("retry", "add"):
            first = result.pop()  # put right in the same breath
            act = amended(first, act) if act.kind == "add" else act.model_copy(update={"kind": first.kind})
        if not result or act != result[-1] or moving:
            result.append(act)
    return result
