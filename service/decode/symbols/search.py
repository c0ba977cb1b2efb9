"""Finds every symbol in a picture: cheaply first, and then harder where something is left unexplained.

1. zxing-cpp reads the picture at every scale.
2. Finder patterns are sought. If each belongs to a symbol that was read, that is all.
3. The other finders are grouped, and each group's grid is followed and sampled.
4. What is still unread is retouched in several ways, for zxing-cpp and zbar.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from ..formats.content import Picture
from . import retouching, zxing
from .finders import Finders, find_finders
from .grid import is_busy, read_posed
from .poses import Pose, finder_match, pairs, pose_of_three, poses_of_two, triples
from .pyramid import Pyramid
from .symbol import Symbol, encloses

SHORTEST_SIDE = 7  # the flattest rMQR symbol
TINY_PIXELS = 160_000  # a picture under this may have one pixel a module, and is enlarged
FINDER_PIXELS, CLOSE_FINDER_PIXELS = 1_300_000, 5_000_000  # the largest level searched: always, and if none is read
RETOUCH_PIXELS, ZBAR_PIXELS = 1_000_000, 350_000
GOOD_FINDER, PLAIN_FINDER = 0.72, 0.8
LEAST_POSE_MATCH, PLAIN_POSE_MATCH = 0.4, 0.65
PLAIN_TIMING = 0.85
MOST_MISSES = 8  # groups that are tried in vain, in a row
MOST_GROUPS = 40


@dataclass
class Found:
    symbols: list[Symbol] = field(default_factory=list)
    seen: list[np.ndarray] = field(default_factory=list)  # the corners of what is plainly a code, read or not

    def add(self, symbols: Iterable[Symbol], scale: float | np.ndarray = 1, offset: tuple[float, ...] = (0, 0)) -> bool:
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


def search(picture: Picture) -> Found:
    """Corners are in the pixels of `picture.grey`, and symbols in reading order."""
    found = Found()
    if min(picture.grey.size) < SHORTEST_SIDE:
        return found

    def look(view: Image.Image) -> bool:
        scale = np.divide(picture.grey.size, view.size)
        in_view = _Search(view, Found([symbol.moved(1 / scale) for symbol in found.symbols]))
        has_leads = in_view.run()
        found.add(in_view.found.symbols, scale)
        found.seen += [corners * scale for corners in in_view.found.seen]
        return has_leads

    if look(picture.grey) and picture.finer:
        look(picture.finer())
    for view in picture.other_views:
        look(view())
    found.symbols.sort(key=lambda symbol: symbol.corners.min(0).tolist()[::-1])
    return found


class _Search:
    def __init__(self, grey: Image.Image, found: Found) -> None:
        self.pyramid = Pyramid(grey)
        self.found = found

    def run(self) -> bool:
        """Tell whether anything like a code is left unread."""
        pyramid, found = self.pyramid, self.found
        for level, grey in enumerate(pyramid.levels):
            found.add(zxing.read_picture(grey), 2**level)
        if pyramid.levels[0].size < TINY_PIXELS:
            self._read_enlarged()
        largest = pyramid.level_within(FINDER_PIXELS if found.symbols else CLOSE_FINDER_PIXELS)
        finders = find_finders(pyramid, range(largest, len(pyramid.levels)), found.symbols)
        unread = self._read_groups(finders)
        for pose in unread:
            if not found.covers(pose.corners()):
                self._read_close_up(pose.corners(margin=6), pose.module, pose.sign)
        if not found.symbols or (finders.outside(found.symbols).matches > PLAIN_FINDER).any():
            self._read_retouched()
        return bool((finders.outside(found.symbols).matches > GOOD_FINDER).any())

    def _read_enlarged(self) -> None:
        image = self.pyramid.images[0]
        for scale, resampling in ((2, Image.Resampling.NEAREST), (3, Image.Resampling.BICUBIC)):
            if not self.found.symbols:
                enlarged = image.resize((image.width * scale, image.height * scale), resampling)
                self.found.add(zxing.read_picture(np.asarray(enlarged)), 1 / scale)

    def _read_groups(self, finders: Finders) -> list[Pose]:
        """Read the grid of each likely group of finders, and give the poses that stay unread."""
        unread: list[Pose] = []
        for pose, match in self._poses(finders):
            symbol, timing = read_posed(self.pyramid, pose)
            if symbol:
                self.found.add([symbol])
                continue
            if timing > PLAIN_TIMING or (len(pose.known) == 3 and match > PLAIN_POSE_MATCH):
                self.found.seen.append(pose.corners())
            unread.append(pose)
            if len(unread) >= MOST_MISSES + len(self.found.symbols) // 4:
                break
        return [pose for pose in unread if len(pose.known) == 3][:2]

    def _poses(self, finders: Finders) -> Iterator[tuple[Pose, float]]:
        """Give poses worth reading, passing over the finders of the symbols that are read meanwhile."""
        good = finders[finders.matches > GOOD_FINDER]
        for among, groups in ((finders, triples), (good, pairs)):
            among, tried, read = among.outside(self.found.symbols), 0, len(self.found.symbols)
            free = np.ones(len(among), bool)
            for group in groups(among) if len(among) > 1 else ():
                if len(self.found.symbols) > read:
                    free &= among.are_outside(self.found.symbols[read:])
                    tried, read = 0, len(self.found.symbols)
                if not free[group].all():
                    continue
                if (tried := tried + 1) > (MOST_GROUPS if len(group) == 3 else 4):
                    break
                chosen = among[group]
                for pose in (
                    [pose_of_three(self.pyramid, chosen)] if len(group) == 3 else poses_of_two(self.pyramid, chosen)
                ):
                    if (
                        len(self.found.symbols) == read
                        and pose
                        and (match := finder_match(self.pyramid, pose)) > LEAST_POSE_MATCH
                        and is_busy(self.pyramid, pose)
                    ):
                        yield pose, match

    def _read_close_up(self, corners: np.ndarray, module: float, sign: int) -> None:
        level = self.pyramid.level_for(module, 5)
        image, shrink = self.pyramid.images[level], 2**level
        low, high = (np.clip(edge / shrink, 0, image.size) for edge in (corners.min(0), corners.max(0)))
        if (high - low).min() < SHORTEST_SIDE:
            return
        for pixels_per_module in (3, 5):
            size = np.clip((high - low) * shrink * pixels_per_module / module, SHORTEST_SIDE, 1000).astype(int)
            crop = image.resize(size.tolist(), Image.Resampling.BICUBIC, (*low, *high))
            place = (high - low) * shrink / size, tuple(low * shrink)
            if any(self.found.add(symbols, *place) for symbols in retouching.read_retouched(crop, retouching.THOROUGH)):
                return
            if self.found.add(retouching.read_with_zbar(crop, inverted=sign < 0), *place):
                return

    def _read_retouched(self) -> None:
        for level in range(self.pyramid.level_within(RETOUCH_PIXELS), len(self.pyramid.levels)):
            for symbols in retouching.read_retouched(self.pyramid.images[level], retouching.QUICK):
                self.found.add(symbols, 2**level)
        level = self.pyramid.level_within(ZBAR_PIXELS)
        self.found.add(retouching.read_with_zbar(self.pyramid.images[level]), 2**level)
