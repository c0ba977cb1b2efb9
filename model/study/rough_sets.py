"""Pawlak's rough sets: which attributes are needed to tell the classes apart as well as all of them do."""

from collections.abc import Collection

import numpy as np
from msgspec import Struct

from ..trees.table import Table

BINS = 10  # the theory is of categories, so numbers are cut into this many bins of about equal size


class Significance(Struct, frozen=True):
    """The part of the dependency that is lost without an attribute."""

    attribute: str
    among_all: float  # above 0 for the core, which is in every reduct
    in_reduct: float | None  # null if it is not in this one


class Reduct(Struct, frozen=True):
    attributes: list[str]
    dependency: float  # the share of rows whose class these attributes, like all of them, leave in no doubt
    significances: list[Significance]


class _Decisions:
    def __init__(self, table: Table) -> None:
        table = table.take((table.labels >= 0) & (table.weights > 0))
        self._labels, self._weights = table.labels, table.weights
        self._codes = [
            _categories(column, each.values is None)
            for each, column in zip(table.attributes, table.columns, strict=True)
        ]

    def blocks(self, attributes: Collection[int], within: np.ndarray | None = None) -> np.ndarray:
        """Number the groups of rows that these attributes cannot tell apart."""
        blocks = np.zeros(len(self._labels), np.intp) if within is None else within
        for codes in map(self._codes.__getitem__, attributes):
            blocks = np.unique(blocks * (codes.max() + 1) + codes, return_inverse=True)[1]
        return blocks

    def dependency(self, blocks: np.ndarray) -> float:
        """Weigh the positive region: the blocks that hold one class."""
        some_label = np.empty(blocks.max() + 1, self._labels.dtype)
        some_label[blocks] = self._labels
        mixed = np.bincount(blocks, self._labels != some_label[blocks]) > 0
        return float(self._weights[~mixed[blocks]].sum() / self._weights.sum())

    def without_each(self, attributes: list[int]) -> dict[int, float]:
        """Give the dependency with each attribute left out. Halving spares most of the regrouping."""
        found, pending = {}, [(attributes, self.blocks([]))] if attributes else []
        while pending:
            left_out, blocks = pending.pop()
            if len(left_out) == 1:
                found[left_out[0]] = self.dependency(blocks)
            else:
                first, second = left_out[: len(left_out) // 2], left_out[len(left_out) // 2 :]
                pending += [(first, self.blocks(second, blocks)), (second, self.blocks(first, blocks))]
        return found


def find_reduct(table: Table) -> Reduct:
    """Start from the core, add what settles the most rows until nothing is lost, then drop what became needless."""
    decisions, everything = _Decisions(table), list(range(len(table.attributes)))
    whole = decisions.dependency(decisions.blocks(everything))
    among_all = decisions.without_each(everything)
    chosen = [index for index in everything if among_all[index] < whole]
    blocks = decisions.blocks(chosen)
    while decisions.dependency(blocks) < whole:
        gains = {
            index: decisions.dependency(decisions.blocks([index], blocks))
            for index in everything
            if index not in chosen
        }
        chosen.append(max(gains, key=gains.__getitem__))
        blocks = decisions.blocks(chosen[-1:], blocks)
    while whole in (in_reduct := decisions.without_each(chosen)).values():
        chosen.remove(next(index for index in reversed(chosen) if in_reduct[index] == whole))

    def lost(dependency: float) -> float:
        return 1 - dependency / whole if whole else 0.0

    names = [attribute.name for attribute in table.attributes]
    significances = [
        Significance(name, lost(among_all[index]), lost(in_reduct[index]) if index in chosen else None)
        for index, name in enumerate(names)
    ]
    return Reduct([names[index] for index in sorted(chosen)], whole, significances)


def _categories(column: np.ndarray, numeric: bool) -> np.ndarray:
    """A missing value is a category of its own."""
    known = column[~np.isnan(column)]
    if numeric and len(np.unique(known)) > BINS:
        edges = np.quantile(known, np.arange(1, BINS) / BINS, method="inverted_cdf")
        column = np.where(np.isnan(column), np.nan, np.searchsorted(edges, column))
    return np.unique(column, return_inverse=True)[1]
