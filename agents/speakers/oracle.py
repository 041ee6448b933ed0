"""The yardstick for regret: a speaker that sees the follower's map, pen and traits, though not its random draws."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...game.arrays.jit import assign, helper, kernel
from ...game.arrays.rng import mix
from ...game.arrays.structs import Array
from ...game.arrays.views import GiverView, Sheet
from ...game.lexicon import SLOTS
from ...game.scoring import TURN_COST, WORD_COST
from ..followers.simulated import Mind, SimulatedFollower
from ..protocol import Memory
from .lookahead import (
    CHOICE_FEATURES,
    CHOICE_MOVES,
    CHOICES,
    GUESS_COST,
    Rollout,
    choices_for,
    simulate_reply,
    try_choice,
)
from .planner import TRIES, Plan, Planner, find_stand_in, is_forced

SAMPLES = 8  # guesses at which landmarks a follower with a flaw misreads
CHEAPEST_REPAIR = TURN_COST + 3 * WORD_COST
ASTRAY = 0.025  # low, because the oracle sees where the pen is and can talk it back


@helper
def outcome(view: GiverView, plan: Plan, sheet: Sheet, mind: Mind, rollout: Rollout) -> tuple[float, float]:
    """The chance that the follower asks, and the expected loss from its drawing instead."""
    samples = 1
    for slot in range(SLOTS):
        if mind.resolver.blind[slot] + mind.resolver.slip[slot] > 0 and mind.resolver.blind[slot] < 1:
            samples = SAMPLES
    asks = loss = 0.0
    for sample in range(samples):
        mind.resolver.key = mix(view.stream.state, sample)
        draws, lost = simulate_reply(view, plan, sheet, mind, rollout, ASTRAY)
        if plan.tries + 1 >= TRIES:  # a question now gets "take your best guess"
            draws, lost = 1.0, lost + (1 - draws) * GUESS_COST
        asks, loss = asks + (1 - draws) / samples, loss + draws * lost / samples
    return asks, loss


@helper
def repair_cost(view: GiverView, plan: Plan, sheet: Sheet, mind: Mind, rollout: Rollout, best: float) -> float:
    """The cost of the best repair of what the plan has just said; or `best`, if none is cheaper."""
    if plan.tries == 0:
        find_stand_in(view, plan)
    plan.tries += 1
    for choice in range(CHOICES):
        cost = TURN_COST + try_choice(view, plan, choice, rollout, 1)
        if cost < best:
            asks, loss = outcome(view, rollout.plans[1], sheet, mind, rollout)
            best = min(best, cost + loss + asks * 3 * CHEAPEST_REPAIR)
    return best


@helper
def choose_best(view: GiverView, plan: Plan, sheet: Sheet, mind: Mind, rollout: Rollout) -> None:
    """Pick the cheapest choice. Clear ones come first, as their cost rules out most others without a search."""
    best, count, unclear = np.inf, choices_for(plan), 0
    for step in range(2 * count):
        choice, again = step % count, step >= count
        if again and not unclear >> choice & 1:
            continue
        cost = try_choice(view, plan, choice, rollout, 0)
        if cost < best:
            asks, loss = outcome(view, rollout.plans[0], sheet, mind, rollout)
            cost, repair = cost + loss, CHEAPEST_REPAIR
            if asks >= 0.02 and cost + asks * repair < best:
                if not again:
                    unclear |= 1 << choice
                    continue
                repair = repair_cost(view, rollout.plans[0], sheet, mind, rollout, (best - cost) / asks + 1e-6)
            if cost + asks * repair < best:
                best = cost + asks * repair
                plan.choice.features, plan.choice.move = CHOICE_FEATURES[choice], CHOICE_MOVES[choice]


@kernel
def choose_all(views: Array, plans: Array, followers: Array, minds: Array, scratch: Array, rollouts: Array) -> None:
    for i in range(len(views)):
        if not (views[i].over or is_forced(plans[i])):
            assign(scratch[0], minds[i])
            scratch[0].resolver.pen = followers[i].pen
            taught = scratch[0].resolver.taught
            for j in range(len(taught)):  # a name pays only later, so it does not count the cost of teaching one
                taught[j] = max(1, taught[j])
            choose_best(views[i], plans[i], followers[i].sheet, scratch[0], rollouts[0])


@dataclass(frozen=True, eq=False)
class Oracle(Planner):
    """Says what has the lowest expected cost for the leg, looking one repair ahead."""

    followers: Array | None = field(default=None, repr=False)
    minds: Array | None = field(default=None, repr=False)

    def watching(self, followers: Array, memory: Memory) -> Oracle:
        """The oracle for these games. A follower without traits, such as a person, is taken to be `standard`."""
        return replace(self, followers=followers, minds=(SimulatedFollower().memory(len(followers)) | memory)["minds"])

    def choose(self, views: Array, memory: Memory) -> None:
        assert self.followers is not None and self.minds is not None, "call watching() first"
        choose_all(views, memory["plans"], self.followers, self.minds, Mind.zeros(1), Rollout.zeros(1))
