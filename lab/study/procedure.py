"""One participant's way through a study, from consent to thanks. A front end only shows each step and answers it."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from ...game.errors import MapTaskError
from ...game.lexicon import Attributes
from ...game.moves import check_text
from ...game.settings import Role
from ..play.session import Session
from .design import Block
from .folder import Participant, Study
from .naming import next_picture, record_naming


@dataclass(frozen=True)
class Consent:
    """The consent form, answered with True or False. Nothing is kept of anyone who declines."""

    text: str


@dataclass(frozen=True)
class Notice:
    """Something to read. It takes no answer."""

    title: str
    text: str


@dataclass(frozen=True)
class Naming:
    """A landmark to name, after that many wrong `tries`. Answered with what was typed."""

    title: str
    shown: Attributes
    tries: int


@dataclass(frozen=True)
class Play:
    """A map for the participant to play through the session, in that role. It can be left once the map is over."""

    session: Session
    role: Role


@dataclass(frozen=True)
class Reveal:
    """Both maps and the score of the map that has just ended."""

    session: Session


@dataclass(frozen=True)
class Done:
    """The last step. Its text is empty if they declined."""

    text: str


type Step = Consent | Notice | Naming | Play | Reveal | Done


class Procedure:
    """A study for one participant, or the rest of it for a returning one. Show `current`, and `submit` its answer."""

    def __init__(self, study: Study, participant: Participant | None = None) -> None:
        self.study, self.design, self.participant = study, study.design, participant
        self.steps = self.whole_study()
        self.current = next(self.steps)

    def submit(self, answer: bool | str | None = None) -> None:
        """Move to the next step. An answer that does not suit this one raises MapTaskError, and changes nothing."""
        match self.current:
            case Consent() if not isinstance(answer, bool):
                raise MapTaskError("consent is given with True, or declined with False")
            case Naming():
                answer = check_text(answer)
            case Play(session) if session.to_move:
                raise MapTaskError("this map is not over yet")
            case Done():
                raise MapTaskError("the study is over")
        self.current = self.steps.send(answer)

    def whole_study(self) -> Generator[Step, Any]:
        design, title, role = self.design, "Welcome back" if self.participant else "The task", None
        if not (self.participant or (yield Consent(design.consent))):
            yield Done("")
        self.participant = self.participant or self.study.enrol()
        yield Notice(title, design.instructions)
        for block, session in self.participant.sessions():
            task = "you give the directions" if block.role == "giver" else "you draw the route"
            swap = "Roles swap: now " * (role is not None and block.first_map > 1)
            title, role = f"Practice: {task}" if block.practice else (swap + task).capitalize(), block.role
            yield Notice(title, design.giver_text if role == "giver" else design.follower_text)
            while not session.finished:
                yield from self.one_map(block, session)
        self.participant.leave()
        yield Done(f"{design.thanks}\n\nYour number is {self.participant.name}.")

    def one_map(self, block: Block, session: Session) -> Generator[Step, Any]:
        if not session.to_move:
            session.next_map()
        while picture := next_picture(session, block.role, self.design.naming):
            record_naming(session, picture[0], (yield Naming(f"Before {session.title.lower()}", *picture)))
        if not session.current.turns:
            session.mark("shown")
        yield Play(session, block.role)
        left = self.design.maps - (block.first_map + len(session.episode.maps) - 1)
        rest = f"{left} {'map is' if left == 1 else 'maps are'} still to come. Rest for a moment if you like."
        text = "That one did not count." if block.practice else rest if left else "There are no more."
        yield Reveal(session) if self.design.reveal else Notice(f"{session.title} is done", text)
