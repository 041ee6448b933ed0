"""A speaker that says what has the lowest expected cost, over particles of the follower's map, pen and manner."""

from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field
from pydantic.dataclasses import dataclass

from ...game.arrays.jit import assign, helper, kernel
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import AGAIN, OKAY, UNDO
from ...game.arrays.views import GiverView
from ...game.lexicon import COLOUR
from ..protocol import Amount, Memory, Share
from ..reference.describe import SETS
from .evidence import EvidenceSpeaker, ink_chance
from .lookahead import (
    CHOICE_FEATURES,
    CHOICE_MOVES,
    GUESS_COST,
    SET_NAMES,
    Rollout,
    choices_for,
    simulate_reply,
    try_choice,
)
from .particle_filter import (
    CAPACITY,
    MANNERS,
    PARTICLES,
    ParticleFilter,
    close_leg,
    misfit,
    open_leg,
    refill,
    update_priors,
)
from .planner import TRIES, Plan, is_forced, is_news, says


class Prices(Struct):
    question: float
    carried: float
    astray: float
    curiosity: float
    attempts: int


NEGLIGIBLE = 0.002  # a particle with less weight is not consulted
FRONT_RUNNER = SET_NAMES.index("critical")  # tried first, so that poor choices drop out early


@helper
def expected_loss(
    view: GiverView, plan: Plan, belief: ParticleFilter, prices: Prices, rollout: Rollout, limit: float
) -> float:
    """The loss from the plan's instruction, summed over the particles by weight. It gives up past `limit`.

    Particles on which it does badly move to the front, where they will rule out other choices soonest.
    """
    total, order, front = 0.0, belief.order, 0
    for k in range(PARTICLES):
        i = order[k]
        if belief.weights[i] > NEGLIGIBLE and total < limit:
            particle = belief.particles[i]
            draws, lost = simulate_reply(view, plan, particle.sheet, particle.mind, rollout, prices.astray)
            asking = GUESS_COST + lost if plan.tries + 1 >= TRIES else prices.question + prices.carried * lost
            loss = draws * lost + (1 - draws) * asking
            total += belief.weights[i] * loss
            if loss > prices.question / 2:
                order[front], order[k], front = i, order[front], front + 1
    return total


@helper
def choose_best(
    view: GiverView, plan: Plan, belief: ParticleFilter, prices: Prices, doubt: float, rollout: Rollout
) -> None:
    best = np.inf
    for number in range(choices_for(plan)):
        choice = number ^ FRONT_RUNNER if number < SETS else number
        cost = try_choice(view, plan, choice, rollout, 0)
        cost -= prices.curiosity * doubt * (rollout.plans[0].voiced >> COLOUR & 1)
        if cost < best:
            cost += expected_loss(view, rollout.plans[0], belief, prices, rollout, best - cost)
            if cost < best:
                best, plan.choice.features, plan.choice.move = cost, CHOICE_FEATURES[choice], CHOICE_MOVES[choice]


@kernel
def choose_all(
    views: Array, plans: Array, counts: Array, trails: Array, beliefs: Array, manners: Array, prices: Array, work: Array
) -> None:
    for i in range(len(views)):
        view, plan, belief = views[i], plans[i], beliefs[i]
        if view.over:
            continue
        if plan.tries == 0 and not plan.repeat:
            open_leg(view, plan, counts[i], trails[i], belief, manners[i])
        if not is_forced(plan):
            ink, known = ink_chance(counts[i], trails[i], view.legs[plan.leg].hinge)
            choose_best(view, plan, belief, prices[0], 4 * ink * (1 - ink) / (1 + known), work[0])


@kernel
def revise_all(
    views: Array, plans: Array, partners: Array, trails: Array, beliefs: Array, manners: Array, prices: Array
) -> None:
    """Reweigh the particles by whether they would have given the reply that came, and replace the worst."""
    for i in range(len(views)):
        view, plan, belief = views[i], plans[i], beliefs[i]
        if not is_news(view, plan) or says(plan.feedback, AGAIN):
            continue
        if says(plan.feedback, UNDO) or belief.turns > TRIES:
            belief.origin_count = 0
            continue
        assign(belief.said[belief.turns], plan.uttered)
        assign(belief.heard[belief.turns], plan.feedback)
        for j in range(PARTICLES):
            belief.misfits[j] += misfit(view.stream, belief, belief.particles[j], belief.turns)
        belief.turns += 1
        update_priors(view, plan, partners[i], trails[i], belief)
        wanted = PARTICLES // 4 if says(plan.feedback, OKAY) else PARTICLES // 2  # after okay, only their pens matter
        refill(view, plan, belief, manners[i], prices[0].attempts, wanted)
        if says(plan.feedback, OKAY):
            close_leg(belief, manners[i], view.stream)


@dataclass(frozen=True)
class Bayes(EvidenceSpeaker):
    """The `bayes` speaker. It looks one reply ahead, and prices what comes after it.

    A `question` costs that much, plus the `carried` share of what a guess would have lost then. Each unit by which the
    pen ends `astray` costs that much later. `curiosity` is what it pays to find out whether there is ink.
    """

    lasting = ("partners", "manners")

    question: Amount = 0.4
    carried: Share = 0.35
    astray: Amount = 0.08
    curiosity: Amount = 0.02
    attempts: Annotated[int, Field(ge=0, le=100_000)] = 200  # at particles that fit a reply

    @cached_property
    def prices(self) -> Array:
        return Prices.of(self)

    def memory(self, count: int) -> Memory:
        manners = np.full((count, len(MANNERS)), 1 / len(MANNERS))
        return super().memory(count) | {"beliefs": ParticleFilter.zeros(count, CAPACITY), "manners": manners}

    def state(self, memory: Memory) -> tuple[Array, Array, Array, Array, Array, Array]:
        return memory["plans"], memory["partners"], memory["trails"], memory["beliefs"], memory["manners"], self.prices

    def choose(self, views: Array, memory: Memory) -> None:
        choose_all(views, *self.state(memory), Rollout.zeros(1))

    def learn(self, views: Array, memory: Memory) -> None:
        super().learn(views, memory)
        revise_all(views, *self.state(memory))
