"""Small maps that a test can spell out, and a game on one to play by hand."""

from maptask.agents.registry import make_follower
from maptask.game.acts import Act, Description, pack, unpack
from maptask.game.arrays.turns import PackedReply, PackedTurn
from maptask.game.games import Games
from maptask.game.maps import MapPair
from maptask.game.moves import Move, pack_reply
from maptask.game.settings import Settings

OKAY, WHICH, INKED = Act(kind="okay"), Act(kind="which"), Act(kind="hidden", attribute="colour")


def bugs(number, colour, x, y):
    return {"category": "bugs", "number": number, "colour": colour, "at": [x, y]}


def scene(giver, follower=None, **more):
    """The route runs straight to the right along y = 20, from x = 5 to 55."""
    page = {"format": "maptask-map/1", "size": [60, 40], "start": [5, 20], "route": [[5, 20], [55, 20]], "radius": 2.5}
    return MapPair(**page | {"giver": giver, "follower": follower or giver} | more)


def go(side="above", heading="right", stop=False, place=None, **attributes):
    landmark = Description(attributes={"category": "bugs"} | attributes, place=place)
    return Act(kind="instruct", heading=heading, side=side, landmarks=(landmark,), stop=stop)


class Game:
    def __init__(self, pair, follower="standard,mishears=0,doubt=0,wobble=0"):
        self.games, self.turns, self.replies = (
            Games(1, Settings(maps=1), pair),
            PackedTurn.zeros(1),
            PackedReply.zeros(1),
        )
        self.games.start(0, [0])
        self.follower, self.rewards = make_follower(follower), []
        self.memory = self.follower.memory(1)
        self.follower.begin(self.games.followers, self.memory)

    def say(self, *acts, reply=None, stroke=()):
        """One exchange, answered by the follower unless there is a `reply`. Returns the answer."""
        pack(acts, self.games.lexicon, self.turns[0])
        self.games.give(self.turns)
        if reply:
            pack_reply(Move([reply], stroke=stroke), self.games.lexicon, self.replies[0])
        else:
            self.follower.act(self.games.followers, self.memory, self.replies)
        self.games.answer(self.replies)
        self.rewards.append(self.games.rewards.item())
        return unpack(self.replies[0]["turn"], self.games.lexicon)

    @property
    def pen(self):
        return self.games.line()[-1]
