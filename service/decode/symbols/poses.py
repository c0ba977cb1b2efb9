"""Groups finders into the codes that they may belong to, and works out how each code lies in the picture."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .finders import Finders, measure
from .layout import FINDER, SIZES
from .pyramid import Pyramid

NEIGHBOURS = 8
SPANS = (8, 230)  # the modules between two finders, as roughly as they are first known
SHORTEST_SPAN = 12
LEAST_MATCH, LEAST_MATCH_IF_CLEAR, CLEAR_FINDER = 0.62, 0.45, 0.88
GOOD_FINDER = 0.83  # chance patterns seldom match better
MOST_RESIZED = 2.6  # from one finder of a code to another
FINDER_CENTRE = 3.5
FINDER_OFFSETS = np.arange(-4, 5)


@dataclass(frozen=True)
class Pose:
    homography: np.ndarray  # (3, 3): takes the top left finder's centre from (0, 0), the others from (1, 0) and (0, 1)
    span: float  # the modules between finders, as measured
    module: float  # the shortest side of a module, in pixels
    sign: int
    known: tuple[int, ...]  # which of the top left, top right and bottom left finders were seen
    match: float = 0  # how well the worst of them fits this pose, up to 1

    @property
    def size(self) -> int:
        return nearest_size(self.span + 7)

    def project(self, us: np.ndarray, vs: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Take module coordinates, in a symbol of `size` modules a side, to the picture."""
        us, vs = (us - FINDER_CENTRE) / (size - 7), (vs - FINDER_CENTRE) / (size - 7)
        xs, ys, ws = (a * us + b * vs + c for a, b, c in self.homography.tolist())
        ws = np.maximum(ws, 0.05)
        return xs / ws, ys / ws

    def corners(self, margin: float = 0) -> np.ndarray:
        edges = np.array([-margin, self.size + margin])
        return np.stack(self.project(edges[[0, 1, 1, 0]], edges[[0, 0, 1, 1]], self.size), 1)


def nearest_size(modules: float) -> int:
    return SIZES[min(max(round((modules - SIZES.start) / SIZES.step), 0), len(SIZES) - 1)]


def finder_centres(size: int) -> np.ndarray:
    return FINDER_CENTRE + np.array([(0, 0), (size - 7, 0), (0, size - 7)])


def _fellows(finders: Finders) -> tuple[np.ndarray, np.ndarray]:
    """Tell which two finders could be of one code, and how many modules apart they are."""
    resized = finders.modules[:, None] / finders.modules
    sides = np.sqrt(finders.sides[:, None] * finders.sides)
    spans = np.linalg.norm((finders.centres[:, None] - finders.centres) / sides, axis=2)
    alike = (np.maximum(resized, resized.T) < MOST_RESIZED) & (finders.signs[:, None] == finders.signs)
    return alike & (spans > SPANS[0]) & (spans < SPANS[1]), spans


def triples(finders: Finders) -> np.ndarray:
    """List (top left, top right, bottom left) by index, the likeliest first."""
    fellows, spans = _fellows(finders)
    # A large code is full of chance patterns, so a good match counts as near.
    remoteness = np.where(fellows, spans * (1.02 - finders.matches) ** 2, np.inf)
    nearest = np.argsort(remoteness, 1)[:, :NEIGHBOURS]
    one, other = np.triu_indices(nearest.shape[1], 1)
    corner, right, below = np.arange(len(finders)).repeat(len(one)), nearest[:, one].ravel(), nearest[:, other].ravel()
    keep = fellows[corner, right] & fellows[corner, below] & fellows[right, below]
    corner, right, below = corner[keep], right[keep], below[keep]
    across, down = (finders.centres[far] - finders.centres[corner] for far in (right, below))
    sine = across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0]
    sine /= np.linalg.norm(across, axis=1) * np.linalg.norm(down, axis=1)
    uneven = np.abs(np.log(spans[corner, right] / spans[corner, below]))
    found = np.stack([corner, np.where(sine > 0, right, below), np.where(sine > 0, below, right)], 1)
    resized = np.log(finders.modules[found]).std(1)
    cost = 0.5 * uneven + (1 - np.abs(sine)) + resized + 4 * (1 - finders.matches[found].mean(1))
    cost += 0.1 * np.log(spans[corner, right])
    keep = (np.abs(sine) > 0.25) & (uneven < 0.95)
    return found[keep][np.argsort(cost[keep])]


def pairs(finders: Finders) -> list[np.ndarray]:
    fellows, spans = _fellows(finders)
    good = finders.matches > GOOD_FINDER
    found = np.argwhere(np.triu(fellows & good & good[:, None]))
    cost = 4 * (1 - finders.matches[found].mean(1)) + np.log(finders.modules[found]).std(1)
    return list(found[np.argsort(cost + 0.1 * np.log(spans[tuple(found.T)]))])


def likely_poses(pyramid: Pyramid, group: Finders) -> Iterator[Pose]:
    """Give the poses that two or three finders bear out."""
    least = LEAST_MATCH_IF_CLEAR if group.matches.min() > CLEAR_FINDER else LEAST_MATCH
    for pose in (_poses_of_three if len(group) == 3 else _poses_of_two)(pyramid, group):
        if (match := _finder_match(pyramid, pose)) > least:
            yield replace(pose, match=match)


