"""Running every kernel that a person's game needs before it starts, so that none compiles in mid-game."""

from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import quote

from ...agents.followers.simulated import SimulatedFollower
from ...agents.registry import is_users, make_speaker
from ...agents.speakers.planner import Planner
from ...game.arrays.jit import cache_folder
from ...game.arrays.structs import USUAL
from ...game.arrays.turns import PackedReply, PackedTurn
from ...game.games import Games
from ...game.maps import MapPair
from ...game.record import PERSON
from ...game.settings import Settings
from .players import public_name, seat
from .session import Session


def compile_game(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    session = Session(*players, settings, 0, pair=pair)
    while len(session.current.turns) < 2:
        role = session.to_move or "giver"
        session.advance() or session.submit(role, "go right to the nearest one" if role == "giver" else "okay")
    session.games.score()
    session.match.next_map()


def compile_agent(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    """Compile only the agent's own kernels, by playing a batch of no games, which needs no map and no rules."""
    games = Games(0, settings, pair)
    if players[0] == PERSON:
        SimulatedFollower().begin(games.followers, memory := SimulatedFollower().memory(0))
        SimulatedFollower().act(games.followers, memory, PackedReply.zeros(0))
    elif isinstance(speaker := make_speaker(players[0]), Planner):
        memory = speaker.memory(0)
        speaker.watching(games.followers, {}).act(games.givers, memory, PackedTurn.zeros(0))
        speaker.learn(games.givers, memory)


def fill_cache(work: Callable[..., None], *arguments: object) -> None:
    with suppress(Exception, KeyboardInterrupt):  # the game's own process will meet the same, and report it
        work(*arguments)


def warm_up(players: tuple[str, str], settings: Settings, pair: MapPair | None) -> None:
    """Load every kernel that a game needs. The first time, two short-lived processes compile them side by side."""
    # A user's agent may cost money to call, so a built-in one stands in for it.
    speaker, follower = seat(*players)
    players = "fixed" if is_users(speaker) else players[0], "standard" if is_users(follower) else players[1]
    folder = cache_folder(Path(__file__))
    name = quote(f"{'-'.join(map(public_name, players))[:60]}-{(pair.capacity if pair else USUAL).landmarks}", safe="")
    if folder and not (folder / name).exists():
        parts = (compile_agent, players, settings, pair), (compile_game, ("fixed", PERSON), settings, pair)
        workers = [get_context("spawn").Process(target=fill_cache, args=part, daemon=True) for part in parts]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        (folder / name).touch()
    compile_game(players, settings, pair)
