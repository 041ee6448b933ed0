"""English into acts, for either role. The rest of the project uses this file, `reference.py` and `clues.py`.

Inside, a line goes through `tokens.py`, `phrases.py`, `steps.py` and `clauses.py`, in that order.
"""

import re
from collections.abc import Sequence

from ..acts import Act, Description, Kind, check_turn, has_kind
from ..arrays.turns import MAX_ACTS
from ..english import word_for
from ..errors import MapTaskError
from ..lexicon import BIRD_NAMES, Lexicon, Value
from ..moves import Move, check_text, read_stroke, unread_words
from ..settings import Role
from ..view import View
from ..wildlife.guide import definitions
from .clauses import UNCLEAR, clauses, followers_acts, givers_acts, plain, tidy
from .ending import settle_ending
from .phrases import find_phrases, meanings
from .tokens import VOCABULARY, entries, rewrite, split, tags, tokenise

QUESTIONS: tuple[Kind, ...] = ("which", "which_side", "which_way", "how_far", "again", "check", "what_is")
IDLE = ("unclear", "where", "what", "guess", "retry")  # cues that in overheard speech should not hide what follows


def parse(
    text: str, lexicon: Lexicon, role: Role, pending: Sequence[Description] = (), typed: bool = True
) -> list[Act]:
    """A turn's acts. `pending` are the landmarks of the instruction under discussion.

    A `typed` line with too much that is unknown is one `unclear` act. Transcribed speech yields what it can.
    """
    for species, part in (key for key, sentence in definitions().items() if sentence == text and role == "giver"):
        return [Act(kind="define", species=species, part=part)]
    tokens = [each for each in tokenise(text, lexicon, role, typed) if typed or each.meaning not in IDLE]
    acts: list[Act] = []
    phrases = find_phrases(tokens, lexicon, typed)
    for cue, words in clauses(phrases if typed else rewrite(phrases, "!(?![mshg])", lambda run: [])):
        acts += givers_acts(cue, words, pending) if role == "giver" else followers_acts(cue, words)
    acts = tidy(acts)
    if not typed:
        return acts
    if any(re.search(pattern, text, re.IGNORECASE) for pattern in VOCABULARY["misleading"]):
        return [UNCLEAR]
    if role == "giver" and acts and not (acts := settle_ending(acts, text, tokens)):
        return [UNCLEAR]
    if has_kind(acts, *QUESTIONS):  # "yes, but which one?" is no acknowledgement
        acts = [act for act in acts if act.kind != "okay"]
    if not acts and ("aside" in meanings(tokens, "k") or [each.word for each in tokens] == ["right"]):
        return [plain("yes" if role == "giver" else "okay")]
    # An unknown name for a landmark is understood, as one that the listener lacks, if there is a side to it.
    stray = tags(phrases).count("_") + len(re.findall("(?<![sgk])T_", tags(tokens)))
    understood = 4 * stray <= len(re.findall("[^_,.?&Ti]", tags(tokens))) and UNCLEAR not in acts
    return acts if 0 < len(acts) <= MAX_ACTS and understood else [UNCLEAR]


def read_move(move: Move, view: View, lexicon: Lexicon) -> Move:
    """Check a player's move and complete it. With no acts, they are read from its text and its stroke."""
    text = None if move.text is None else check_text(move.text)
    acts, stroke = move.acts, read_stroke(move.stroke, view.size)
    if stroke and view.role == "giver":
        raise MapTaskError("only the follower draws")
    if not acts and (text is not None or stroke):
        acts = [UNCLEAR] if text is None else understand(text, view, lexicon)
        if stroke and not has_kind(acts, "okay", "not_found", "ask", "ending", *QUESTIONS):  # to draw is to acknowledge
            acts = [plain("okay"), *(act for act in acts[: MAX_ACTS - 1] if act != UNCLEAR)]
    check_turn(acts, view.role)
    return Move(acts, text, stroke, unread_words(acts, text) if view.role == "giver" else None)


def understand(text: str, view: View, lexicon: Lexicon) -> list[Act]:
    """A typed turn's acts, in the light of the dialogue so far."""
    acts = parse(text, lexicon, view.role, view.pending)
    if view.role == "giver" and has_kind(view.heard, "ending") and acts[0].kind == "yes":
        affirmed = "yes" in meanings(tokenise(text, lexicon, "giver"), "k")  # "ok, next" is no answer to that
        return acts[1:] or [Act(kind="finish", stop=True) if affirmed else Act(kind="ending")]
    wildlife = view.role == "follower" and any(each.look for each in view.landmarks)
    return among_birds(acts, text, lexicon) if wildlife else acts


def words_used(text: str, lexicon: Lexicon, role: Role) -> dict[Value, str]:
    """The nouns and colours of a text, as its writer has them."""
    used = {each.meaning: each.word for each in tokenise(text, lexicon, role) if each.tag in "nv" and each.word}
    return {
        value: word
        for (attribute, value), word in used.items()
        if attribute in ("category", "colour", "kind") and word != word_for(attribute, value)
    }


def among_birds(acts: list[Act], text: str, lexicon: Lexicon) -> list[Act]:
    """A follower's acts in `wildlife`. The speaker cannot judge a bird's looks, so it describes the species instead."""
    said = dict(meanings(tokenise(text, lexicon, "follower"), "v"))
    parts = {word.removesuffix("s") for word in split(text)} & {*entries(VOCABULARY["plumage"])}
    if not (parts or said.keys() & {"colour", "pattern"}):
        return acts
    others = [act for act in acts if act.kind not in ("check", "ask", "tell", "differs", "which", "no", "unclear")]
    return others or [Act(kind="what_is", species=said["kind"] if said.get("kind") in BIRD_NAMES else None)]


def parse_correction(text: str, lexicon: Lexicon) -> Description:
    """A researcher's correction of one description. All of it must be understood, or it would lose data."""
    phrases = find_phrases(tokenise(text, lexicon, "giver"), lexicon)
    if tags(phrases).strip(".,") != "N" or unknown_words(text, lexicon):
        raise MapTaskError(
            f"correct_text is one description in the game's words, like 'the two red bugs': not {text[:60]!r}"
        )
    return meanings(phrases, "N")[0]


def has_unknown_noun(text: str, lexicon: Lexicon) -> bool:
    """True for "the red tractor", which is otherwise read as "the red one"."""
    return bool(re.search("Tv+_(?![_v]*[n1])", tags(tokenise(text, lexicon, "giver"))))


def unknown_words(text: str, lexicon: Lexicon) -> list[str]:
    return [token.word for token in tokenise(text, lexicon, "giver") if token.tag == "_"]
