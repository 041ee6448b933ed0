"""A speaker that says what has the lowest expected cost, over its guesses at the follower's map, pen and manner."""

from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field
from pydantic.dataclasses import dataclass

from ...game.arrays.jit import Array, Record, assign, helper, kernel, struct
from ...game.arrays.turns import AGAIN, OKAY, UNDO
from ...game.lexicon import COLOUR
from ..protocol import Amount, Memory, Share, as_record
from ..reference.describe import SETS
from .evidence import Observant, ink_chance
from .lookahead import CHOICE_FEATURES, CHOICE_MOVES, GUESS_COST, SET_NAMES, TRIAL, choices_for, rehearse, try_on
from .particle_filter import GUESSES, IMAGINATION, MANNERS, close_leg, imagine, misfit, open_leg, set_scene
from .planner import TRIES, is_forced, is_news, says

PRICES = struct(question=float, carried=float, astray=float, curiosity=float, attempts=np.int64)
NEGLIGIBLE = 0.002  # a guess with less weight is not consulted
FRONT_RUNNER = SET_NAMES.index("critical")  # tried first, so that poor choices drop out early


@helper
def expected_loss(view: Record, plan: Record, scene: Record, prices: Record, trial: Record, limit: float) -> float:
    """What follows from the plan's instruction, summed over the guesses by weight. It gives up past `limit`.

    Guesses on which it does badly move to the front, where they will rule out other choices soonest.
    """
    total, order, front = 0.0, scene.order, 0
    for k in range(GUESSES):
        i = order[k]
        if scene.weights[i] > NEGLIGIBLE and total < limit:
            draws, lost = try_on(view, plan, scene.guesses[i].sheet, scene.guesses[i].mind, trial, prices.astray)
            asking = GUESS_COST + lost if plan.tries + 1 >= TRIES else prices.question + prices.carried * lost
            loss = draws * lost + (1 - draws) * asking
            total += scene.weights[i] * loss
            if loss > prices.question / 2:
                order[front], order[k], front = i, order[front], front + 1
    return total


@helper
def choose_best(view: Record, plan: Record, scene: Record, prices: Record, doubt: float, trial: Record) -> None:
    best = np.inf
    for number in range(choices_for(plan)):
        choice = number ^ FRONT_RUNNER if number < SETS else number
        cost = rehearse(view, plan, choice, trial, 0)
        cost -= prices.curiosity * doubt * (trial.plans[0].voiced >> COLOUR & 1)
        if cost < best:
            cost += expected_loss(view, trial.plans[0], scene, prices, trial, best - cost)
            if cost < best:
                best, plan.choice.features, plan.choice.move = cost, CHOICE_FEATURES[choice], CHOICE_MOVES[choice]


@kernel
def choose_all(
    views: Array,
    plans: Array,
    partners: Array,
    trails: Array,
    scenes: Array,
    manners: Array,
    prices: Array,
    trials: Array,
) -> None:
    for i in range(len(views)):
        view, plan, scene = views[i], plans[i], scenes[i]
        if view.over:
            continue
        if plan.tries == 0 and not plan.repeat:
            open_leg(view, plan, partners[i], trails[i], scene, manners[i])
        if not is_forced(plan):
            ink, known = ink_chance(partners[i], trails[i], view.legs[plan.leg].hinge)
            choose_best(view, plan, scene, prices[0], 4 * ink * (1 - ink) / (1 + known), trials[0])


@kernel
def revise_all(
    views: Array, plans: Array, partners: Array, trails: Array, scenes: Array, manners: Array, prices: Array
) -> None:
    """Keep the guesses that would have answered so."""
    for i in range(len(views)):
        view, plan, scene = views[i], plans[i], scenes[i]
        if not is_news(view, plan) or says(plan.feedback, AGAIN):
            continue
        if says(plan.feedback, UNDO) or scene.turns > TRIES:
            scene.origin_count = 0
            continue
        assign(scene.said[scene.turns], plan.uttered)
        assign(scene.heard[scene.turns], plan.feedback)
        for j in range(GUESSES):
            scene.misfits[j] += misfit(view.stream, scene, scene.guesses[j], scene.turns)
        scene.turns += 1
        set_scene(view, plan, partners[i], trails[i], scene)
        wanted = GUESSES // 4 if says(plan.feedback, OKAY) else GUESSES // 2  # after okay, only their pens matter
        imagine(view, plan, scene, manners[i], prices[0].attempts, wanted)
        if says(plan.feedback, OKAY):
            close_leg(scene, manners[i], view.stream)


@dataclass(frozen=True)
class Bayes(Observant):
    """It looks one reply ahead, and prices what comes after it.

    A `question` costs that much, plus the `carried` share of what a guess would have lost then. Each unit by which the
    pen ends `astray` costs that much later. `curiosity` is what it pays to find out whether there is ink.
    """

    lasting = ("partners", "manners")

    question: Amount = 0.4
    carried: Share = 0.35
    astray: Amount = 0.08
    curiosity: Amount = 0.02
    attempts: Annotated[int, Field(ge=0, le=100_000)] = 200  # at guesses that fit a reply

    @cached_property
    def prices(self) -> Array:
        return as_record(self, PRICES)

    def memory(self, count: int) -> Memory:
        manners = np.full((count, len(MANNERS)), 1 / len(MANNERS))
        return super().memory(count) | {"scenes": np.zeros(count, IMAGINATION), "manners": manners}

    def state(self, memory: Memory) -> tuple[Array, Array, Array, Array, Array, Array]:
        return memory["plans"], memory["partners"], memory["trails"], memory["scenes"], memory["manners"], self.prices

    def choose(self, views: Array, memory: Memory) -> None:
        choose_all(views, *self.state(memory), np.zeros(1, TRIAL))

    def learn(self, views: Array, memory: Memory) -> None:
        super().learn(views, memory)
        revise_all(views, *self.state(memory))
