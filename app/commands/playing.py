"""The commands that a player uses."""

import secrets
import sys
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
    MapOption,
    SeedOption,
    choose_maps,
    own_records,
    print_table,
    progress_bar,
)

if TYPE_CHECKING:
    from ...game.record import Episode


class Quick(Settings):
    __doc__ = Settings.__doc__
    size: Size = "short"
    maps: Maps = 3


def play(
    *,
    role: Role = "follower",
    speaker: Annotated[str | None, Parameter(help=f"{SPEAKERS} Left out: bayes.")] = None,
    follower: Annotated[str | None, Parameter(help=f"When you give: {FOLLOWERS} Left out: standard.")] = None,
    profile: str | None = None,
    learn: Flag = False,
    seed: SeedOption | None = None,
    file: MapOption = None,
    record: Path | None = None,
    settings: Annotated[Quick, FLAT] = Quick(),
) -> None:
    """Play in a window: draw the route that a speaker describes, or describe it to a follower.

    Parameters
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
    from ...agents.registry import LEARN, check_learning, make_speaker
    from ...lab.play.profiles import Profile
    from ...lab.play.session import PERSON, Session, check_players
    from ...lab.play.warmup import warm_up
    from ..window.play import play as open_window

    chosen, pair = choose_maps(settings, file)
    kept = None if profile is None else Profile(profile)
    idle = {"speaker": speaker, "profile": profile, "learn": learn} if role == "giver" else {"follower": follower}
    for name in (name for name, value in idle.items() if value):
        raise MapTaskError(f"--{name} would do nothing when you are the {role}: leave it out, or change --role")
    players = (PERSON, follower or "standard") if role == "giver" else ((speaker or "bayes") + LEARN * learn, PERSON)
    wildlife = pair.wildlife if pair else chosen.world == "wildlife"
    if role == "giver" and wildlife:
        raise MapTaskError("in wildlife only the speaker knows the species, so you cannot give: leave out --role")
    check_players(*players, kept)
    if role == "follower" and not kept:  # a profile would keep the lesson for the next game
        check_learning(make_speaker(players[0]), chosen.maps)
    records, sessions = record or own_records(), list[Session]()
    drawn = secrets.randbelow(10**9) if seed is None else seed

    def new_session() -> Session:
        sessions.append(Session(*players, chosen, drawn, len(sessions), pair, records, kept))
        return sessions[-1]

    try:
        open_window(role, wildlife, new_session, lambda: warm_up(players, chosen, pair))
    finally:
        for session in sessions:
            print(f"Recorded in {session.recorder and session.recorder.path}")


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
        from ..window.loop import Stage
        from ..window.notices import Waiting
        from ..window.review import Review
        from ..window.viewer import Viewer

        with Stage() as stage:
            stage.run(Waiting(stage, lambda: Review(episode), lambda done: stage.show(Viewer(stage, done.result()))))
    return None


def browse(folder: Path) -> None:
    from ...lab.annotation.archive import record_paths
    from ..window.browser import Browser
    from ..window.loop import Stage

    if not folder.exists():
        raise MapTaskError("no game has been recorded yet: play one with maptask play")
    paths = record_paths([folder])
    with Stage() as stage:
        stage.run(Browser(stage, paths))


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
