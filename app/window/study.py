"""The screens for each step of a study's procedure, and before them the experimenter's choice of participant."""

from concurrent.futures import Future
from functools import partial

import pygame

from ...game.errors import MapTaskError
from ...game.record import PERSON
from ...game.settings import Settings
from ...lab.play.warmup import warm_up
from ...lab.study import procedure as steps
from ...lab.study.folder import Participant, Study
from .following import Following
from .giving import Giving
from .loop import Screen, Window
from .notices import Naming, Notice, Option, Waiting
from .results import Reveal

OFFERED = 4  # unfinished participants


class Station:
    """One window at which participants take part."""

    def __init__(self, window: Window, study: Study, participant: Participant | None = None) -> None:
        self.window, self.study, self.procedure = window, study, steps.Procedure(study, participant)
        self.start = Waiting(window, self.warm_up, self.open)

    def warm_up(self) -> None:
        design = self.study.design
        for players in ((design.speaker, PERSON), (PERSON, design.follower)):
            warm_up(players, Settings(world=design.world), design.blocks(0)[0].pairs()[0])

    def open(self, warmed: Future) -> None:
        warmed.result()
        self.show() if self.procedure.participant else self.reception()

    def reception(self, fault: str = "") -> None:
        """Ask the experimenter who is here, if anyone has not finished."""
        waiting, total = list(self.study.unfinished().items())[-OFFERED:], self.study.design.all_maps
        lines = [f"{name} stopped after {done} of {total} maps, practice included." for name, done in waiting]
        options = [Option("New participant (Enter)", self.show, pygame.K_RETURN)] + [
            Option(f"Resume {name} ({i + 1})", partial(self.resume, name), pygame.K_1 + i)
            for i, (name, _) in enumerate(waiting)
        ]
        text = "\n\n".join([*lines, fault])
        self.window.show(Notice(self.window, "Who is at this station?", text, *options)) if waiting else self.show()

    def resume(self, name: str) -> None:
        try:
            self.procedure = steps.Procedure(self.study, self.study.find(name))
        except MapTaskError as error:  # another station was quicker
            return self.reception(str(error))
        return self.show()

    def answer(self, answer: bool | str | None = None) -> None:
        self.procedure.submit(answer)
        self.window.quit() if answer is False else self.show()

    def show(self) -> None:
        step = self.procedure.current
        if isinstance(step, steps.Play):
            step.session.play_agents()  # a record may have stopped between a line and its answer
            if not step.session.to_move:
                return self.answer()
        return self.window.show(self.screen_for(step))

    def screen_for(self, step: steps.Step) -> Screen:
        window, design = self.window, self.study.design
        match step:
            case steps.Consent(text):
                agree = Option("I agree (Y)", partial(self.answer, True), pygame.K_y)
                decline = Option("I do not (N)", partial(self.answer, False), pygame.K_n)
                return Notice(window, "Taking part", text, agree, decline)
            case steps.Notice(title, text):
                return Notice(window, title, text, Option("Continue (Enter)", self.answer, pygame.K_RETURN))
            case steps.Naming(title, shown, tries):
                return Naming(window, title, shown, tries, self.answer)
            case steps.Play(session, "follower"):
                return Following(window, session, self.answer, design.panels or None)
            case steps.Play(session):
                return Giving(window, session, self.answer, False if design.panels else None, design.ask_meant)
            case steps.Reveal(session):
                return Reveal(window, session, "Continue", self.answer)
        return Notice(window, "Thank you", step.text, Option("Close (Q)", window.quit, pygame.K_q))
