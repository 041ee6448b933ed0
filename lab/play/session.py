"""The turn interface: one episode between any two players, taken a move at a time and recorded as it happens."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from ...agents.match import Match
from ...agents.protocol import Follower, Speaker
from ...game import record
from ...game.acts import Act
from ...game.arrays.geometry import to_pairs
from ...game.arrays.rng import WORDING, stream_key
from ...game.arrays.structs import Array
from ...game.english import Wording
from ...game.errors import MapTaskError, unknown
from ...game.games import Games
from ...game.maps import MapPair, Point
from ...game.moves import Move
from ...game.parser import read_move, words_used
from ...game.record import PERSON, Episode, MarkEvent, PlayedMap, Recorder, TurnEvent
from ...game.scoring import Score
from ...game.settings import ROLES, Role, Settings
from ...game.view import View
from .players import public_name, seat
from .profiles import Acquaintance, Profile


class Session:
    """A game for any front end, which shows a `view`, `submit`s a person's move and lets agents `advance`.

    A player is an agent's name or PERSON. A `pair` is played on every map, or a list of them in order. With a `folder`,
    each event is in a new record there before the call that made it returns. `agents` stand in for the named ones.
    """

    def __init__(
        self,
        speaker: str,
        follower: str,
        settings: Settings | None = None,
        seed: int = 0,
        episode: int = 0,
        pair: MapPair | list[MapPair] | None = None,
        folder: Path | str | None = None,
        profile: Profile | None = None,
        study: record.Enrolment | None = None,
        agents: tuple[Speaker, Follower] | None = None,
    ) -> None:
        self.players, self.pairs = {"giver": speaker, "follower": follower}, pair if isinstance(pair, list) else []
        self.games = Games(1, settings or Settings(), pair[0] if isinstance(pair, list) else pair)
        self.match = match = Match(self.games, *(agents or seat(speaker, follower)))
        match.start(seed, [episode])
        header = record.Header(
            speaker=public_name(speaker),
            follower=public_name(follower),
            settings=self.games.settings,
            generated=pair is None,
            seed=seed,
            episode=episode,
            remembered=profile is not None,
            study=study,
        )
        self.acquaintance = profile and Acquaintance(profile, header.speaker, match.speaker, match.speaker_memory)
        self.episode, self.recorder = Episode(header), Recorder.create(Path(folder), header) if folder else None
        self.began, self.wordings = time.monotonic(), {role: Wording(Random()) for role in ROLES}
        self.open_map()

    @property
    def to_move(self) -> Role | None:
        """Whose move it is; None once the map is over."""
        return None if self.games.over[0] else ROLES[len(self.current.turns) % 2]

    @property
    def finished(self) -> bool:
        """True once the episode's last map is over."""
        return bool(self.games.finished[0])

    @property
    def score(self) -> Score | None:
        """The current map's score, once it is over."""
        return self.current.score

    @property
    def current(self) -> PlayedMap:
        """The record of this map. It holds both players' secrets, so only a `view` may be sent to one."""
        return self.episode.maps[-1]

    @property
    def line(self) -> Array:
        """What the follower has drawn, which is secret from the giver."""
        return self.games.line()

    @property
    def title(self) -> str:
        study, number = self.episode.header.study, len(self.episode.maps)
        if study:
            return f"{'Practice map' if study.practice else 'Map'} {study.first_map + number - 1}"
        return f"Map {number} of {self.episode.header.settings.maps}"

    def view(self, role: Role) -> View:
        """All that the player in that role may know, and nothing more."""
        if role not in ROLES:
            raise unknown("role", role, ROLES)
        view = View.of(role, (self.games.givers if role == "giver" else self.games.followers)[0], self.games.lexicon)
        view.dialogue = [(turn.role, list(turn.acts)) for turn in self.current.turns]
        view.texts = [turn.text for turn in self.current.turns]
        if role == "follower":
            view.line, view.ink = to_pairs(self.line), [list(blot) for blot in self.current.pair.ink]
            view.landmarks.sort(key=lambda each: each.at[::-1])  # a map file may list them along the route
        return view

    def submit(
        self,
        role: Role,
        text: str | None = None,
        acts: Sequence[Act] = (),
        stroke: Sequence[Point] = (),
        meant: Sequence[int] = (),
    ) -> TurnEvent:
        """Take a person's move: `text`, `acts` or both, with a follower's `stroke` or the landmarks a giver `meant`.

        A move that is out of turn or malformed raises MapTaskError, and changes nothing.
        """
        view = self.view(role)
        if role != self.to_move:
            raise MapTaskError(f"it is the {self.to_move}'s move" if self.to_move else "this map is over")
        if self.players[role] != PERSON:
            raise MapTaskError(f"the {role} is an agent: call advance() for its move")
        if not all(role == "giver" and each in range(len(self.current.pair.giver)) for each in meant):
            raise MapTaskError("only a giver says what was meant, by the numbers of their own landmarks")
        return self.take_turn(role, read_move(Move(acts, text, stroke), view, self.games.lexicon), meant)

    def advance(self) -> TurnEvent | None:
        """Play one turn of an agent's. Returns None, and does nothing, if a person is to move or the map is over."""
        role = self.to_move
        return self.take_turn(role, None) if role and self.players[role] != PERSON else None

    def play_agents(self) -> list[TurnEvent]:
        """Advance until a person is to move or the map is over. Returns the turns that were played."""
        return list(iter(self.advance, None))

    def stop_map(self) -> None:
        """End this map as it stands, and score it."""
        if self.to_move:
            self.games.stop()
            self.mark("stopped")
            self.score_map()

    def next_map(self) -> None:
        if self.finished or self.to_move:
            raise MapTaskError("there are no more maps" if self.finished else "this map is not over yet")
        if self.pairs:
            self.games.lay(self.pairs[len(self.episode.maps)])
        self.match.next_map()
        self.open_map()

    def restore(self, maps: Sequence[PlayedMap]) -> None:
        """Take a new session through recorded turns, so that its agents know what they knew then."""
        for number, played in enumerate(maps):
            if number:
                self.next_map()
            self.games.version = played.version
            for turn in played.turns:
                self.match.play(turn.role, turn.move)
                self.word(turn.role, turn.acts, turn.text if self.players[turn.role] == PERSON else None)
                self.log(turn)
            self.stop_map() if played.stopped else self.score_map()

    def resume(self, path: Path, episode: Episode) -> None:
        """Take up a record where it stopped. This session must be new, with the same players and maps."""
        self.restore(episode.maps)
        self.episode, self.recorder, self.began = episode, Recorder(path, True), time.monotonic() - episode.time
        self.mark("resume")
        self.score_map()

    def take_turn(self, role: Role, move: Move | None, meant: Sequence[int] = ()) -> TurnEvent:
        """Apply and record a person's move, or with None the agent's."""
        match, more = self.match, dict[str, Any]()
        with self.acquaintance.learning() if self.acquaintance and role == "follower" else nullcontext():
            match.play(role, move)
        move = replace(match.last_move(role), text=move.text, words=move.words) if move else match.last_move(role)
        if role == "giver":
            more = {"meant": meant or match.speaker.meant(self.games.givers, match.speaker_memory, 0)}
        elif considered := match.follower.considered(match.follower_memory, 0):
            more = {"candidates": considered[0], "took": considered[1] if move.stroke else ()}
        more |= vars(move) | {"text": self.word(role, move.acts, move.text)}
        event = TurnEvent(time=self.now(), role=role, beliefs=match.speaker.beliefs(match.speaker_memory, 0), **more)
        self.log(event)
        self.score_map()
        return event

    def word(self, role: Role, acts: Sequence[Act], own: str | None) -> str:
        """A turn's text: the player's `own`, or else our wording. The other player takes note of its words."""
        header, wording, turns = self.episode.header, self.wordings[role], len(self.current.turns)
        wording.chance.seed(int(stream_key(header.seed, header.episode, len(self.episode.maps) - 1, WORDING)) + turns)
        words = words_used(own, self.games.lexicon) if own else {}
        self.wordings["follower" if role == "giver" else "giver"].hear(acts, words)
        return wording.say(acts, opening=not turns) if own is None else own

    def open_map(self) -> None:
        for wording in self.wordings.values():
            wording.streak = 0
        self.log(record.MapEvent(time=self.now(), map=self.games.pair()))

    def score_map(self) -> None:
        if not (self.to_move or self.score):
            self.log(record.ScoreEvent(time=self.now(), score=self.games.score()))

    def mark(self, event: record.Milestone) -> None:
        """Record that something happened now."""
        self.log(MarkEvent(event=event, time=self.now()))

    def log(self, event: record.Event) -> None:
        """Add an event to the episode, and to its file."""
        self.episode.add(event)  # first, as it refuses an event that would keep the record from opening
        if self.recorder:
            self.recorder.write(event)

    def now(self) -> float:
        return round(time.monotonic() - self.began, 3)
