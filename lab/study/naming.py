"""The naming prompt: before a map, the participant names a few of its landmarks, so that all use the same words."""

from ...game.english import name
from ...game.lexicon import Attributes
from ...game.parser.reference import parse_reference
from ...game.record import NamingEvent
from ..play.session import PERSON, Session

TRIES = 3  # at one picture, after which it is passed over


def pictures(session: Session, count: int) -> list[Attributes]:
    """From the participant's own map, and as varied as it allows."""
    pair, chosen = session.current.pair, list[Attributes]()
    own = pair.seen_by("giver" if session.episode.header.speaker == PERSON else "follower")
    options = sorted((each.attributes for each in own if None not in each.attributes.values()), key=name)
    for _ in range(min(count, len({name(each) for each in options}))):
        shown = [fact for each in chosen for fact in each.items()]
        new = (each for each in options if each not in chosen)
        repeats = {name(each): (sum(map(shown.count, each.items())), each) for each in new}
        chosen.append(min(repeats.values(), key=lambda each: each[0])[1])
    return chosen


def next_picture(session: Session, count: int) -> tuple[Attributes, int] | None:
    """The one to name now, and the tries that it has had."""
    for shown in pictures(session, count) if not session.current.turns else ():
        tries = [each.right for each in session.current.namings if each.shown == shown]
        if len(tries) < TRIES and not any(tries):
            return shown, len(tries)
    return None


def submit(session: Session, shown: Attributes, text: str) -> None:
    right = parse_reference(text, session.games.lexicon).attributes == shown
    session.log(NamingEvent(time=session.now(), shown=shown, text=text, right=right))
