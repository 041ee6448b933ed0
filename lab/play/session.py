"""One episode, played a turn at a time and recorded as it happens."""

import re
import time
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from random import Random
from typing import Any

from ...agents.dialogue.answering_speaker import Answering
from ...agents.dialogue.interpreter import Interpreter
from ...agents.followers.partners import Mixed
from ...agents.followers.simulated import Listener
from ...agents.match import Match
from ...agents.protocol import Follower, Outside, Speaker
from ...agents.registry import LEARN, make_follower, make_speaker
from ...agents.speakers.planner import Planner
from ...game.acts import Act, Description, unpack
from ...game.arrays.geometry import to_pairs
from ...game.arrays.jit import Array, Record
from ...game.arrays.rng import WORDING, stream_key
from ...game.english import Wording
from ...game.errors import MapTaskError
from ...game.games import Games
from ...game.grounding import pending_landmarks
from ...game.maps import MapPair, Point
from ...game.moves import stroke_in, unread_words
from ...game.parser import understand, words_used
from ...game.record import (
    Enrolment,
    Episode,
    Event,
    Header,
    MapEvent,
    MarkEvent,
    PlayedMap,
    Recorder,
    ScoreEvent,
    TurnEvent,
)
from ...game.settings import ROLES, Role, Settings
from .profiles import Acquaintance, Profile

PERSON, TRANSCRIPT = "person", "transcript"  # in a header: one who played, and one whose words were written down
HUMAN = PERSON, TRANSCRIPT


def answering(speaker: Speaker) -> Speaker:
    """A built-in speaker, able to answer all that a person may ask. Any other is left as it is."""
    return Answering(speaker) if isinstance(speaker, Planner) else speaker


def seat(speaker: str, follower: str) -> tuple[Speaker, Follower]:
    """A built-in agent that plays with a person is given the means to follow what people type."""
    giver = Outside() if speaker == PERSON else make_speaker(speaker)
    partner = Outside() if follower == PERSON else make_follower(follower)
    if speaker == PERSON and isinstance(partner, Listener | Mixed):
        return giver, Interpreter(follower=partner)
    return answering(giver) if follower == PERSON else giver, partner


