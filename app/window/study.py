"""A study from consent to thanks: which screen follows which."""

from concurrent.futures import Future
from functools import partial

import pygame

from ...game.errors import MapTaskError
from ...game.lexicon import Attributes
from ...game.record import MarkEvent
from ...game.settings import Role, Settings
from ...lab.play.session import PERSON
from ...lab.play.warmup import warm_up
from ...lab.study.folder import Participant, Study
from ...lab.study.naming import next_picture, submit
from .following import Following
from .giving import Giving
from .loop import Action, Screen, Stage
from .notices import Naming, Notice, Option, Waiting
from .results import Reveal

OFFERED = 4  # unfinished participants


class Procedure:
    def __init__(self, stage: Stage, study: Study, participant: Participant | None = None) -> None:
        self.stage, self.study, self.design, self.participant = stage, study, study.design, participant
        self.role: Role | None = None
        self.start: Screen = Waiting(stage, self.warm_up, self.open)

    def warm_up(self) -> None:
        for players in ((self.design.speaker, PERSON), (PERSON, self.design.follower)):
            warm_up(players, Settings(world=self.design.world), self.design.blocks(0)[0].pairs()[0])

    def open(self, warmed: Future) -> None:
        warmed.result()
        self.resume() if self.participant else self.reception()

    def tell(self, title: str, text: str, then: Action, label: str = "Continue") -> None:
        self.stage.show(Notice(self.stage, title, text, Option(f"{label} (Enter)", then, pygame.K_RETURN)))

    def reception(self, fault: str = "") -> None:
        """For the experimenter, if anyone has not finished."""
        waiting, total = list(self.study.unfinished().items())[-OFFERED:], self.design.all_maps
        if not waiting:
            return self.consent()
        lines = [f"{name} stopped after {done} of {total} maps, practice included." for name, done in waiting]
        options = [
            Option(f"Resume {name} ({i + 1})", partial(self.resume, name), pygame.K_1 + i)
            for i, (name, _) in enumerate(waiting)
        ]
        new = Option("New participant (Enter)", self.consent, pygame.K_RETURN)
        return self.stage.show(
            Notice(self.stage, "Who is at this station?", "\n\n".join([*lines, fault]), new, *options)
        )

    def consent(self) -> None:
        """Nothing is kept of anyone who declines."""
        agree, decline = (
            Option("I agree (Y)", self.enrol, pygame.K_y),
            Option("I do not (N)", self.stage.quit, pygame.K_n),
        )
        self.stage.show(Notice(self.stage, "Taking part", self.design.consent, agree, decline))

    def enrol(self) -> None:
        self.participant = self.study.enrol()
        self.tell("The task", self.design.instructions, self.next_block)

    def resume(self, name: str | None = None) -> None:
        try:
            self.participant = self.study.find(name) if name else self.participant
        except MapTaskError as error:  # another station was quicker
            return self.reception(str(error))
        return self.tell("Welcome back", self.design.instructions, self.next_block)

    def next_block(self) -> None:
        assert self.participant
        if not (found := self.participant.session()):
            text = f"{self.design.thanks}\n\nYour number is {self.participant.name}."
            return self.stage.show(
                Notice(self.stage, "Thank you", text, Option("Close (Q)", self.stage.quit, pygame.K_q))
            )
        (block, self.session), was = found, self.role
        self.role, text = block.role, self.design.giver_text if block.role == "giver" else self.design.follower_text
        title = "You give the directions" if block.role == "giver" else "You draw the route"
        if block.practice:
            return self.tell(f"Practice: {title.lower()}", text, self.next_map)
        swapped = was and block.first_map > 1
        return self.tell(f"Roles swap: now {title.lower()}" if swapped else title, text, self.next_map)

    def next_map(self) -> None:
        if self.session.over:
            self.session.turn_page()
        if picture := next_picture(self.session, self.design.naming):
            title = f"Before {self.session.title.lower()}"
            return self.stage.show(Naming(self.stage, title, *picture, partial(self.named, picture[0])))
        if not self.session.current.turns:
            self.session.log(MarkEvent(event="shown", time=self.session.now()))
        panel = (self.role == "follower") if self.design.panels else None
        if self.role == "follower":
            return self.stage.show(Following(self.stage, self.session, self.map_done, panel))
        if self.session.waiting:  # it stopped between a line and its answer
            self.session.answer()
            if self.session.over:
                return self.map_done()
        return self.stage.show(Giving(self.stage, self.session, self.map_done, panel, self.design.ask_meant))

    def named(self, shown: Attributes, text: str) -> None:
        submit(self.session, shown, text)
        self.next_map()

    def map_done(self) -> None:
        session = self.session
        then = self.next_block if session.finished else self.next_map
        if self.design.reveal:
            return self.stage.show(Reveal(self.stage, session.current, session.line, "Continue", then))
        study = session.episode.header.study
        assert study
        left = self.design.maps - (0 if study.practice else study.first_map + len(session.episode.maps) - 1)
        rest = f"{left} {'map is' if left == 1 else 'maps are'} still to come. Rest for a moment if you like."
        text = "That one did not count." if study.practice else rest if left else "There are no more."
        return self.tell(f"{session.title} is done", text, then)
