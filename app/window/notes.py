"""Field notes, in `wildlife`: a closer look at a bird, and what the speaker has said of each species."""

from functools import cached_property

from ...game.acts import Act
from ...game.drawing.page import picture_of
from ...game.drawing.style import MUTED, PAPER, PEN, TEXT
from ...game.lexicon import BIRD_NAMES
from ...game.maps import Landmark
from ...game.view import View
from ...game.wildlife.guide import with_article
from ...lab.play.session import Session
from .canvas import Box, Canvas


class FieldNotes:
    """What has been said of each species. Those `named` in the pending instruction come first."""

    def __init__(self, session: Session, view: View) -> None:
        kinds = (each.attributes.get("kind") for head in view.pending for each in head.chain)
        self.said, self.named = dict[str, dict[int, str]](), [str(kind) for kind in kinds if kind in BIRD_NAMES]
        for turn in (turn for played in session.episode.maps for turn in played.turns[::2]):
            if (act := turn.acts[-1]).kind == "define":
                description = turn.text.split(" is ", 1)[-1].removeprefix("also ")
                self.said.setdefault(str(act.species), {})[act.part] = description

    @cached_property
    def question(self) -> Act | None:
        """The question to offer: about the named species that the player has heard least of."""
        species = min(self.named, key=lambda name: len(self.said.get(name, {})), default=None)
        return Act(kind="what_is", species=species, part=int(species in self.said)) if species else None

    @cached_property
    def label(self) -> str:
        """The question, short enough for a button."""
        if not self.question:
            return "What’s that?"
        species = str(self.question.species)
        return f"More: {species}" if self.question.part else f"What’s {with_article(species)}?"

    def draw(self, canvas: Canvas, box: Box, bird: Landmark | None) -> None:
        canvas.card(box)
        left, top, width, bottom = box[0] + 16, box[1] + 14, box[2] - 32, box[1] + box[3] - 10
        canvas.plate((left, top, width, 190), PAPER)
        middle = left + width / 2
        caption = "The bird that you point at" if bird else "Point at a bird for a closer look"
        if bird:
            canvas.put(picture_of(bird, canvas.pixels(72)), middle, top + 86, "center")
        canvas.write(caption, middle, top + (177 if bird else 95), 14, MUTED, anchor="center")
        top += 210 + canvas.write("Field notes", left, top + 202, 18, bold=True)
        if not self.said:
            words = "Ask what a name means, and the answer is kept here."
            canvas.write(words, left, top, 15, MUTED, width=width)
        for name in sorted(self.said, key=lambda name: name not in self.named):
            colour = TEXT if name in self.named else MUTED
            notes = (
                canvas.text(text[0].upper() + text[1:], 14, colour, False, width) for text in self.said[name].values()
            )
            for line in (canvas.text(name.capitalize(), 15, colour, True), *notes):
                if top + line.height / canvas.unit > bottom - 24:
                    canvas.write("The rest show when they come up", middle, bottom, 13, PEN, anchor="midbottom")
                    return
                top += 3 + canvas.put(line, left, top)
            top += 6
