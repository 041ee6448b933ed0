"""A game from start to end: which screen follows which."""

from collections.abc import Callable
from concurrent.futures import Future

from ...game.settings import Role
from ...lab.play.rating import Rating, best_before
from ...lab.play.session import Session
from .following import Following
from .giving import Giving
from .loop import Window, in_background
from .results import Ending, Reveal
from .start import Start


class Game:
    """The order of a game's screens. `warm_up` runs behind the first, so that nothing compiles in mid-game."""

    def __init__(
        self,
        window: Window,
        new_session: Callable[[], Session],
        warm_up: Callable[[], object],
        role: Role = "follower",
        wildlife: bool = False,
    ) -> None:
        self.window, self.new_session, self.role, self.panel_open = window, new_session, role, role == "follower"
        self.start = Start(window, "wildlife" if wildlife else role, in_background(warm_up), self.begin)

    def begin(self) -> None:
        self.session = self.new_session()
        self.best: Future[Rating | None] = in_background(lambda: best_before(self.session))
        self.play_map()

    def play_map(self) -> None:
        screen = Giving if self.role == "giver" else Following
        self.playing = screen(self.window, self.session, self.reveal, self.panel_open)
        self.window.show(self.playing)

    def reveal(self) -> None:
        session, self.panel_open = self.session, bool(self.playing.panel_open)
        self.window.show(Reveal(self.window, session, "Results" if session.finished else "Next map", self.go_on))

    def go_on(self) -> None:
        if self.session.finished:
            self.window.show(Ending(self.window, self.session.episode, self.best.result(), self.begin))
        else:
            self.session.next_map()
            self.play_map()
