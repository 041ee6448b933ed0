"""A follower's spans into acts."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..acts import Act, Kind, has_kind
from ..lexicon import BIRD_NAMES, THING, UNKNOWN, Lexicon
from .clues import RELATA, located
from .reference import read_landmark
from .tagger import Span
from .words import VOCABULARY, Words, entries, look_up

QUESTIONS: tuple[Kind, ...] = ("which", "which_side", "which_way", "how_far", "again", "check", "what_is", "help")
KINDS: dict[str, Any] = {"side": "which_side", "way": "which_way", "far": "how_far"}
KINDS |= {each: each for each in ("okay", "which", "again", "undo", "yes", "no", "greet", "help", "ending")}


def read_reply(spans: Sequence[Span], lexicon: Lexicon) -> Iterator[Act]:
    for i, span in enumerate(spans):
        label, terms, landmark = span.label, look_up(span.words, lexicon), read_landmark(span.words, lexicon)
        for relatum in spans[i + 1 : i + 2] if spans[i + 1 :] and spans[i + 1].label in RELATA else ():
            landmark = located(landmark, RELATA[relatum.label], read_landmark(relatum.words, lexicon))
        said = {name: value for name, value in landmark.attributes.items() if value not in (THING, UNKNOWN)}
        if label in KINDS:
            yield Act(kind=KINDS[label])
        elif label == "hidden":
            yield Act(kind="hidden", attribute=next((t.value for t in terms if t.part == "attribute"), "colour"))
        elif label == "lacks":
            yield Act(kind="not_found", landmarks=(landmark.plain(),) * bool(said))
        elif label == "differs":
            features = {name: value for name, value in said.items() if name != "category"} or said
            counted = {"number": 1} if span.words[-1] in ("one", "1") and not features else features
            yield from (Act(kind="differs", attribute=name, value=value) for name, value in counted.items())
        elif label == "whatis":
            species = next((str(term.value) for term in terms if term.value in BIRD_NAMES), None)
            yield Act(kind="what_is", species=species, part=int(bool(species and {"more", "else"} & {*span.words})))
        elif label in ("check", "ask", "tell", "here"):
            kind: Any = "tell" if label == "here" else label
            yield Act(kind=kind, side="past" if label == "here" else None, landmarks=(landmark.plain(),))


def replies(spans: Sequence[Span], lexicon: Lexicon) -> list[Act]:
    """A reply's acts, each once. "Yes" acknowledges, unless there is a question too."""
    acts = [Act(kind="okay") if act.kind == "yes" else act for act in read_reply(spans, lexicon)]
    asks = has_kind(acts, *QUESTIONS)
    return [act for i, act in enumerate(acts) if act not in acts[:i] and not (asks and act.kind == "okay")]


def among_birds(acts: list[Act], words: Words, lexicon: Lexicon) -> list[Act]:
    """A follower's acts in `wildlife`. The speaker cannot judge a bird's looks, so it describes the species instead."""
    said = {term.part: term.value for term in look_up(words, lexicon)}
    parts = {word.removesuffix("s") for word in words} & {*entries(VOCABULARY["plumage"])}
    if not (parts or said.keys() & {"colour", "pattern"}):
        return acts
    others = [act for act in acts if act.kind not in ("check", "ask", "tell", "differs", "which", "no", "unclear")]
    return others or [Act(kind="what_is", species=said["kind"] if said.get("kind") in BIRD_NAMES else None)]
