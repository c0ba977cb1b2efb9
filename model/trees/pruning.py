"""The pruners that only turn subtrees into leaves."""

import numpy as np

from .draft import cut_back
from .splits import LEAF
from .tolerance import errors
from .tree import Tree

COLLAPSE_SLACK = 1e-3


def collapse(tree: Tree) -> Tree:
    """Drop the subtrees that get no more training rows right than a leaf would."""
    own = errors(tree.class_weights)
    below = own * (tree.kind == LEAF)
    for level in reversed(tree.levels()[1:]):
        np.add.at(below, tree.parent[level], below[level])
    return cut_back(tree, below >= own - COLLAPSE_SLACK)


def prune_by_cost(tree: Tree, as_leaf: np.ndarray, as_test: np.ndarray | float = 0, slack: float = 0) -> Tree:
    """From the bottom up, make a leaf of each node that costs no more that way than its test and pruned branches do."""
    cost = np.where(tree.kind == LEAF, as_leaf, as_test)
    cheaper = np.zeros(len(tree), bool)
    for level in reversed(tree.levels()):
        cheaper[level] = as_leaf[level] <= cost[level] + slack
        cost[level] = np.where(cheaper[level], as_leaf[level], cost[level])
        if level.start:
            np.add.at(cost, tree.parent[level], cost[level])
    return cut_back(tree, cheaper)
