"""Reads a code whose pose is known: samples its modules, mends its fixed patterns, and has zxing-cpp decode that."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from . import zxing
from .lattice import Lattice, smooth
from .layout import fixed_patterns
from .poses import Pose, correlation, nearest_size
from .pyramid import Pyramid
from .symbol import Symbol

# The degree of the surface and the reach of the detail, from stiff to supple. Each starts from the one before.
FITS = ((2, 6.0), (4, 3.0), (4, 1.8))
# How far to look for the local grey, how much to undo blur, and how far to lean to dark.
THRESHOLDS = ((3.0, 0.0, 0.0), (3.0, 0.7, 0.0), (1.5, 0.3, 0.0), (3.0, 0.3, 0.3), (3.0, 0.3, -0.3), (8.0, 0.0, 0.0))


class Attempt(NamedTuple):
    symbol: Symbol | None
    timing: float  # how well the stripes between the finders were seen, up to 1


def read_posed(pyramid: Pyramid, pose: Pose) -> Attempt:
    timing = 0.0
    for lattice in _lattices(pyramid, pose):
        darkness = lattice.darkness(pyramid)
        fixed = fixed_patterns(lattice.size)
        for dark in _thresholded(darkness):
            if symbol := zxing.read_grid(np.where(fixed, fixed > 0, dark)):
                return Attempt(replace(symbol, corners=lattice.corners()), 1)
        timing = max(timing, _timing(darkness))
    return Attempt(None, timing)


def _lattices(pyramid: Pyramid, pose: Pose) -> Iterator[Lattice]:
    yield (lattice := Lattice.flat(pose, pose.size))
    for degree, reach in FITS:
        yield (lattice := lattice.followed(pyramid, degree, reach))
    # A code that is too blurred to follow is taken as flat, in each size that it may have.
    for size in {nearest_size(pose.span + 7 + error) for error in (-3, 3)} - {pose.size}:
        yield Lattice.flat(pose, size)


def _thresholded(darkness: np.ndarray) -> Iterator[np.ndarray]:
    detail = darkness - smooth(darkness, 0.8)
    for reach, sharpening, lean in THRESHOLDS:
        contrast = darkness - smooth(darkness, reach) + 2 * sharpening * detail
        yield contrast > (-lean * smooth(np.abs(contrast), reach) if lean else 0)


def _timing(darkness: np.ndarray) -> float:
    """The better of the two timing patterns, each a line of alternate modules."""
    stripes = np.diff(fixed_patterns(len(darkness))[6, 6:-6].astype(np.float32))
    return float(correlation(np.diff([darkness[6, 6:-6], darkness[6:-6, 6]]), stripes).max())


def is_busy(pyramid: Pyramid, pose: Pose) -> bool:
    """Tell cheaply whether there is anything like data between the finders, in every quarter but one."""
    darkness = Lattice.flat(pose, pose.size).darkness(pyramid)
    changes = np.abs(np.diff(darkness, axis=0))[:, 1:] + np.abs(np.diff(darkness, axis=1))[1:]
    half = len(changes) // 2
    quarters = np.sort(changes.reshape(2, half, 2, half).mean((1, 3)).ravel())
    return bool(quarters[1] > 0.4 * quarters[3])
