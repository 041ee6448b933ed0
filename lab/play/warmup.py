"""Running every kernel that a person's game needs before it starts, so that none compiles in mid-game."""

from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import quote

import numpy as np

from ...agents.followers.simulated import Listener
from ...agents.registry import make_speaker
from ...agents.speakers.planner import Planner
from ...game.arrays.jit import cache_folder
from ...game.arrays.turns import REPLY, TURN
from ...game.arrays.views import USUAL
from ...game.games import Games
from ...game.maps import MapPair
from ...game.settings import Settings
from .session import PERSON, Session, public


def play_turn(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    session = Session(*players, settings, 0, pair=pair)
    session.give("go right to the nearest one" if players[0] == PERSON else None)
    session.answer(session.understand("okay", "follower"))
    session.games.score()
    session.match.turn_page()


def play_none(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    """A batch of no games needs no map and no rules, so it compiles only the agent's own thinking."""
    games = Games(0, settings, pair)
    if players[0] == PERSON:
        Listener().begin(games.followers, memory := Listener().memory(0))
        Listener().act(games.followers, memory, np.zeros(0, REPLY))
    elif isinstance(speaker := make_speaker(players[0]), Planner):
        memory = speaker.memory(0)
        speaker.watching(games.followers, {}).act(games.givers, memory, np.zeros(0, TURN))
        speaker.learn(games.givers, memory)


def fill_cache(work: Callable[..., None], *arguments: object) -> None:
    with suppress(Exception, KeyboardInterrupt):  # the game's own process will meet the same, and report it
        work(*arguments)


def warm_up(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    """The first time, the agent and the rest compile side by side, in processes that take their memory with them."""
    folder = cache_folder(Path(__file__))
    name = quote(f"{'-'.join(map(public, players))[:60]}-{(pair.room if pair else USUAL).landmarks}", safe="")
    if folder and not (folder / name).exists():
        parts = (play_none, players, settings, pair), (play_turn, ("fixed", PERSON), settings, pair)
        workers = [get_context("spawn").Process(target=fill_cache, args=part, daemon=True) for part in parts]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        (folder / name).touch()
    play_turn(players, settings, pair)
