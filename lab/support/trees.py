"""Growing one small decision tree, with scikit-learn."""

from collections.abc import Mapping

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ...agents.speakers.style import Fork, Tree
from ...game.arrays.structs import Array

DEPTH, LEAF = 4, 5  # the most tests in a rule, and the fewest cases that it rests on
EVIDENCE = 3.5  # the log likelihood that a fork must gain, or it is pruned


def classifier(facts: Mapping[str, Array], outcomes: Array, depth: int = DEPTH) -> DecisionTreeClassifier:
    alpha = EVIDENCE / np.log(2) / len(outcomes)
    tree = DecisionTreeClassifier(
        criterion="entropy", max_depth=depth, min_samples_leaf=LEAF, ccp_alpha=alpha, random_state=0
    )
    return tree.fit(np.column_stack([*facts.values()]), outcomes)


def grow(facts: Mapping[str, Array], said: Array, decisive: bool = False) -> Tree:
    """A tree for the chance that a feature is said. If `decisive`, no fork has two sides that decide alike."""
    if not len(said) or said.all() or not said.any():
        return float(said.any())
    nodes, names = classifier(facts, said).tree_, list(facts)

    def branch(node: int) -> Tree:
        chance = round(float(nodes.value[node, 0, 1]), 2)
        if nodes.children_left[node] < 0:
            return chance
        sides = branch(nodes.children_right[node]), branch(nodes.children_left[node])
        if decisive and all(not isinstance(each, Fork) and (each > 0.5) == (chance > 0.5) for each in sides):
            return chance
        return Fork.model_validate({"if": names[nodes.feature[node]], "then": sides[0], "else": sides[1]})

    return branch(0)
