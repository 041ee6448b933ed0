"""A study with simulated participants, who walk the same procedure as people, and type and draw as they do."""

from collections.abc import Callable
from functools import partial
from random import Random

from ...agents.protocol import Memory
from ...agents.registry import is_users, make_follower, make_speaker
from ...agents.speakers.human_model import HumanModel, HumanModelFollower
from ...game.acts import unpack
from ...game.arrays.turns import PackedReply, PackedTurn
from ...game.english import Wording, name
from ...game.moves import unpack_reply
from ..play.players import answering
from ..play.session import Session
from ..support.failures import Failures, attempt
from ..support.progress import Progress, silent
from ..support.workers import in_processes
from .design import Design
from .folder import Study
from .procedure import Consent, Done, Naming, Play, Procedure

MOST = 10_000  # participants


class StandIn:
    """An agent in a person's seat for one session. `lessons` are what the participant has learned, in either role."""

    def __init__(self, design: Design, step: Play, lessons: Memory) -> None:
        speaker, follower = make_speaker(design.simulated_speaker), make_follower(design.simulated_follower)
        self.speaker = answering(speaker).watching(step.session.games.followers, {})
        self.follower = HumanModelFollower(speaker, follower) if isinstance(speaker, HumanModel) else follower
        self.session, self.gives, self.clicks = step.session, step.role == "giver", design.ask_meant
        self.wording = Wording(Random(step.session.episode.header.episode))
        self.memory = (self.speaker if self.gives else self.follower).memory(1)
        for key in self.memory.keys() & {*speaker.lasting}:
            self.memory[key] = lessons.setdefault(key, self.memory[key])

    def give(self, session: Session) -> None:
        views, turns = session.games.givers, PackedTurn.zeros(1)
        self.speaker.begin(views, self.memory)
        while session.to_move:
            self.speaker.act(views, self.memory, turns)
            text = self.speaker.own_words(self.memory, 0) or self.wording.say(unpack(turns[0], session.games.lexicon))
            session.submit("giver", text, meant=(self.clicks and self.speaker.meant(views, self.memory, 0)) or ())
            session.advance()
            self.speaker.observe(views, self.memory)

    def follow(self, session: Session) -> None:
        views, replies = session.games.followers, PackedReply.zeros(1)
        self.follower.begin(views, self.memory)
        while session.advance():
            self.follower.act(views, self.memory, replies)
            move = unpack_reply(replies[0], session.games.lexicon)
            session.submit("follower", self.follower.own_words(self.memory, 0), move.acts, move.stroke)


def take_part(study: Study) -> None:
    procedure, stand_in = Procedure(study), None
    lessons: Memory = {}
    while not isinstance(step := procedure.current, Done):
        if isinstance(step, Play):
            if not (stand_in and stand_in.session is step.session):
                stand_in = StandIn(study.design, step, lessons)
            (stand_in.give if stand_in.gives else stand_in.follow)(step.session)
        procedure.submit(name(step.shown) if isinstance(step, Naming) else isinstance(step, Consent) or None)


def dry_run(
    study: Study, participants: int, progress: Progress = silent, warn: Callable[[str], object] = silent
) -> None:
    """Run simulated participants. If a user's agent fails, that one is left unfinished, and `warn` is told."""
    design, failures = study.design, Failures()
    speakers, followers = (design.speaker, design.simulated_speaker), (design.follower, design.simulated_follower)
    forgiving = any(map(is_users, [*map(make_speaker, speakers), *map(make_follower, followers)]))
    jobs = (partial(attempt, partial(take_part, study), i + 1, forgiving) for i in range(participants))
    for outcome in in_processes(jobs, participants):
        failures.add(outcome or Failures())
        progress(1)
    failures.announce(participants, warn, "participant")
