"""One map of a record, made ready to be shown at any turn. The window, the GIF and the web page all tell it."""

from dataclasses import dataclass

from ...game.arrays.structs import Array
from ...game.record import HUMAN, Header, PlayedMap
from ..play.replay import replay
from .exchanges import Exchange, called, exchanges_of
from .explain import last_change


@dataclass(frozen=True)
class Moment:
    """What to show after some turns. `meant` is on the giver's map, and `candidates` and `took` on the follower's."""

    line: Array
    meant: tuple[int, ...]
    candidates: list[tuple[int, float]]
    took: tuple[int, ...]
    trouble: str  # "mistake", "question" or nothing
    notes: list[tuple[str, str]]  # each with its heading


class Story:
    def __init__(self, header: Header, played: PlayedMap) -> None:
        self.played, self.lines = played, replay(played).lines
        self.exchanges = exchanges_of(played, self.lines, explained=header.speaker not in HUMAN)

    def trouble(self, turns: int) -> str:
        exchange = self.exchanges[turns // 2 - 1] if turns and turns % 2 == 0 else Exchange()
        return "mistake" if exchange.mistaken else "question" if exchange.asked else ""

    def at(self, turns: int) -> Moment:
        exchange, pair = self.exchanges[(turns - 1) // 2] if turns else Exchange(), self.played.pair
        answered, theirs, notes = turns % 2 == 0, pair.seen_by_follower, []
        if exchange.meant:
            doubt = "" if exchange.sure is None else f" (inferred, {exchange.sure:.0%} sure)"
            notes.append(("Meant", called(pair.giver, exchange.meant) + doubt))
        if exchange.why:
            notes.append(("Why", exchange.why))
        if answered and exchange.took:
            verdict = ": the wrong one" * exchange.mistaken + " (inferred)" * (not exchange.recorded)
            notes.append(("Took", called(theirs, exchange.took) + verdict))
        if answered and exchange.candidates:
            listed = (f"{called(theirs, each.landmarks)}, {each.chance:.0%}" for each in exchange.candidates)
            notes.append(("Weighed" if exchange.recorded else "Could be", "; ".join(listed)))
        if answered and turns and (reason := last_change(self.played.turns[turns - 2 : turns])[1]):
            notes.append(("Learned", reason))
        chances = [(each.landmarks[0], each.chance) for each in exchange.candidates] * answered
        return Moment(self.lines[turns], exchange.meant, chances, exchange.took * answered, self.trouble(turns), notes)
