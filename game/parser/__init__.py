"""English into acts, for either role.

A line is cut into `words.py`, whose spans `tagger.py` finds and labels. `reference.py` reads each landmark's span, and
`clues.py` and `replies.py` put a giver's and a follower's spans together.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..acts import Act, Description, check_turn, has_kind
from ..arrays.turns import MAX_ACTS
from ..english import word_for
from ..errors import MapTaskError
from ..lexicon import THING, Lexicon, Value
from ..moves import Move, check_text, read_stroke, unread_words
from ..settings import Role
from ..view import View
from ..wildlife.guide import definitions
from .clues import Clue, read_spans, settle
from .reference import parse_reference
from .replies import QUESTIONS, among_birds, replies
from .tagger import Span, tag
from .words import Term, is_real, look_up, words_of

UNCLEAR = Act(kind="unclear")
MOST_WORDS, SPOKEN_WORDS = 150, 40  # in a typed line that can be followed; and in each part of a long spoken turn


def spans_of(text: str, lexicon: Lexicon, role: Role, typed: bool = True) -> list[Span] | None:
    """A line's spans; or None if it is nonsense, another language or too long. Speech yields what it can."""
    words = words_of(text, lexicon, typed)
    if not typed:
        return [span for i in range(0, len(words), SPOKEN_WORDS) for span in tag(words[i : i + SPOKEN_WORDS], role)]
    code = len(re.findall(r"[<=\\{}|_^$]|(?<!-)>", text)) > 3 + len(words) / 8
    if code or len(words) > MOST_WORDS or not any(word.isalnum() for word in words):
        return None
    spans = tag(words, role)
    noise = sum(len(span.words) for span in spans if span.label == "noise")
    foreign = not spans and 2 * sum(word.isalpha() and not (word.isascii() and is_real(word)) for word in words) > len(
        words
    )
    return None if 2 * noise > len(words) or foreign else [span for span in spans if span.label != "noise"]


def read_clues(text: str, lexicon: Lexicon, typed: bool = True) -> list[Clue]:
    """All that a giver's line says. Chatter has no clue in it, and a line that cannot be followed an `unclear` one."""
    spans = spans_of(text, lexicon, "giver", typed)
    return [Clue("unclear")] if spans is None else settle(read_spans(spans, lexicon))


def every_act(text: str, lexicon: Lexicon, pending: Sequence[Description] = (), typed: bool = True) -> list[Act]:
    """A giver's acts, however many. A warning's landmark is left out if the line has a step."""
    clues = read_clues(text, lexicon, typed)
    left_out = ("from", "warn") if any(clue.is_step for clue in clues) else ("from",)
    return [clue.act(pending) for clue in clues if clue.kind not in left_out]


def parse(
    text: str, lexicon: Lexicon, role: Role, pending: Sequence[Description] = (), typed: bool = True
) -> list[Act]:
    """A turn's acts. `pending` are the landmarks of the instruction under discussion.

    A `typed` line that cannot be followed is one `unclear` act, and a giver's chatter is an `aside`.
    """
    for species, part in (key for key, sentence in definitions().items() if sentence == text and role == "giver"):
        return [Act(kind="define", species=species, part=part)]
    if role == "giver":
        acts = every_act(text, lexicon, pending, typed) or [Act(kind="aside")] * typed
    else:
        acts = replies(spans_of(text, lexicon, role, typed) or (), lexicon) or [UNCLEAR] * typed
    if len(acts) > MAX_ACTS:  # steps matter most, and the last may have the STOP
        acts = [act for act in acts if act.is_step or act.kind == "ending"] or acts
    return acts[:-1][: MAX_ACTS - 1] + acts[-1:]


def clues_for(acts: Sequence[Act], text: str | None, lexicon: Lexicon) -> list[Clue]:
    """The clues of a giver's turn: from its text if the acts were read from that, and otherwise from the acts."""
    typed = text is not None and [act.kind for act in parse(text, lexicon, "giver")] == [act.kind for act in acts]
    return (read_clues(str(text), lexicon) if typed else []) or [*map(Clue.of, acts)]


def read_move(move: Move, view: View, lexicon: Lexicon) -> Move:
    """Check a player's move and complete it. With no acts, they are read from its text and its stroke."""
    text = None if move.text is None else check_text(move.text)
    acts, stroke = move.acts, read_stroke(move.stroke, view.size)
    if stroke and view.role == "giver":
        raise MapTaskError("only the follower draws")
    if not acts and (text is not None or stroke):
        acts = [UNCLEAR] if text is None else understand(text, view, lexicon)
        if stroke and not has_kind(acts, "okay", "not_found", "ask", "ending", *QUESTIONS):  # to draw is to acknowledge
            acts = [Act(kind="okay"), *(act for act in acts[: MAX_ACTS - 1] if act != UNCLEAR)]
    check_turn(acts, view.role)
    return Move(acts, text, stroke, words=unread_words(acts, text) if view.role == "giver" else None)


def understand(text: str, view: View, lexicon: Lexicon) -> list[Act]:
    """A typed turn's acts, in the light of the dialogue so far."""
    acts = parse(text, lexicon, view.role, view.pending)
    if view.role == "giver" and has_kind(view.heard, "ending") and acts[0].kind == "yes":
        return acts[1:] or [Act(kind="finish", stop=True)]
    wildlife = view.role == "follower" and any(each.look for each in view.landmarks)
    return among_birds(acts, words_of(text, lexicon), lexicon) if wildlife else acts


def words_used(text: str, lexicon: Lexicon) -> dict[Value, str]:
    """The nouns and colours of a text, as its writer has them."""
    terms = (term for term in look_up(words_of(text, lexicon), lexicon) if term.part in ("category", "colour", "kind"))
    return {term.value: term.word for term in terms if term.word != word_for(term.part, term.value)}


def parse_correction(text: str, lexicon: Lexicon) -> Description:
    """A researcher's correction of one description. All of it must be understood, or it would lose data."""
    said, parts = parse_reference(text, lexicon), [term.part for term in look_up(words_of(text, lexicon), lexicon)]
    several = "break" in parts[:-1] or (parts and parts[0] == "relation")
    if "unknown" in parts or several or (said.attributes == {"category": THING} and not said.place):
        raise MapTaskError(
            f"correct_text is one description in the game's words, like 'the two red bugs': not {text[:60]!r}"
        )
    return said.plain()


def unknown_words(text: str, lexicon: Lexicon) -> list[str]:
    """The words of a line that are no English, or that stand in a description and mean nothing to the vocabulary."""
    terms = pairwise([Term("break"), *look_up(words_of(text, lexicon), lexicon)])
    unknown = ((before.part, term.word) for before, term in terms if term.part == "unknown")
    return [word for before, word in unknown if before in ("article", "colour") or not is_real(word)]


def colours_in(text: str, lexicon: Lexicon) -> int:
    return sum(term.part == "colour" for term in look_up(words_of(text, lexicon), lexicon))
