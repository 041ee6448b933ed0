"""The commands that a player uses."""

import secrets
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ...game.errors import MapTaskError
from ...game.files import unused, write_new
from ...game.settings import Maps, Role, Settings, Size
from .terminal import (
    FLAT,
    FOLLOWERS,
    SPEAKERS,
    Flag,
    JsonOption,
    MapOption,
    SeedOption,
    choose_maps,
    own_records,
    print_table,
    progress_bar,
    warn,
)

if TYPE_CHECKING:
    from ...game.record import Episode
    from ...lab.play.session import Session


class Quick(Settings):
    __doc__ = Settings.__doc__
    size: Size = "short"
    maps: Maps = 3


@dataclass(frozen=True, kw_only=True)
class Seating:
    """The options of a game between a person and an agent, which `play` and `talk` share.

    Attributes
    ----------
    role
        Your role.
    profile
        A name under which the speaker remembers you from game to game.
    learn
        Let a ppo or trained speaker change its weights between maps, and keep them under your profile.
    record
        The folder for the game's record. Left out, it is in your data folder.
    """

    role: Role = "follower"
    speaker: Annotated[str | None, Parameter(help=f"{SPEAKERS} Left out: bayes.")] = None
    follower: Annotated[str | None, Parameter(help=f"When you give: {FOLLOWERS} Left out: standard.")] = None
    profile: str | None = None
    learn: Flag = False
    seed: SeedOption | None = None
    file: MapOption = None
    record: Path | None = None


class Lobby:
    """Checks a person's options at once, and then starts as many games with them as they like."""

    def __init__(self, seating: Seating, settings: Settings) -> None:
        from ...agents.registry import LEARN, check_learning
        from ...game.record import PERSON
        from ...lab.play.players import public_name, seat
        from ...lab.play.profiles import Acquaintance, Profile

        self.role, (self.settings, self.pair) = seating.role, choose_maps(settings, seating.file)
        self.profile = None if seating.profile is None else Profile(seating.profile)
        for name in ("speaker", "profile", "learn") if self.role == "giver" else ("follower",):
            if getattr(seating, name):
                raise MapTaskError(
                    f"--{name} would do nothing when you are the {self.role}: leave it out, or change --role"
                )
        if PERSON in (seating.speaker, seating.follower):
            raise MapTaskError(f"your partner has to be an agent, and {PERSON!r} is none")
        speaker = (seating.speaker or "bayes") + LEARN * seating.learn
        self.players = (PERSON, seating.follower or "standard") if self.role == "giver" else (speaker, PERSON)
        self.wildlife = self.pair.wildlife if self.pair else self.settings.world == "wildlife"
        if self.role == "giver" and self.wildlife:
            raise MapTaskError("in wildlife only the speaker knows the species, so you cannot give: leave out --role")
        agent, _ = seat(*self.players)
        if self.profile:
            Acquaintance(self.profile, public_name(speaker), agent, agent.memory(1))
        else:  # a profile would keep the lesson for the next game
            check_learning(getattr(agent, "speaker", agent), self.settings.maps)
        self.seed = secrets.randbelow(10**9) if seating.seed is None else seating.seed
        self.folder, self.records = seating.record or own_records(), list[Path]()

    def warm_up(self) -> None:
        from ...lab.play.warmup import warm_up

        warm_up(self.players, self.settings, self.pair)

    def new_session(self) -> Session:
        from ...lab.play.session import Session

        session = Session(
            *self.players, self.settings, self.seed, len(self.records), self.pair, self.folder, self.profile
        )
        self.records += [session.recorder.path] if session.recorder else []
        return session


def play(*, seating: Annotated[Seating, FLAT] = Seating(), settings: Annotated[Quick, FLAT] = Quick()) -> None:
    """Play in a window: draw the route that a speaker describes, or describe it to a follower."""
    from ..window.loop import Window
    from ..window.play import Game

    lobby = Lobby(seating, settings)
    try:
        with Window() as window:
            window.run(Game(window, lobby.new_session, lobby.warm_up, lobby.role, lobby.wildlife).start)
    finally:
        for path in lobby.records:
            print(f"Recorded in {path}")


def talk(
    *,
    seating: Annotated[Seating, FLAT] = Seating(),
    as_json: JsonOption = False,
    settings: Annotated[Quick, FLAT] = Quick(),
) -> None:
    """Play in a terminal, with no window. With --json, a program plays through standard input and output."""
    from ..text.conversation import converse
    from ..text.pipe import Pipe
    from ..text.terminal import Terminal

    front = Pipe() if as_json else Terminal()
    with redirect_stdout(sys.stderr):  # the front keeps the real one, and what a user's agent prints must not spoil it
        lobby = Lobby(seating, settings)
        with progress_bar("Getting ready", 1):
            lobby.warm_up()
        converse(lobby.new_session(), lobby.role, front)
    warn(f"recorded in {lobby.records[0]}")