def _along(pyramid: Pyramid, finders: Finders, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Measure each finder along its own direction: how far its centre is off, and the length of a module."""
    level = pyramid.level_for(finders.sides.min(), 3)
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    centres, modules = finders.centres, 1 / np.linalg.norm(units / finders.sides, axis=1)
    for fine in (False, True):
        steps = units * modules[:, None]
        shift, scale, _ = measure(pyramid, level, centres, steps, finders.signs, fine)
        centres, modules = centres + steps * shift[:, None], modules * scale
    return centres - finders.centres, modules


def _homography(centres: np.ndarray, tilts: np.ndarray) -> np.ndarray:
    """A tilt is the square root of how much smaller a module is at the far finder than at the top left one."""
    far = centres[1:] * tilts[:, None] - centres[0]
    return np.vstack([np.column_stack([*far, centres[0]]), [*(tilts - 1), 1]])


def _poses_of_three(pyramid: Pyramid, three: Finders) -> Iterator[Pose]:
    across, down = three.centres[1:] - three.centres[0]
    moves, modules = _along(pyramid, three[np.array([0, 1, 2, 0, 1, 2])], np.array([across] * 3 + [down] * 3))
    centres = three.centres + moves[:3] + moves[3:]
    near, far = modules[[0, 3]], modules[[1, 5]]
    spans = np.linalg.norm(centres[1:] - centres[0], axis=1) / np.sqrt(near * far)
    if spans.max() > 1.35 * spans.min() or spans.max() < SHORTEST_SPAN:
        return
    homography = _homography(centres, np.sqrt(near / far))
    yield Pose(homography, float(spans.mean()), float(modules.min()), int(three.signs[0]), (0, 1, 2))


def _poses_of_two(pyramid: Pyramid, two: Finders) -> Iterator[Pose]:
    """Guess the third finder, lost to glare or damage: the two are on one side, or at opposite corners."""
    line = two.centres[1] - two.centres[0]
    square = np.array([-line[1], line[0]])
    ways = np.array([line, square, line + square, line - square]).repeat(2, 0)
    moves, modules = _along(pyramid, two[np.tile([0, 1], 4)], ways)
    ends = two.centres + moves[:2] + moves[2:4]
    along, aside, *diagonals = modules.reshape(4, 2)
    span = float(np.linalg.norm(line) / np.sqrt(along.prod()))
    sign, module = int(two.signs[0]), float(modules.min())
    if span < SHORTEST_SPAN:
        return
    if (along * aside).prod() < np.prod(diagonals):  # a square is narrowest along its sides
        for (corner, far), turn in itertools.product(((0, 1), (1, 0)), (1, -1)):
            third = ends[corner] + turn * square / np.linalg.norm(square) * aside[corner] * span
            tilt = np.sqrt(along[corner] / along[far])
            if (turn == 1) == (corner == 0):
                centres, tilts, known = [ends[corner], ends[far], third], [tilt, 1], (0, 1)
            else:
                centres, tilts, known = [ends[corner], third, ends[far]], [1, tilt], (0, 2)
            yield Pose(_homography(np.array(centres), np.array(tilts)), span, module, sign, known)
    else:
        span = float(np.linalg.norm(line) / np.sqrt(2 * np.prod(diagonals) ** 0.5))
        for turn, (right, below) in ((1, ends), (-1, ends[::-1])):
            centres = np.array([ends.mean(0) + turn * square / 2, right, below])
            yield Pose(_homography(centres, np.ones(2)), span, module, sign, (1, 2))


def _finder_match(pyramid: Pyramid, pose: Pose) -> float:
    """Correlate the finders that were seen with squares that lie as the pose says, and give the worst."""
    size = round(pose.span) + 7
    us, vs = finder_centres(size)[list(pose.known)].T[:, :, None, None]
    xs, ys = pose.project(us + FINDER_OFFSETS, vs + FINDER_OFFSETS[:, None], size)
    shades = pyramid.sample(pyramid.level_for(pose.module, 2), xs, ys).reshape(len(pose.known), -1)
    return float(correlation(shades * -pose.sign, FINDER.ravel()).min())


def is_busy(pyramid: Pyramid, pose: Pose) -> bool:
    """Tell whether nearly all of the code's area has edges in it, unlike the paper between two codes."""
    centres = np.arange(pose.size, dtype=np.float32) + 0.5
    shades = pyramid.sample(pyramid.level_for(pose.module, 2), *pose.project(centres, centres[:, None], pose.size))
    changes = np.abs(np.diff(shades, axis=0))[:, 1:] + np.abs(np.diff(shades, axis=1))[1:]
    side = len(changes) // 4
    sixteenths = np.sort(changes.reshape(4, side, 4, side).mean((1, 3)).ravel())
    return bool(sixteenths[3] > 0.4 * sixteenths[12])


def stands_apart(pyramid: Pyramid, pose: Pose) -> bool:
    """Tell whether it has a quiet margin, unlike a stretch of print or of a pattern."""
    along = np.arange(pose.size, dtype=np.float32) + 0.5
    # Just outside and just inside the two sides that run between finders.
    lines = np.array([-1, 1.5, 2.5, 4.5], np.float32)[:, None] + 0 * along
    level, changes = pyramid.level_for(pose.module, 2), np.zeros(len(lines))
    for us, vs in ((along, lines), (lines, along)):
        changes += np.abs(np.diff(pyramid.sample(level, *pose.project(us, vs, pose.size)))).mean(1)
    return bool(changes[0] < 0.25 * changes[1:].mean())


def correlation(values: np.ndarray, pattern: np.ndarray) -> np.ndarray:
    """Pearson's, along the last axis."""
    values, pattern = values - values.mean(-1, keepdims=True), pattern - pattern.mean()
    return values @ pattern / np.sqrt((values**2).sum(-1) * (pattern @ pattern) + 1e-6)
