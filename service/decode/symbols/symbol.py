"""A QR symbol that was read, and its place in a picture."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np


class Part(NamedTuple):
    """A structured-append header (ISO/IEC 18004, section 8)."""

    position: int
    total: int
    parity: int


@dataclass(frozen=True, eq=False)
class Symbol:
    content: bytes
    corners: np.ndarray  # (4, 2): x and y, from the symbol's own top left, round by its top right
    declared_text: str | None = None  # where the symbol itself names its encoding
    part: Part | None = None
    modules: int = 21  # along its width

    def moved(self, scale: float | np.ndarray, offset: tuple[float, float] | np.ndarray = (0, 0)) -> "Symbol":
        return replace(self, corners=self.corners * scale + offset)

    @property
    def module_size(self) -> float:
        return float(np.hypot(*(self.corners[1] - self.corners[0]))) / self.modules

    def is_same(self, other: "Symbol") -> bool:
        return (self.content, self.part) == (other.content, other.part) and bool(
            encloses(self.corners, other.corners.mean(0)) or encloses(other.corners, self.corners.mean(0))
        )


def encloses(corners: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Tell which of `points` (..., 2) lie in a convex quadrilateral."""
    edges = corners[[1, 2, 3, 0]] - corners
    offsets = points[..., None, :] - corners
    sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    return (sides >= 0).all(-1) | (sides <= 0).all(-1)