def replay(
    file: Path | None = None, /, *, export: Path | None = None, only: int | None = None, verify: Flag = False
) -> None:
    """Watch recorded games, turn one into a picture, an animation or a web page, or check its scores.

    Parameters
    ----------
    file
        A record (.jsonl), or a folder to browse. Left out: your own records.
    export
        A .png with both routes on every map, a .gif with a frame a turn, or an .html page with a scrubber.
    only
        Keep to this map of the game, counting from 1.
    verify
        Score the record again and compare. The exit status is 1 if they differ.
    """
    from ...game.errors import blaming
    from ...game.record import Episode
    from ...lab.play import replay as replays

    if file is None or file.is_dir():
        if export or verify or only is not None:
            raise MapTaskError("--export, --only and --verify are for one game: name its record (.jsonl)")
        return browse(file or own_records())
    episode = Episode.load(file)
    if only is not None:
        if not 1 <= only <= len(episode.maps):
            raise MapTaskError(f"--only takes a map from 1 to {len(episode.maps)}")
        episode.maps = [episode.maps[only - 1]]
    with blaming(file):
        differences = replays.verify(episode)
    if export:
        export_game(episode, export)
        print(f"Wrote {export}")
    if verify:
        scored = sum(played.score is not None for played in episode.maps)
        print("\n".join(differences) or f"The scores agree: {scored} of {len(episode.maps)} maps were finished.")
        if differences:
            sys.exit(1)
    if not (export or verify):
        from ..window.loop import Window
        from ..window.notices import Waiting
        from ..window.review import Review
        from ..window.viewer import Viewer

        with Window() as window:
            window.run(
                Waiting(window, lambda: Review(episode), lambda done: window.show(Viewer(window, done.result())))
            )
    return None


def browse(folder: Path) -> None:
    from ...lab.annotation.archive import record_paths
    from ..window.browser import Browser
    from ..window.loop import Window

    if not folder.exists():
        raise MapTaskError("no game has been recorded yet: play one with maptask play")
    paths = record_paths([folder])
    with Window() as window:
        window.run(Browser(window, paths))


def export_game(episode: Episode, path: Path) -> None:
    if path.suffix.lower() not in (".png", ".gif", ".html"):
        raise MapTaskError(f"{path}: end the name in .png, .gif or .html")
    unused(path)
    if path.suffix.lower() == ".html":
        from ...lab.export.web_replay import render_replay

        write_new(path, render_replay(episode).encode())
    elif path.suffix.lower() == ".gif":
        from ..window.animation import write_gif

        with progress_bar("Drawing", sum(len(played.turns) + 1 for played in episode.maps)) as progress:
            write_gif(episode, path, progress)
    else:
        from ...game.drawing.picture import save_picture, stack_results
        from ...lab.play.replay import final_line

        save_picture(stack_results([(each.pair, final_line(each), each.score) for each in episode.maps]), path)


class Single(Settings):
    __doc__ = Settings.__doc__

    maps: Annotated[Maps, Parameter(show=False)] = 1


def map_(*, out: Path, seed: SeedOption = 0, settings: Annotated[Single, FLAT] = Single()) -> None:
    """Write one map pair.

    Parameters
    ----------
    out
        A picture (.png) or a map file (.json).
    """
    from ...game.games import generate_pair

    if settings.maps != 1:
        raise MapTaskError("this writes one pair, so --maps would do nothing: use another --seed for another pair")
    if out.suffix.lower() == ".json":
        write_new(out, generate_pair(settings, seed).to_json().encode())
    elif out.suffix.lower() == ".png":
        from ...game.drawing.picture import draw_pair, save_picture

        save_picture(draw_pair(generate_pair(settings, seed)), out)
    else:
        raise MapTaskError(f"{out}: end the name in .png for a picture, or in .json for a map file")
    print(f"Wrote {out}")


def profile(name: str | None = None, /, *, reset: Flag = False) -> None:
    """Show what speakers have learned about a player, or list the profiles.

    Parameters
    ----------
    name
        The profile.
    reset
        Make the speakers forget this player. Recorded games stay.
    """
    from ...lab.play.profiles import Profile, profile_names

    if name is None:
        if reset:
            raise MapTaskError("name the profile to reset")
        print("\n".join(profile_names()) or "No profiles yet: play with --profile NAME.")
    elif reset:
        Profile(name).reset()
        print(f"The speakers have forgotten {name}.")
    else:
        for speaker, entry in Profile(name).existing().speakers.items():
            features = entry.beliefs.features if entry.beliefs else {}
            header = ["feature", entry.beliefs.measure if entry.beliefs else ""]
            title = f"What {speaker} has learned about {name} in {entry.turns} turns"
            print_table(title, header, [(feature, f"{value:.2f}") for feature, value in features.items()])
