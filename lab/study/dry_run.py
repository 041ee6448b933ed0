"""A study with simulated participants, who type and draw through the same calls as people."""

from functools import partial
from random import Random

import numpy as np

from ...agents.protocol import Memory
from ...agents.registry import make_follower, make_speaker
from ...agents.speakers.human_model import Following, Participant
from ...game.acts import unpack
from ...game.arrays.geometry import to_pairs
from ...game.arrays.jit import Array
from ...game.arrays.turns import REPLY, TURN
from ...game.english import Wording, name
from ..play.session import Session, answering
from ..support.progress import Progress, silent
from ..support.workers import in_processes
from .design import Design
from .folder import Study
from .naming import next_picture, submit

MOST = 10_000  # participants


class Puppet:
    """An agent in a person's seat, for one block. `lessons` are what the participant has learned, in either role."""

    def __init__(self, design: Design, session: Session, gives: bool, lessons: Memory) -> None:
        speaker, follower = make_speaker(design.simulated_speaker), make_follower(design.simulated_follower)
        self.speaker = answering(speaker).watching(session.games.followers, {})
        self.follower = Following(speaker, follower) if isinstance(speaker, Participant) else follower
        self.design, self.session, self.wording = design, session, Wording(Random(session.episode.header.episode))
        self.gives, self.memory = gives, (self.speaker if gives else self.follower).memory(1)
        for key in self.memory.keys() & {*speaker.lasting}:
            self.memory[key] = lessons.setdefault(key, self.memory[key])

    def give(self) -> None:
        session, turns, views = self.session, np.zeros(1, TURN), self.session.games.givers
        self.speaker.act(views, self.memory, turns)
        meant = self.speaker.meant(views, self.memory, 0) if self.design.ask_meant else None
        session.give(self.wording.say(unpack(turns[0], session.games.lexicon)), meant)
        session.answer()
        self.speaker.observe(views, self.memory)

    def follow(self) -> None:
        session, replies = self.session, np.zeros(1, REPLY)
        session.give()
        self.follower.act(session.games.followers, self.memory, replies)
        stroke = replies[0]["stroke"]["points"][: replies[0]["stroke"]["count"]]
        session.answer(unpack(replies[0]["turn"], session.games.lexicon), to_pairs(stroke))

    def play(self) -> None:
        session, games = self.session, self.session.games
        while not session.finished:
            if session.over:
                session.turn_page()
            while picture := next_picture(session, self.design.naming):
                submit(session, picture[0], name(picture[0]))
            agent, views = (self.speaker, games.givers) if self.gives else (self.follower, games.followers)
            agent.begin(views, self.memory)
            while not session.over:
                self.give() if self.gives else self.follow()


def take_part(study: Study) -> None:
    participant, lessons = study.enrol(), dict[str, Array]()
    for index, block in enumerate(participant.blocks):
        Puppet(study.design, participant.open(index), block.role == "giver", lessons).play()
    participant.leave()


def dry_run(study: Study, participants: int, progress: Progress = silent) -> None:
    for _ in in_processes([partial(take_part, study)] * participants, participants):
        progress(1)
