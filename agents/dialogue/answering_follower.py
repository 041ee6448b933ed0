"""A follower's answers to questions about its map, which the compiled follower leaves to this slower code."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ...game.acts import NAMES, Act, Description, pack, unpack
from ...game.arrays.geometry import bearing
from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array
from ...game.arrays.turns import DEFINE, GUESS, MAX_ACTS
from ...game.lexicon import IMAP, SLOTS, Lexicon
from ..protocol import Follower, FollowerWrapper, Memory
from ..reference.meaning import TRUE_ENOUGH, Scene
from ..reference.resolver import LOG_MISMATCH, perceive

QUESTIONS = "ask", "tell", "where", "what", "greet", "ending"


@kernel
def see(views: Array, minds: Array) -> None:
    """Overwrite the landmarks' attributes with what this follower perceives, errors included."""
    sheet = views[0].sheet
    for slot in range(SLOTS):
        for i in range(sheet.count):
            sheet.values[slot, i] = perceive(sheet, minds[0].resolver, i, slot)


def look_for(description: Description, scene: Scene, pen: complex) -> list[Act]:
    """Say whether there is such a landmark. One that differs in a feature is told with no yes. "It" then means it."""
    fits = scene.weigh(description)
    best = int((fits - np.abs(scene.spots - pen) / scene.spacing / 4).argmax())
    nouns = {name: value for name, value in description.attributes.items() if name in ("category", "kind")}
    if fits[best] < TRUE_ENOUGH and (fits[best] < LOG_MISMATCH or scene.weigh(Description(attributes=nouns))[best] < 0):
        return [Act(kind="not_found")]
    scene.mentioned = (best,)
    seen, own = scene.objects[best], Act(kind="tell", landmarks=(scene.identify(best),))
    hidden = [Act(kind="hidden", attribute=name) for name in description.attributes if seen.get(name, "") is None]
    return [own, *hidden] if hidden or fits[best] < TRUE_ENOUGH else [Act(kind="yes"), own]


def answer_question(act: Act, scene: Scene, pen: complex) -> list[Act]:
    """The reply to an act of one of the kinds in QUESTIONS."""
    nearest = np.abs(scene.spots - pen).argsort(stable=True).tolist()
    match act.kind:
        case "where":
            side = NAMES["side"][bearing(pen - scene.spots[nearest[0]])]
            return [Act(kind="tell", side=side, landmarks=(scene.identify(nearest[0], nearest[:5]),))]
        case "what":
            return [Act(kind="tell", landmarks=(scene.identify(i),)) for i in nearest[:3]]
        case "greet" | "ending":
            return [act]
    return look_for(act.landmarks[0], scene, pen)


@dataclass(frozen=True)
class AnsweringFollower(FollowerWrapper):
    """A simulated follower that also answers what built-in speakers never say. Instructions go to it as they are."""

    follower: Follower
    lexicon: Lexicon = IMAP

    def reading(self, lexicon: Lexicon) -> AnsweringFollower:
        return AnsweringFollower(cast(Follower, self.follower.reading(lexicon)), lexicon)

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        self.follower.act(views, memory, replies)
        kinds = views["heard"]["acts"]["kind"]
        unheeded = (kinds > GUESS) & (kinds != DEFINE) & (np.arange(MAX_ACTS) < views["heard"]["count"][:, None])
        for i in np.flatnonzero(unheeded.any(axis=1) & ~views["over"]):
            see(seen := views[i : i + 1].copy(), memory["minds"][i : i + 1])
            heard, reply = unpack(seen[0]["heard"], self.lexicon), unpack(replies[i]["turn"], self.lexicon)
            scene, pen = Scene.on_sheet(seen[0], self.lexicon), complex(seen[0]["pen"])
            answers = [each for act in heard if act.kind in QUESTIONS for each in answer_question(act, scene, pen)]
            if reply == [Act(kind="unclear")]:  # there was nothing to draw
                reply = [Act(kind="undo")] * (Act(kind="back") in heard)
                reply += [Act(kind="okay")] * any(act.stop for act in heard)
            pack((answers + reply)[-MAX_ACTS:] or [Act(kind="unclear")], self.lexicon, replies[i]["turn"])
