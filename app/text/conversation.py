"""The loop of `maptask talk`: lines of standard input go to a session, and what happens goes to a front."""

import sys
from typing import Protocol

from ...game.errors import MapTaskError
from ...game.moves import Move
from ...game.record import TurnEvent
from ...game.settings import Role
from ...game.view import View
from ...lab.play.session import Session

MEGABYTES = 8  # in a line


class Front(Protocol):
    """How the game is shown and typed lines are read: for a person, or for a program."""

    def show_map(self, view: View, title: str) -> None: ...

    def show_turn(self, turn: TurnEvent, to_move: Role | None) -> None: ...

    def show_result(self, session: Session) -> None: ...

    def show_error(self, message: str) -> None: ...

    def prompt(self, view: View) -> None: ...

    def read(self, line: str, view: View) -> Move | None:
        """The move that a line makes, or None if it only asked to see something. EOFError quits."""


def next_line() -> str:
    """Raises EOFError at the end of input. A bad line is read to its end before it is refused."""
    limit = MEGABYTES << 20
    if not (line := sys.stdin and sys.stdin.buffer.readline(limit)):
        raise EOFError
    if len(line) == limit:
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(limit)
        raise MapTaskError(f"a line has at most {MEGABYTES} MB")
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise MapTaskError("that line is not UTF-8 text") from None


def take_move(session: Session, role: Role, front: Front) -> None:
    """Read lines until one is a move that the session takes, or input ends."""
    view = session.view(role)
    front.prompt(view)
    while session.to_move == role:
        try:
            if move := front.read(next_line(), view):
                session.submit(role, move.text, move.acts, move.stroke)
        except EOFError:
            session.stop_map()
        except MapTaskError as error:
            if session.to_move != role:  # the move was taken, so it is the record that could not be written
                raise
            front.show_error(str(error))


def converse(session: Session, role: Role, front: Front) -> None:
    """Play to the end of the episode. If input ends first, so does the map in hand, as it stands."""
    while True:
        front.show_map(session.view(role), session.title)
        while session.to_move:
            if turn := session.advance():
                front.show_turn(turn, session.to_move)
            else:
                take_move(session, role, front)
        front.show_result(session)
        if session.finished or session.current.stopped:
            return
        session.next_map()
