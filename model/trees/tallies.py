"""Class weights by the value of a nominal attribute, at every node of a frontier."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .frontier import Frontier


@dataclass(frozen=True, eq=False)
class Tally:
    """An item for each node and value that occur together, by node and then by value."""

    node_count: int
    node: np.ndarray
    value: np.ndarray
    class_weights: np.ndarray  # (classes, items)

    @cached_property
    def weight(self) -> np.ndarray:
        return self.class_weights.sum(axis=0)

    @cached_property
    def starts(self) -> np.ndarray:
        """The first item of each node that has any."""
        return np.flatnonzero(np.diff(self.node, prepend=-1))

    def by_node(self, items: np.ndarray) -> np.ndarray:
        """Sum along the last axis over each node's values."""
        sums = np.zeros((*items.shape[:-1], self.node_count))
        sums[..., self.node[self.starts]] = np.add.reduceat(items, self.starts, axis=-1, dtype=np.float64)
        return sums


def tally(frontier: Frontier, attribute: int) -> Tally:
    """Weigh the rows whose value is known."""
    parts = frontier.parts
    classes = parts.sample.class_count
    missing = len(parts.sample.table.attributes[attribute].values or ())
    pair = parts.node * (missing + 1) + parts.sample.codes(attribute).take(parts.row)
    pairs = None
    count = len(frontier) * (missing + 1)
    if count * classes > 8 * len(parts):  # too many values to give each a place at each node
        pairs, pair = np.unique(pair, return_inverse=True)
        count = len(pairs)
    weights = np.bincount(frontier.part_labels * count + pair, frontier.part_weights, classes * count)
    weights = weights.reshape(classes, count)
    used = np.flatnonzero(weights.any(axis=0))
    node, value = np.divmod(used if pairs is None else pairs[used], missing + 1)
    known = value < missing
    return Tally(len(frontier), node[known], value[known], weights.take(used[known], axis=1).astype(np.float64))
