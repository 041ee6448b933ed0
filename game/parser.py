"""English into acts, for either role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .acts import NAMES, POINTS, Act, Description
from .english import word_for
from .lexicon import THING, Lexicon, Value
from .phrases import describe, find_phrases, group, meanings
from .settings import Role
from .tokens import Token, rewrite, tags, tokenise
from .turns import MAX_ACTS

UNCLEAR = Act(kind="unclear")
IT = Description(attributes={"category": THING}, place="mentioned")
ONWARD = ("keep going", "carry on", "continue")
IDLE = ("unclear", "where", "what", "guess", "retry")  # cues that in overheard speech should not hide what follows
VAGUE = ("past", "until", "next to", "in front of", "behind")  # sides that a more exact one replaces


@dataclass
class Step:
    """An instruction that is being put together."""

    heading: Any = None
    side: Any = None
    distance: Any = None
    landmarks: list[Description] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.heading or self.side or self.distance or self.landmarks)

    def fields(self) -> dict[str, Any]:
        side, landmarks = "past" if self.side in VAGUE[2:] else self.side, self.landmarks
        if side == "between" and landmarks:
            landmarks = as_pair(landmarks)
        return {"heading": self.heading, "side": side, "distance": self.distance, "landmarks": landmarks}


def changed(description: Description, **changes: Any) -> Description:
    return description.model_copy(update=changes)


def as_pair(landmarks: list[Description]) -> list[Description]:
    """ "Between the two owls", "the red and the blue bugs" and "the owl and the other owl" each name two."""
    first, second = landmarks[0], landmarks[-1]
    if len(landmarks) == 1:
        single = {name: value for name, value in first.attributes.items() if (name, value) != ("number", 2)}
        return [changed(first, attributes=single)] * 2
    if first.attributes["category"] == THING and first.place != "mentioned":
        first = changed(first, attributes=first.attributes | {"category": second.attributes["category"]})
    return [first, changed(second, place=None) if second.place == "other" else second]


def steps_in(tokens: list[Token]) -> list[Step]:
    """A new step starts wherever a part of one comes that the last already has."""
    steps, line = [Step()], tags(tokens)
    for i, (tag, meaning, word) in enumerate(tokens):
        step, before = steps[-1], line[:i]
        if tag == "N" and before.endswith("f"):
            continue
        full = {
            "h": step.heading or (step.landmarks and re.search("[,&.]m*$", before)),
            "x": step.distance or (step.landmarks and re.search("[,&.m]$", before)),
            "s": (step.landmarks and not word.startswith(("on its", "to its", "on their", "to their")))
            or (step.heading and step.distance and re.search("[,&]m*$", before)),
            "N": step.landmarks
            and not (len(step.landmarks) == 1 and before.endswith("&") and step.side in ("between", None)),
        }
        if full.get(tag):
            steps.append(step := Step())
        if tag == "h":
            step.heading = meaning
        elif tag == "x":
            step.distance = meaning
        elif tag == "s" and (step.side in (None, *VAGUE) or meaning in POINTS):
            step.side = meaning
        elif tag == "N":
            if len(steps) > 1 and before.endswith("N&") and not step.landmarks:
                step.side = steps[-2].side  # "below the fish and the owl"
            step.side = step.side or ("until" if re.search("[gi]$", before) else None)
            if (
                step.side == "past" and re.search("iT?le*$", word) and str(meaning.place).endswith("most")
            ):  # "pass the owl on the left"
                step.side, meaning = meaning.place.removesuffix("most"), changed(meaning, place=None)
            step.landmarks.append(meaning)
    return [step for step in steps if step]


def instruction(step: Step, kind: str) -> Act:
    fields = step.fields()
    if step.side and not step.landmarks:
        fields["landmarks"] = [IT] * (1 + (step.side == "between"))
    elif step.landmarks and not step.side:
        fields["side"], fields["landmarks"] = "until", step.landmarks[:1]
    return Act.model_validate(fields | {"kind": kind, "heading": step.heading or "onward"})


def addition(step: Step, standing: Sequence[Description]) -> Act:
    """ "The red ones" are of the kind that is being talked of."""
    fields = step.fields() | ({"landmarks": as_pair(step.landmarks)} if len(step.landmarks) > 1 else {})
    landmarks = [
        changed(new, attributes=new.attributes | {"category": old.attributes["category"]})
        if new.attributes["category"] == THING and old
        else new
        for new, old in zip(fields["landmarks"], [*standing, None, None], strict=False)
    ]
    named = any(each != IT for each in fields["landmarks"])
    if len(landmarks) == 1 and landmarks[0].place == "other" and len(landmarks[0].attributes) == 1 and not step.side:
        return Act(kind="other")
    return Act.model_validate(fields | {"kind": "add", "landmarks": landmarks if named or not step.side else []})


def as_relation(step: Step) -> Step:
    """After "it's", "above the owl" says where a landmark is, and not where to go."""
    if step.side not in NAMES["relation"][1:] or step.heading or step.landmarks in ([], [IT]):
        return step
    relatum = changed(step.landmarks[0], relation=None, relatum=None)
    return Step(landmarks=[changed(IT, place=None, relation=step.side, relatum=relatum)])


def mention(kind: str, tokens: list[Token]) -> list[Act]:
    return [Act.model_validate({"kind": kind, "landmarks": [each]}) for each in meanings(tokens, "N")]


def givers_acts(cue: str | None, tokens: list[Token], standing: Sequence[Description]) -> list[Act]:
    line = tags(tokens)
    if cue in ("ask", "tell"):
        end = match.start() if (match := re.search("[m.]", line)) else len(line)
        return (mention(cue, tokens[:end])[:2] or [UNCLEAR]) + (givers_acts(None, tokens[end:], ()) if match else [])
    if cue == "back" and re.search("[Nh]", line):
        cue = None  # "go back to the owl" is a step like any other
    if cue is None and "?" in line and not re.search("[mhs]", line) and "N" in line:
        return mention("ask", tokens)[:2]
    if cue in ("guess", "where", "what", "back", "greet", "unclear", "yes", "no", "lacks"):
        moved = cue in ("greet", "yes", "no") and givers_acts(
            "add" if cue == "no" and re.fullmatch("[,.]*N[,.]*", line) else None, tokens, standing
        )
        return [Act.model_validate({"kind": "no" if cue == "lacks" else cue}), *(moved or [])]
    if "!" in line:
        return [UNCLEAR]  # where not to go says too little about where to
    if cue is None and re.match("N", line) and ("b" in tokens[0].word or line[1:2] == "b") and "m" not in line:
        return mention("tell", tokens[:1])
    steps = steps_in(tokens[1:] if cue == "add" and line.startswith("m") else tokens)
    if cue == "add" and len(steps) == 1 and "m" not in line:
        steps = [as_relation(steps[0])]
    bare = len(steps) == 1 and steps[0].landmarks and not (steps[0].side or steps[0].heading or "m" in line)
    if bare and cue is None and not standing and steps[0].landmarks[0].place != "other":
        return mention("tell", tokens)[:2]  # nothing is waiting to be added to
    if steps and (cue == "add" or bare):
        return [addition(steps[0], standing), *(instruction(step, "instruct") for step in steps[1:])]
    if not steps and any(token.word in ONWARD for token in tokens):
        steps = [Step(distance="short")]
    if any(step.landmarks and not (step.side or step.heading or step.distance) for step in steps) and not re.search(
        "mN", line
    ):
        return [*(instruction(step, "instruct") for step in steps), UNCLEAR]
    acts = [instruction(step, "retry" if cue == "retry" and step is steps[0] else "instruct") for step in steps]
    # "Stop at the owl" is only a pause.
    if "Z" in line or re.search("z[^Nsgxh]*$", line):
        return [*acts[:-1], acts[-1].model_copy(update={"stop": True})] if acts else [Act(kind="finish", stop=True)]
    return acts


def followers_acts(cue: str | None, tokens: list[Token]) -> list[Act]:
    landmarks, line = meanings(tokens, "N"), tags(tokens)
    first = landmarks[0] if landmarks else IT
    features = {name: value for name, value in first.attributes.items() if name != "category"}
    if cue == "hidden":
        return [Act(kind="hidden", attribute=next(iter(meanings(tokens, "a")), "colour"))]
    if cue == "lacks":
        return [Act(kind="not_found", landmarks=tuple(each for each in landmarks[:1] if each.place != "mentioned"))]
    claims = cue in ("differs", "tell") or (cue is None and "?" not in line and re.search("Nb|^b", line))
    if claims and not first.relatum:
        said = {name: value for each in landmarks for name, value in each.attributes.items() if name != "category"}
        said = said or ({"category": first.attributes["category"]} if cue == "differs" and first != IT else {})
        if said and said.get("category") != THING:
            return [Act(kind="differs", attribute=name, value=value) for name, value in (features | said).items()]
    if cue == "here" and (steps := steps_in(tokens)) and steps[0].landmarks:
        return [Act(kind="tell", side=steps[0].fields()["side"] or "past", landmarks=(first,))]
    if cue in ("ask", "tell", "differs", "check", None):
        kind = {"ask": "ask", "tell": "tell", "differs": "tell"}.get(str(cue), "check")
        asked = {"s": "which_side", "h": "which_way", "x": "how_far"}
        moves = [Act.model_validate({"kind": asked[tag]}) for tag in line if tag in asked][:1]
        return moves if moves and kind == "check" and first == IT else mention(kind, tokens)[:2]
    own = [Act.model_validate({"kind": cue})] if cue != "here" else []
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


def tidy(acts: list[Act]) -> list[Act]:
    """Join what was split: "go up, then past the owl", "go left. Stop there.", and a "no" with its correction."""
    result: list[Act] = []
    for act in acts:
        last = result[-1] if result else UNCLEAR
        moving = last.kind in ("instruct", "retry")
        if moving and act.kind == "finish":
            act = result.pop().model_copy(update={"stop": True})
        elif moving and not (last.side or last.distance) and act.kind == "instruct" and act.heading == "onward":
            act = act.model_copy(update={"kind": result.pop().kind, "heading": last.heading})
        elif last.kind == "no" and act.kind in ("instruct", "retry", "other", "back"):
            result.pop()
            act = act.model_copy(update={"kind": "retry"}) if act.kind == "instruct" else act
        if result and result[-1].kind in ("instruct", "retry") and act.kind in ("retry", "add"):
            first = result.pop()  # put right in the same breath
            act = amended(first, act) if act.kind == "add" else act.model_copy(update={"kind": first.kind})
        if not result or act != result[-1] or moving:
            result.append(act)
    return result


def parse(
    text: str, lexicon: Lexicon, role: Role, standing: Sequence[Description] = (), typed: bool = True
) -> list[Act]:
    """A turn's acts. `standing` are the landmarks of the instruction under discussion.

    A `typed` line with too much that is unknown is one `unclear` act. Transcribed speech yields what it can.
    """
    tokens = [each for each in tokenise(text, lexicon, role, typed) if typed or each.meaning not in IDLE]
    acts: list[Act] = []
    phrases = find_phrases(tokens, lexicon, typed)
    for cue, words in clauses(phrases if typed else rewrite(phrases, "!(?![mshg])", lambda run: [])):
        acts += givers_acts(cue, words, standing) if role == "giver" else followers_acts(cue, words)
    acts = tidy(acts)
    if not typed:
        return acts
    if not acts and [each.word for each in tokens] == ["right"] and role == "follower":
        return [Act(kind="okay")]
    if (
        not acts
        and role == "giver"
        and ("aside" in meanings(tokens, "k") or [each.word for each in tokens] == ["right"])
    ):
        return [Act(kind="yes")]
    # An unknown name for a landmark is understood, as one that the listener lacks, if there is a side to it.
    stray = tags(phrases).count("_") + len(re.findall("(?<![sgk])T_", tags(tokens)))
    understood = 4 * stray <= len(re.findall("[^_,.?&Ti]", tags(tokens))) and UNCLEAR not in acts
    return acts if 0 < len(acts) <= MAX_ACTS and understood else [UNCLEAR]


def parse_description(text: str, lexicon: Lexicon) -> Description:
    """A text that is all about one thing."""
    return describe(group(tokenise(text, lexicon, "giver"), lexicon))


def words_used(text: str, lexicon: Lexicon, role: Role) -> dict[Value, str]:
    """The nouns and colours of a text, as its writer has them."""
    used = {each.meaning: each.word for each in tokenise(text, lexicon, role) if each.tag in "nv" and each.word}
    return {
        value: word
        for (attribute, value), word in used.items()
        if attribute in ("category", "colour", "kind") and word != word_for(attribute, value)
    }
