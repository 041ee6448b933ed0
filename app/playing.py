"""The commands that a player uses."""

import secrets
import sys
from pathlib import Path
from typing import Annotated

from ..game.errors import MapTaskError
from ..game.files import data_folder, unused
from ..game.settings import Maps, Role, Settings, Size
from .terminal import FLAT, Flag, MapOption, SeedOption, choose_maps, print_table


class Quick(Settings):
    __doc__ = Settings.__doc__
    size: Size = "short"
    maps: Maps = 3


def play(
    *,
    role: Role = "follower",
    speaker: str | None = None,
    follower: str | None = None,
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
    speaker
        bayes, utility, guhe, participant, incremental, heuristic, terse, colourful, relational, ppo, random, oracle, a
        trained folder, a style file, or module:Class. Left out: bayes.
    follower
        When you give: standard, colour-blind, miscounting, hasty, careful, mixed, ppo, a trained folder, or
        module:Class. Left out: standard.
    role
        Your role.
    profile
        A name under which the speaker remembers you from game to game.
    learn
        Let a ppo or trained speaker change its weights between maps, and keep them under your profile.
    record
        The folder for the game's record. Left out, it is in your data folder.
    """
    from ..agents.names import LEARN
    from ..lab.profiles import Profile
    from ..lab.rehearsal import rehearse
    from ..lab.session import PERSON, Session, check_players
    from .window.play import play as open_window

    chosen, pair = choose_maps(settings, file)
    kept = None if profile is None else Profile(profile)
    idle = {"speaker": speaker, "profile": profile, "learn": learn} if role == "giver" else {"follower": follower}
    for name in (name for name, value in idle.items() if value):
        raise MapTaskError(f"--{name} would do nothing when you are the {role}: leave it out, or change --role")
    players = (PERSON, follower or "standard") if role == "giver" else ((speaker or "bayes") + LEARN * learn, PERSON)
    check_players(*players, kept)
    records, sessions = record or data_folder() / "records", list[Session]()
    drawn = secrets.randbelow(10**9) if seed is None else seed

    def new_session() -> Session:
        sessions.append(Session(*players, chosen, drawn, len(sessions), pair, records, kept))
        return sessions[-1]

    try:
        open_window(role, new_session, lambda: rehearse(players, chosen, pair))
    finally:
        for session in sessions:
            print(f"Recorded in {session.recorder and session.recorder.path}")


def replay(file: Path, /, *, export: Path | None = None, verify: Flag = False) -> None:
    """Watch a recorded game, draw it as a picture, or check its scores.

    Parameters
    ----------
    file
        A record (.jsonl).
    export
        Write both maps and both routes, for every map of the game, to this .png file.
    verify
        Score the record again and compare. The exit status is 1 if they differ.
    """
    from ..game.errors import blaming
    from ..game.record import Episode
    from ..lab import replay as replays

    episode = Episode.load(file)
    with blaming(file):
        differences = replays.verify(episode)
    if export:
        from ..game.drawing.picture import save_picture, stack_results

        results = [(played.pair, replays.replay(played).lines[-1], played.score) for played in episode.maps]
        save_picture(stack_results(results), export)
    if verify:
        scored = sum(played.score is not None for played in episode.maps)
        print("\n".join(differences) or f"The scores agree: {scored} of {len(episode.maps)} maps were finished.")
        if differences:
            sys.exit(1)
    if not (export or verify):
        from .window.viewer import view

        view(episode)


def map_(*, out: Path, seed: SeedOption = 0, settings: Annotated[Settings, FLAT] = Settings()) -> None:
    """Write one map pair.

    Parameters
    ----------
    out
        A picture (.png) or a map file (.json).
    """
    from ..game.games import generate_pair

    if settings.maps != 1 and "maps" in settings.model_fields_set:
        raise MapTaskError("this writes one pair, so --maps would do nothing: use another --seed for another pair")
    if out.suffix.lower() == ".json":
        unused(out).write_text(generate_pair(settings, seed).to_json(), "utf-8")
    elif out.suffix.lower() == ".png":
        from ..game.drawing.picture import draw_pair, save_picture

        save_picture(draw_pair(generate_pair(settings, seed)), out)
    else:
        raise MapTaskError(f"{out}: end the name in .png for a picture, or in .json for a map file")


def profile(name: str | None = None, /, *, reset: Flag = False) -> None:
    """Show what speakers have learned about a player, or list the profiles.

    Parameters
    ----------
    name
        The profile.
    reset
        Make the speakers forget this player. Recorded games stay.
    """
    from ..lab.profiles import Profile, profile_names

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
