"""A trained speaker whose weights go on changing, between maps, from one partner's replies alone.

Its observations already tell it when an attribute is hidden or differs. They cannot tell it that this partner is
thrown by "the upper one", or wants a colour every time. So it regresses such bare questions on the ways of describing
that it used, and shifts its output biases by what it finds. A gradient on a few dozen replies would be mostly noise.
"""

import numpy as np

from ...game.arrays.structs import Array
from ...game.arrays.turns import AGAIN, NOT_FOUND, WHICH
from ..protocol import Memory
from ..reference.describe import WAYS
from ..speakers.lookahead import CHOICE_WAYS, CHOICES, WAY_MASKS
from .trained import TrainedSpeaker

TERMS = 1 + len(WAYS)  # an intercept, then each way
BARE_QUESTIONS = 1 << WHICH | 1 << NOT_FOUND | 1 << AGAIN
# What keeps a few odd answers from doing harm: each way starts with PRIOR turns of showing no effect, effects under
# USUAL count for nothing, and no shift passes MOST. Old evidence fades, so a way that was dropped gets another chance.
PRIOR, USUAL, GAIN, MOST, FADE = 8.0, 0.15, 20.0, 6.0, 0.9


class LearningSpeaker(TrainedSpeaker):
    lasting = (*TrainedSpeaker.lasting, "evidence", "biases")

    def memory(self, count: int) -> Memory:
        own = {"evidence": np.zeros((count, TERMS * (TERMS + 1))), "biases": np.zeros((count, CHOICES))}
        return super().memory(count) | own

    def learn(self, views: Array, memory: Memory) -> None:
        super().learn(views, memory)
        plans, evidence = memory["plans"], memory["evidence"].reshape(-1, TERMS, TERMS + 1)
        news = views["turn"] > plans["turn"]
        asked = plans["feedback"]["kinds"] & BARE_QUESTIONS > 0
        rows = np.column_stack([np.ones(len(views)), plans["said"]["features"][:, None] & WAY_MASKS > 0, asked])
        rows *= (news & (plans["tries"] == 0) & ~plans["repeat"])[:, None]
        evidence += rows[:, :TERMS, None] * rows[:, None, :]  # the normal equations
        if (ended := news & views["over"]).any():
            ridge = np.diag([1e-6] + [PRIOR] * len(WAYS))
            effects = np.linalg.solve(evidence[ended, :, :TERMS] + ridge, evidence[ended, :, TERMS:])[:, 1:, 0]
            shifts = np.clip(-GAIN * (effects - effects.clip(-USUAL, USUAL)), -MOST, MOST)
            memory["biases"][ended] = shifts @ CHOICE_WAYS.T
            evidence[ended] *= FADE
