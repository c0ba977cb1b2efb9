"""What has been read in a picture so far, and what has been seen there."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from .symbol import Symbol, encloses


@dataclass
class Found:
    symbols: list[Symbol] = field(default_factory=list)
    seen: list[np.ndarray] = field(default_factory=list)  # the corners of what is plainly a code, read or not

    def add(self, symbols: Iterable[Symbol], scale: float | np.ndarray = 1, offset: float | np.ndarray = 0) -> bool:
        """Keep those that are new, and tell whether any was."""
        before = len(self.symbols)
        for symbol in (symbol.moved(scale, offset) for symbol in symbols):
            if not any(map(symbol.is_same, self.symbols)):
                self.symbols.append(symbol)
        return len(self.symbols) > before

    def covers(self, corners: np.ndarray) -> bool:
        """Tell whether a symbol of about that size was read there."""
        centre, side = corners.mean(0), np.ptp(corners, axis=0).max()
        there = (symbol.corners for symbol in self.symbols if encloses(symbol.corners, centre))
        return any(0.5 * side < np.ptp(read, axis=0).max() < 2 * side for read in there)

    @property
    def unread(self) -> bool:
        return not all(map(self.covers, self.seen))
