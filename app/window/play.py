"""A game from start to end: which screen follows which."""

from collections.abc import Callable
from concurrent.futures import Future

from ...game.settings import Role
from ...lab.play.rating import Standing, best_before
from ...lab.play.session import Session
from .following import Following
from .giving import Giving
from .loop import Stage, in_background
from .results import Ending, Reveal
from .start import Start


class Game:
    """`warm_up` plays an unrecorded turn, so that all compiling is over before the person starts."""

    def __init__(
        self,
        stage: Stage,
        new_session: Callable[[], Session],
        warm_up: Callable[[], object],
        role: Role = "follower",
        wildlife: bool = False,
    ) -> None:
        self.stage, self.new_session, self.role, self.panel_open = stage, new_session, role, role == "follower"
        self.start = Start(stage, "wildlife" if wildlife else role, in_background(warm_up), self.begin)

    def begin(self) -> None:
        self.session = self.new_session()
        self.best: Future[Standing | None] = in_background(lambda: best_before(self.session))
        self.follow()

    def follow(self) -> None:
        screen = Giving if self.role == "giver" else Following
        self.playing = screen(self.stage, self.session, self.reveal, self.panel_open)
        self.stage.show(self.playing)

    def reveal(self) -> None:
        session, self.panel_open = self.session, bool(self.playing.panel_open)
        self.stage.show(
            Reveal(self.stage, session.current, session.line, "Results" if session.finished else "Next map", self.go_on)
        )

    def go_on(self) -> None:
        if self.session.finished:
            self.stage.show(Ending(self.stage, self.session.episode, self.best.result(), self.begin))
        else:
            self.session.turn_page()
            self.follow()


def play(role: Role, wildlife: bool, new_session: Callable[[], Session], warm_up: Callable[[], object]) -> None:
    with Stage() as stage:
        stage.run(Game(stage, new_session, warm_up, role, wildlife).start)