class Session:
    """Call `give` and `answer` in turn until `over`, then `turn_page` unless `finished`.

    With a `folder`, each event is in a new file there before the call that made it returns. A `pair` is played on every
    map, or a list of them in order. `agents` take the place of those that the names stand for.
    """

    def __init__(
        self,
        speaker: str,
        follower: str,
        settings: Settings,
        seed: int,
        episode: int = 0,
        pair: MapPair | list[MapPair] | None = None,
        folder: Path | None = None,
        profile: Profile | None = None,
        study: Enrolment | None = None,
        agents: tuple[Speaker, Follower] | None = None,
    ) -> None:
        self.pairs = pair if isinstance(pair, list) else []
        self.games = Games(1, settings, pair[0] if isinstance(pair, list) else pair)
        self.match = Match(self.games, *(agents or seat(speaker, follower)))
        self.match.start(seed, [episode])
        header = Header(
            speaker=public(speaker),
            follower=public(follower),
            settings=settings,
            generated=pair is None,
            seed=seed,
            episode=episode,
            remembered=profile is not None,
            study=study,
        )
        live = PERSON in (speaker, follower) and not (study and study.simulated)
        self.known = profile and Acquaintance(profile, header.speaker, self.match.speaker, self.match.speaker_memory)
        stem = f"{header.started.astimezone():%Y-%m-%d-%H%M%S}" if live else f"episode-{episode:05}"
        stem = f"block-{study.block}" if study else stem
        self.episode, self.recorder = Episode(header), Recorder.create(folder, header, stem, live) if folder else None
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

    @property
    def title(self) -> str:
        study, number = self.episode.header.study, len(self.episode.maps)
        if study:
            return f"{'Practice map' if study.practice else 'Map'} {study.first_map + number - 1}"
        return f"Map {number} of {self.episode.header.settings.maps}"

    @property
    def waiting(self) -> bool:
        """For the follower's answer."""
        return len(self.current.turns) % 2 == 1

    @property
    def standing(self) -> list[Description]:
        return pending_landmarks(act for turn in self.current.turns for act in turn.acts)

    def give(self, text: str | None = None, meant: Sequence[int] | None = None) -> TurnEvent:
        """A person's typed turn, perhaps with the landmarks that they `meant`; or with no text an agent's."""
        self.check_turn("giver")
        match, acts = self.match, None if text is None else self.understand(text, "giver")
        match.give(acts, unread_words(acts or (), text))
        meant = meant or match.speaker.meant(self.games.givers, match.speaker_memory, 0)
        text = match.speaker.own_words(match.speaker_memory, 0) if text is None else text
        words = unread_words(unpack(match.turns[0], self.games.lexicon), text)
        return self.log_turn("giver", match.turns[0], text, meant=meant, words=words)

    def check_turn(self, role: Role) -> None:
        if self.over:
            raise MapTaskError("this map is over" + ("" if self.finished else ": call turn_page() for the next"))
        if self.waiting != (role == "follower"):
            raise MapTaskError(f"it is not the {role}'s turn")

    def understand(self, text: str, role: Role) -> list[Act]:
        said = [turn.acts for turn in self.current.turns]
        return understand(text, self.games.lexicon, role, said, self.current.pair.wildlife)

    def answer(self, acts: Sequence[Act] = (), stroke: Sequence[Point] = (), text: str | None = None) -> TurnEvent:
        """A person's reply, with the `text` if they typed it; or with no arguments an agent's."""
        self.check_turn("follower")
        match, reply, more = self.match, self.match.replies[0], dict[str, Any]()
        with self.known.learning() if self.known else nullcontext():
            match.answer(acts if self.episode.header.follower == PERSON else None, stroke)
        drawn = stroke_in(reply)
        text = match.follower.own_words(match.follower_memory, 0) if text is None else text
        if considered := match.follower.considered(match.follower_memory, 0):
            more = {"candidates": considered[0], "took": considered[1] if len(drawn) else ()}
        event = self.log_turn("follower", reply["turn"], text, stroke=to_pairs(drawn.round(2)), **more)
        self.settle()
        return event

    def settle(self) -> None:
        if self.over and not self.current.score:
            self.log(ScoreEvent(time=self.now(), score=self.games.score()))

    def turn_page(self) -> None:
        if self.finished or not self.over:
            raise MapTaskError("there are no more maps" if self.finished else "this map is not over yet")
        if self.pairs:
            self.games.lay(self.pairs[len(self.episode.maps)])
        self.match.turn_page()
        self.open_map()

    def open_map(self) -> None:
        for wording in self.wordings.values():
            wording.streak = 0
        self.log(MapEvent(time=self.now(), map=self.games.pair()))

    def relive(self, maps: Sequence[PlayedMap]) -> None:
        """Go through recorded turns from the start, on the same maps. The agents come to know what they knew then."""
        for number, played in enumerate(maps):
            self.games.version = played.version
            if number:
                self.turn_page()
            for turn in played.turns:
                if turn.role == "giver":
                    self.match.give(turn.acts, turn.words)
                else:
                    self.match.answer(turn.acts, turn.stroke)
                person = (self.episode.header.speaker, self.episode.header.follower)[turn.role == "follower"] == PERSON
                self.word(turn.role, turn.acts, turn.text if person else None)
                self.log(turn)
            self.settle()

    def resume(self, path: Path, episode: Episode) -> None:
        """Take up a record where it stopped. This session must be new, with the same players and maps."""
        self.relive(episode.maps)
        self.episode, self.recorder, self.began = episode, Recorder(path, True), time.monotonic() - episode.time
        self.log(MarkEvent(event="resume", time=self.now()))
        self.settle()

    def word(self, role: Role, acts: list[Act], typed: str | None) -> str:
        """A turn's text. The other player takes note of its words."""
        header, wording, turns = self.episode.header, self.wordings[role], len(self.current.turns)
        wording.chance.seed(int(stream_key(header.seed, header.episode, len(self.episode.maps) - 1, WORDING)) + turns)
        words = words_used(typed, self.games.lexicon, role) if typed else {}
        self.wordings["follower" if role == "giver" else "giver"].hear(acts, words)
        return wording.say(acts, opening=not turns) if typed is None else typed

    def log_turn(self, role: Role, turn: Record, typed: str | None, **more: Any) -> TurnEvent:
        acts = unpack(turn, self.games.lexicon)
        text = self.word(role, acts, typed)
        beliefs = self.match.speaker.beliefs(self.match.speaker_memory, 0)
        event = TurnEvent(time=self.now(), role=role, acts=acts, text=text, beliefs=beliefs, **more)
        self.log(event)
        return event

    def log(self, event: Event) -> None:
        self.episode.add(event)  # first, as it refuses an event that would keep the record from opening
        if self.recorder:
            self.recorder.write(event)

    def now(self) -> float:
        return round(time.monotonic() - self.began, 3)


def check_players(speaker: str, follower: str, profile: Profile | None) -> None:
    """Refuse at once what a session would refuse only when the game starts."""
    if speaker == follower == PERSON:
        raise MapTaskError(f"the partner has to be an agent, and {PERSON!r} is none")
    agent, _ = seat(speaker, follower)
    if profile:
        Acquaintance(profile, public(speaker), agent, agent.memory(1))


def public(agent: str) -> str:
    """An agent's name for a record, which gets passed around: a trained folder or a style file loses the path to it."""
    for place in (agent.removesuffix(LEARN), agent.partition(",")[0]):
        if Path(place).exists():
            return Path(place).resolve().name + agent[len(place) :]
    return re.sub(r"[^=+,]*[/\\]", "", agent)  # files among its settings
