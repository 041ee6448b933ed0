"""`maptask talk` for a person: plain lines with no colour or cursor moves, which suit ssh and screen readers."""

import sys
from collections.abc import Iterable

from ...game.arrays.geometry import to_pairs
from ...game.errors import MapTaskError
from ...game.maps import Point
from ...game.moves import Move
from ...game.record import TurnEvent
from ...game.settings import Role
from ...game.view import View
from ...lab.play.rating import Rating
from ...lab.play.session import Session
from .chart import drawing, landmark_lines, nearby_lines, place, route_lines
from .strokes import typed_stroke

COMMANDS = "/map lists your map, /picture draws it, /help repeats this, and /quit ends the game."
HELP = {
    "giver": [
        "You have the route. Type directions in your own words, such as: go left, under the two red bugs.",
        "The follower's map differs a little, and has other letters. At the end, type: stop there.",
        COMMANDS,
    ],
    "follower": [
        "Draw each step with /draw, which also says okay:",
        "  /draw above c            or below c, left of c, right of c, between c and d",
        "  /draw up 10, then 20,35  a distance, or a point",
        "  /draw below c: mine is red",
        "Anything else that you type is a reply, such as: which one? I can't see the colour. undo",
        COMMANDS,
    ],
}


class Terminal:
    def __init__(self) -> None:
        self.out, self.welcomed = sys.stdout, False
        self.pen: Point | None = None  # where it was last said to be

    def say(self, lines: Iterable[str], wait: bool = False) -> None:
        """If it is to `wait` for a person at a keyboard, a prompt follows. Names from a file cannot move the cursor."""
        text = "".join("".join(filter(str.isprintable, line)) + "\n" for line in lines)
        print(text, end="> " * (wait and sys.stdin.isatty()), file=self.out, flush=True)

    def listing(self, view: View) -> list[str]:
        width, height = view.size
        page = f"The page is {width:g} across and {height:g} down, and points are written across,down."
        route = ["The route, leg by leg:", *route_lines(view)] if view.route else []
        return [page, f"START is at {place(view.start)}. Your landmarks:", *landmark_lines(view), *route]

    def picture(self, view: View) -> list[str]:
        key = "dots are the route" if view.route else "colons are ink, stars your line and @ your pen"
        rows = [*drawing(view, view.route, view.line)]
        return [f"A picture follows in {len(rows)} lines: {key}.", *rows]

    def show_map(self, view: View, title: str) -> None:
        rules, self.welcomed = [] if self.welcomed else [*HELP[view.role], ""], True
        self.say([f"{title}. You are the {view.role}.", *self.listing(view), *self.picture(view), *rules])

    def show_turn(self, turn: TurnEvent, to_move: Role | None) -> None:
        self.say([f"{turn.role.capitalize()}: {turn.text}"])

    def prompt(self, view: View) -> None:
        pen, self.pen = view.pen if view.pen != self.pen else None, view.pen
        self.say([f"Your pen is at {place(pen)}. Near it:", *nearby_lines(view, pen)] if pen else [], wait=True)

    def show_error(self, message: str) -> None:
        self.say([f"{message[0].upper()}{message[1:]}."], True)

    def show_result(self, session: Session) -> None:
        score, view = session.score, session.view("giver")
        assert score
        missed = f" Missed: {', '.join(str(leg + 1) for leg in score.missed)}." if score.missed else ""
        rows = [*drawing(view, view.route, to_pairs(session.line))]
        result = f"{score.hit} of {score.legs} legs hit, {Rating.of([score]).stars} of 3 stars."
        self.say(["", f"The giver's map follows in {len(rows)} lines: dots are the route, and stars the line.", *rows])
        self.say([f"{session.title} is over: {result}{missed} Cost a leg: {score.cost / score.legs:.2f}.", ""])

    def read(self, line: str, view: View) -> Move | None:
        command, _, rest = line.partition(" ")
        match command.lower():
            case "/draw" | "/d" if view.role == "follower":
                where, _, remark = rest.partition(":")
                return Move(text=remark.strip() or None, stroke=typed_stroke(where, view))
            case "/map" | "/picture" | "/help" | "" as name:
                shown = {"/map": self.listing, "/picture": self.picture, "/help": lambda _: HELP[view.role]}
                self.say(shown[name](view) if name else [], True)
                return None
            case "/quit":
                raise EOFError
            case other if other.startswith("/"):
                raise MapTaskError(f"there is no {other[:20]} for the {view.role}: /help lists the commands")
        return Move(text=line)
