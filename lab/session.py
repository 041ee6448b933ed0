"""One episode, played a turn at a time and recorded as it happens."""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from ..agents.answering import Answering
from ..agents.followers import Listener
from ..agents.interpreter import Interpreter
from ..agents.match import Match
from ..agents.names import LEARN, make_follower, make_speaker
from ..agents.partners import Mixed
from ..agents.planner import Planner
from ..agents.protocol import Follower, Outside, Speaker
from ..agents.solo import pack_reply
from ..game.acts import Act, Description, Role, pack, unpack
from ..game.chance import WORDING, stream_key
from ..game.compiled import Array, Record
from ..game.english import Wording
from ..game.errors import MapTaskError
from ..game.games import Games
from ..game.geometry import to_pairs
from ..game.maps import MapPair, Point
from ..game.parser import parse, words_used
from ..game.record import Episode, Event, Header, MapEvent, PlayedMap, Recorder, ScoreEvent, TurnEvent
from ..game.settings import ROLES, Settings
from .profiles import Profile

PERSON = "person"


def seat(speaker: str, follower: str) -> tuple[Speaker, Follower]:
    """A built-in agent that plays with a person is given the means to follow what people type."""
    giver = Outside() if speaker == PERSON else make_speaker(speaker)
    partner = Outside() if follower == PERSON else make_follower(follower)
    if speaker == PERSON and isinstance(partner, Listener | Mixed):
        return giver, Interpreter(follower=partner)
    return Answering(giver) if follower == PERSON and isinstance(giver, Planner) else giver, partner


class Session:
    """Call `give` and `answer` in turn until `over`, then `turn_page` unless `finished`.

    With a `folder`, each event is in a new file there before the call that made it returns.
    """

    def __init__(
        self,
        speaker: str,
        follower: str,
        settings: Settings,
        seed: int,
        episode: int = 0,
        pair: MapPair | None = None,
        folder: Path | None = None,
        profile: Profile | None = None,
    ) -> None:
        self.games = Games(1, settings, pair)
        self.match = Match(self.games, *seat(speaker, follower))
        self.match.start(seed, [episode])
        header = Header(
            speaker=public(speaker),
            follower=public(follower),
            settings=settings,
            generated=pair is None,
            seed=seed,
            episode=episode,
            remembered=profile is not None,
        )
        self.profile = profile
        if profile:
            profile.recall(header.speaker, self.match.speaker, self.match.speaker_memory)
        stem = (
            f"{header.started.astimezone():%Y-%m-%d-%H%M%S}"
            if PERSON in (speaker, follower)
            else f"episode-{episode:05}"
        )
        self.episode, self.recorder = Episode(header), Recorder(folder, header, stem) if folder else None
        self.began, self.wordings = time.monotonic(), {role: Wording(Random()) for role in ROLES}
        self.open_map()

    @property
    def current(self) -> PlayedMap:
        return self.episode.maps[-1]

    @property
    def line(self) -> Array:
        return self.games.line()

    @property
    def agreed(self) -> int:
        """Instructions acknowledged on this map, and not taken back."""
        return int(self.games.referees["agreed"][0])

    @property
    def over(self) -> bool:
        return bool(self.games.over[0])

    @property
    def finished(self) -> bool:
        return bool(self.games.finished[0])

    def give(self, text: str | None = None) -> TurnEvent:
        """A person's typed turn, or with no text an agent's."""
        if self.over:
            raise MapTaskError("this map is over" + ("" if self.finished else ": call turn_page() for the next"))
        if text is not None:
            pack(self.understand(text, "giver"), self.games.lexicon, self.match.turns[0])
        self.match.give()
        meant = self.match.speaker.meant(self.games.givers, self.match.speaker_memory, 0)
        return self.log_turn("giver", self.match.turns[0], text, meant=meant)

    def understand(self, text: str, role: Role) -> list[Act]:
        """An instruction stands, to be added to, until it has been acknowledged."""
        standing: Sequence[Description] = ()
        for act in (act for turn in self.current.turns for act in turn.acts):
            standing = act.landmarks if act.kind in ("instruct", "retry", "okay") else standing
        return parse(text, self.games.lexicon, role, standing)

    def answer(self, acts: Sequence[Act] = (), stroke: Sequence[Point] = (), text: str | None = None) -> TurnEvent:
        """A person's reply, with the `text` if they typed it; or with no arguments an agent's."""
        reply = self.match.replies[0]
        if self.episode.header.follower == PERSON:
            pack_reply(acts, stroke, self.games.lexicon, reply)
        self.match.answer()
        drawn = reply["stroke"]["points"][: reply["stroke"]["count"]]
        event = self.log_turn("follower", reply["turn"], text, stroke=to_pairs(drawn))
        if self.profile:
            self.profile.keep(self.episode.header.speaker, self.match.speaker, self.match.speaker_memory, event.beliefs)
        if self.over:
            self.log(ScoreEvent(time=self.now(), score=self.games.score()))
        return event

    def turn_page(self) -> None:
        self.match.turn_page()
        self.open_map()

    def open_map(self) -> None:
        header = self.episode.header
        chance = Random(int(stream_key(header.seed, header.episode, len(self.episode.maps), WORDING)))
        for wording in self.wordings.values():
            wording.chance, wording.streak = chance, 0
        self.log(MapEvent(time=self.now(), map=self.games.pair()))

    def log_turn(self, role: Role, turn: Record, typed: str | None, **more: Any) -> TurnEvent:
        acts = unpack(turn, self.games.lexicon)
        text = self.wordings[role].say(acts, opening=not self.current.turns) if typed is None else typed
        words = words_used(typed, self.games.lexicon, role) if typed else {}
        self.wordings["follower" if role == "giver" else "giver"].hear(acts, words)
        beliefs = self.match.speaker.beliefs(self.match.speaker_memory, 0)
        event = TurnEvent(time=self.now(), role=role, acts=acts, text=text, beliefs=beliefs, **more)
        self.log(event)
        return event

    def log(self, event: Event) -> None:
        self.episode.add(event)
        if self.recorder:
            self.recorder.write(event)

    def now(self) -> float:
        return round(time.monotonic() - self.began, 3)


def check_players(speaker: str, follower: str, profile: Profile | None) -> None:
    """Refuse at once what a session would refuse only when the game starts."""
    agent, _ = seat(speaker, follower)
    if profile:
        profile.recall(public(speaker), agent, agent.memory(1))


def public(agent: str) -> str:
    """An agent's name for a record, which gets passed around: a trained folder or a style file loses the path to it."""
    folder = agent.removesuffix(LEARN)
    return Path(folder).resolve().name + agent[len(folder) :] if Path(folder).exists() else agent
