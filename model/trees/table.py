"""The rows that a tree is grown on, held a column at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Attribute:
    name: str
    values: tuple[str, ...] | None = None  # a nominal attribute's, in their declared order; None for a numeric one


@dataclass(frozen=True, eq=False)
class Table:
    attributes: Sequence[Attribute]
    columns: Sequence[np.ndarray] | np.ndarray  # a float array an attribute; a nominal value is its index; NaN missing
    target: Attribute
    labels: np.ndarray  # (rows,) indices into the target's values; -1 where missing
    weights: np.ndarray  # (rows,)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values or ()

    def rows(self) -> np.ndarray:
        """Give the values as a (rows, attributes) matrix, the form that a tree predicts from."""
        if isinstance(self.columns, np.ndarray):
            return np.ascontiguousarray(self.columns.T, dtype=np.float64)
        matrix = np.empty((len(self), len(self.attributes)))
        stripe = 4096  # rows whose part of the matrix stays in the processor's cache
        for start in range(0, len(self), stripe):
            for index, column in enumerate(self.columns):
                matrix[start : start + stripe, index] = column[start : start + stripe]
        return matrix

    def commonest(self, attribute: int, count: int) -> list[int]:
        """List up to `count` of a nominal attribute's values, by the number of rows that have them."""
        column, values = self.columns[attribute], self.attributes[attribute].values or ()
        rows = np.bincount(column[~np.isnan(column)].astype(np.intp), minlength=len(values))
        return np.argsort(-rows, kind="stable")[:count].tolist()

    def take(self, rows: np.ndarray) -> "Table":
        """Keep the rows that an array of indices or a mask picks."""
        columns = [column[rows] for column in self.columns]
        return replace(self, columns=columns, labels=self.labels[rows], weights=self.weights[rows])

    def select(self, attributes: Sequence[int]) -> "Table":
        """Keep the attributes at these indices."""
        return replace(
            self,
            attributes=tuple(self.attributes[index] for index in attributes),
            columns=[self.columns[index] for index in attributes],
        )
