"""Running every kernel that a person's game needs before it starts, so that none compiles in mid-game."""

from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import quote

from ..game.compiled import cache_folder
from ..game.maps import MapPair
from ..game.settings import Settings
from ..game.views import USUAL
from .session import PERSON, Session, public

ONE_LEG = """{"format": "maptask-map/1", "size": [20, 20], "start": [0, 9], "route": [[0, 9], [20, 9]],
              "giver": [{"name": "mill", "at": [9, 5]}], "follower": [{"name": "mill", "at": [9, 5]}]}"""


def play_turn(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    session = Session(*players, settings, 0, pair=pair)
    session.give("go right to the nearest one" if players[0] == PERSON else None)
    session.answer(session.understand("okay", "follower"))
    session.games.score()
    session.match.turn_page()


def fill_cache(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    with suppress(Exception, KeyboardInterrupt):  # the game's own process will meet the same, and report it
        play_turn(players, settings, pair)


def warm_up(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    """The first time, the agent and the rest compile side by side, in processes that take their memory with them."""
    folder = cache_folder(Path(__file__))
    name = quote(f"{'-'.join(map(public, players))[:60]}-{(pair.room if pair else USUAL).landmarks}", safe="")
    if folder and not (folder / name).exists():
        parts = (players, settings, pair or MapPair.model_validate_json(ONE_LEG)), (("fixed", PERSON), settings, pair)
        workers = [get_context("spawn").Process(target=fill_cache, args=part, daemon=True) for part in parts]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        (folder / name).touch()
    play_turn(players, settings, pair)
