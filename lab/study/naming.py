"""The naming prompt: before a map, the participant names a few of its landmarks, so that all use the same words."""

from ...game.english import name
from ...game.lexicon import Attributes
from ...game.parser.reference import parse_reference
from ...game.record import NamingEvent
from ...game.settings import Role
from ..play.session import Session

TRIES = 3  # at one picture, after which it is passed over


def pictures(session: Session, role: Role, count: int) -> list[Attributes]:
    """The landmarks to name: from the participant's own map, and as varied as it allows."""
    own, chosen = session.current.pair.seen_by(role), list[Attributes]()
    options = sorted((each.attributes for each in own if None not in each.attributes.values()), key=name)
    for _ in range(min(count, len({name(each) for each in options}))):
        shown = [fact for each in chosen for fact in each.items()]
        new = (each for each in options if each not in chosen)
        repeats = {name(each): (sum(map(shown.count, each.items())), each) for each in new}
        chosen.append(min(repeats.values(), key=lambda each: each[0])[1])
    return chosen


def next_picture(session: Session, role: Role, count: int) -> tuple[Attributes, int] | None:
    """The landmark to name now and the tries that it has had, or None if none is left."""
    for shown in pictures(session, role, count) if not session.current.turns else ():
        tries = [each.right for each in session.current.namings if each.shown == shown]
        if len(tries) < TRIES and not any(tries):
            return shown, len(tries)
    return None


def record_naming(session: Session, shown: Attributes, text: str) -> None:
    right = parse_reference(text, session.games.lexicon).attributes == shown
    session.log(NamingEvent(time=session.now(), shown=shown, text=text, right=right))
