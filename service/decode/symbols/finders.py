"""Finds finder patterns, the three squares of a code, to know where it is worth working harder.

Any line through a finder's centre crosses stripes in the ratio 1:1:3:1:1. Rows are searched for that by their run
lengths, and each hit is then matched in grey, in four directions, which bears blur and shadow.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from .pyramid import Pyramid, as_array
from .symbol import Symbol, encloses

BLOCK_LEVELS = 3
BLOCK = 2**BLOCK_LEVELS  # the threshold is the mean of 3 by 3 blocks of this many pixels a side
NOISE = 3  # grey levels
# A finder's width on one level, in pixels. A wider one is found on the next level, and a narrower on the one before.
NARROWEST, WIDEST = (8, 14), 64  # the narrowest: on the first level, and on the others
MOST_CANDIDATES, MOST_FINDERS = 4000, 400
LEAST_MATCH, LEAST_MEAN_MATCH = 0.55, 0.72
PROFILE = np.arange(-7, 7.01, 0.25, dtype=np.float32)  # where a line is sampled, in modules from the centre
COLUMN_REACH = 18
COLUMN = np.arange(-COLUMN_REACH, COLUMN_REACH + 1, dtype=np.float32) / 2
DIRECTIONS = np.array([(0, 1), (1, 0), (0.707, 0.707), (0.707, -0.707)], np.float32)


@dataclass(frozen=True)
class Finders:
    centres: np.ndarray  # (n, 2)
    sides: np.ndarray  # (n, 2): the length of a module along a row, and along a column
    signs: np.ndarray  # (n,): 1 for dark on light, -1 for light on dark
    matches: np.ndarray  # (n,): the mean correlation with the pattern

    @property
    def modules(self) -> np.ndarray:
        return np.sqrt(self.sides[:, 0] * self.sides[:, 1])

    def __len__(self) -> int:
        return len(self.signs)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Finders":
        return Finders(self.centres[chosen], self.sides[chosen], self.signs[chosen], self.matches[chosen])

    def outside(self, symbols: list[Symbol]) -> "Finders":
        return self[self.are_outside(symbols)]

    def are_outside(self, symbols: list[Symbol]) -> np.ndarray:
        """Tell which belong to none of the symbols. A much finer one may be of another code inside it."""
        corners = np.array([symbol.corners for symbol in symbols], np.float32).reshape(-1, 4, 2)
        xs, ys, low, high = *self.centres.T[:, :, None], corners.min(1), corners.max(1)
        finder, symbol = np.nonzero((xs > low[:, 0]) & (xs < high[:, 0]) & (ys > low[:, 1]) & (ys < high[:, 1]))
        its_size = self.modules[finder] > 0.55 * np.array([each.module_size for each in symbols])[symbol]
        free = np.ones(len(self), bool)
        free[finder[its_size & encloses(corners[symbol], self.centres[finder])]] = False
        return free


def find_finders(pyramid: Pyramid, levels: range, read: list[Symbol]) -> Finders:
    """Give the finders that are not part of a symbol already read, the best match first."""
    found = [
        _confirmed(pyramid, level, _candidates(pyramid, level, NARROWEST[level != levels[0]]).outside(read))
        for level in levels
    ]
    merged = Finders(*(np.concatenate(field) for field in zip(*(vars(each).values() for each in found), strict=True)))
    return _distinct(merged[np.argsort(-merged.matches)][:MOST_FINDERS])


def _dark_pixels(pyramid: Pyramid, level: int) -> np.ndarray:
    image, grey = pyramid.images[level], pyramid.levels[level]
    coarser = pyramid.levels[level + BLOCK_LEVELS : level + BLOCK_LEVELS + 1] or [as_array(image.reduce(BLOCK))]
    blocks = np.pad(coarser[0].astype(np.int16), 1, mode="edge")
    blocks = blocks[:-2] + blocks[1:-1] + blocks[2:]
    means = (blocks[:, :-2] + blocks[:, 1:-1] + blocks[:, 2:]) // 9
    thresholds = Image.fromarray(np.maximum(means - NOISE, 0).astype(np.uint8))
    spread = as_array(thresholds.resize((thresholds.width * BLOCK, thresholds.height), Image.Resampling.BILINEAR))
    return grey < spread[:, : image.width].repeat(BLOCK, 0)[: image.height]


def _candidates(pyramid: Pyramid, level: int, narrowest: int) -> Finders:
    dark = _dark_pixels(pyramid, level)
    height, width = dark.shape
    rows = dark[::2].ravel()
    edges = np.flatnonzero(rows[1:] != rows[:-1]).astype(np.int32) + 1
    runs = np.diff(edges)
    # From edge to like edge, so that ink spread and glare cancel: 2, 4, 4 and 2 modules.
    pairs = runs[:-1] + runs[1:]
    at = np.flatnonzero((pairs[1:-2] > pairs[:-3]) & (pairs[2:-1] > pairs[3:]))
    module = (pairs[at] + pairs[at + 1] + pairs[at + 2] + pairs[at + 3]) / np.float32(12)
    fits = (module >= narrowest / 7) & ((module <= WIDEST / 7) | (level == len(pyramid.levels) - 1))
    for offset, modules in enumerate((2, 4, 4, 2)):
        fits &= np.abs(pairs[at + offset] - modules * module) <= 0.5 * module + 0.5
    at, module = at[fits], module[fits]
    row, x = np.divmod((edges[at + 2] + edges[at + 3]) // 2, width)
    # The column must cross two edges or more each way, and soon.
    steps = np.rint(COLUMN * module[:, None]).astype(np.int32)
    column = dark.ravel().take(np.clip(2 * row[:, None] + steps, 0, height - 1) * width + x[:, None])
    changes = column[:, 1:] != column[:, :-1]
    above, below = changes[:, COLUMN_REACH - 1 :: -1], changes[:, COLUMN_REACH:]
    up, down = above.argmax(1), below.argmax(1)
    fits = (above.sum(1) >= 2) & (below.sum(1) >= 2) & (up + down >= 1) & (up + down <= 18)
    tall = np.clip((up + down + 1) / 6, 0.4, 3)
    centres = np.stack([x + 0.25, 2 * row + 0.5 + (down - up) * module / 4], 1)[fits]
    signs = np.where(column[fits, COLUMN_REACH], 1, -1)
    # A finder is hit on several rows.
    _, once = np.unique((centres // 3) @ (1, width), return_index=True)
    sides = np.stack([module, module * tall], 1)[fits]
    return Finders(centres * 2**level, sides * 2**level, signs, np.zeros(len(signs)))[once]


def _confirmed(pyramid: Pyramid, level: int, candidates: Finders) -> Finders:
    found = candidates[:: len(candidates) // MOST_CANDIDATES + 1]
    for direction in DIRECTIONS:
        if not len(found):
            break
        steps = direction * found.sides
        shift, scale, match = measure(pyramid, level, found.centres, steps, found.signs)
        centres = found.centres + steps * shift[:, None] * (0 in direction)
        sides = found.sides * scale[:, None] ** direction if 0 in direction else found.sides
        found = Finders(centres, sides, found.signs, found.matches + match / len(DIRECTIONS))[match > LEAST_MATCH]
    return found[found.matches > LEAST_MEAN_MATCH]


def _distinct(finders: Finders) -> Finders:
    apart = np.abs(finders.centres[:, None] - finders.centres).max(2)
    alike = finders.modules[:, None] < 2.5 * finders.modules
    return finders[~np.triu((apart < 2.5 * finders.modules[:, None]) & alike, 1).any(0)]


@cache
def _templates(fine: bool) -> tuple[np.ndarray, ...]:
    """The stripes at a range of shifts and scales: each centred, of unit length, and with the window it spans."""
    shifts = np.linspace(-0.4, 0.4, 17) if fine else np.linspace(-1, 1, 9)
    scales = np.geomspace(0.88, 1.14, 27) if fine else np.geomspace(0.47, 2.1, 19)
    shifts, scales = (grid.ravel() for grid in np.meshgrid(shifts, scales))
    distance = np.abs(PROFILE[:, None] - shifts) / scales
    shade = np.interp(distance, (1.2, 1.8, 2.2, 2.8, 3.2, 3.8), (0, 1, 1, 0, 0, 1))
    window = np.interp(distance, (3.9, 4.3), (1, 0))
    shade -= (shade * window).sum(0) / window.sum(0)
    shade *= window / np.sqrt((shade**2 * window).sum(0))
    return shifts, scales, shade.astype(np.float32), window.astype(np.float32)


def measure(
    pyramid: Pyramid, level: int, centres: np.ndarray, steps: np.ndarray, signs: np.ndarray, fine: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Match the stripes along lines. Give each line's best shift and module size, both in steps, and its match."""
    shifts, scales, shades, windows = _templates(fine)
    xs, ys = (centres[:, axis, None] + steps[:, axis, None] * PROFILE for axis in (0, 1))
    lines = pyramid.sample(level, xs, ys)
    lines -= lines.mean(1, keepdims=True)
    spread = lines**2 @ windows - (lines @ windows) ** 2 / windows.sum(0)
    matches = lines @ shades * signs[:, None].astype(np.float32) / np.sqrt(np.maximum(spread, 0) + 4 * NOISE**2)
    best = matches.argmax(1)
    return shifts[best], scales[best], matches[np.arange(len(best)), best]
