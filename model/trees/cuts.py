"""Finds the best threshold of every numeric attribute at every node of a frontier.

A *run* is one attribute's sorted values at one node. It is divided into short *blocks*, whose class weights bound the
gain of any cut inside them. Only the few blocks that could hold the winner are looked at row by row, so the result is
that of trying every cut, at a small part of the cost.
"""

from dataclasses import dataclass

import numpy as np

from .frontier import CELLS_AT_ONCE, Frontier
from .information import information
from .ranges import owners, ranges, starts_of
from .tolerance import EPSILON, at_least, scan_runs

MIN_GAP = 1e-5  # closer values count as one
MAX_MIN_SIDE = 25
ROUNDING_BITS = 1e-4  # the most that dropping a weight below the tolerance can move a score, for each class


@dataclass(frozen=True, eq=False)
class Cuts:
    """(numeric attributes, nodes) matrices. The others mean nothing where `gain` is 0: there is no usable cut."""

    gain: np.ndarray
    threshold: np.ndarray
    below: np.ndarray  # the weight of the first branch
    known: np.ndarray  # the weight of both


def best_cuts(frontier: Frontier, min_leaf: float, corrected: bool) -> Cuts:
    """`corrected` applies C4.5's two guards against chance cuts: larger sides, and a charge for the number of cuts."""
    blocks = _Blocks(frontier)
    found = np.zeros((4, len(frontier.numeric), len(frontier)))
    for stripe in frontier.stripes(cost=1 + frontier.class_weights.shape[1] // blocks.length):
        found[:, stripe] = _Runs(frontier, stripe, blocks, min_leaf, corrected).search().reshape(4, -1, len(frontier))
    return Cuts(*found)


class _Blocks:
    """The division into blocks, which is the same for every attribute."""

    def __init__(self, frontier: Frontier) -> None:
        sizes = frontier.sizes
        typical = np.exp(np.average(np.log(sizes), weights=sizes))
        self.length = int(np.clip(2 * typical ** (1 / 3), 6, 64))
        self.counts = -(-sizes // self.length)
        self.starts = np.repeat(starts_of(sizes), self.counts) + self.length * ranges(0 * sizes, self.counts)
        self.sizes = np.diff(self.starts, append=sizes.sum())
        self.first_bin = owners(self.sizes) * (frontier.class_weights.shape[1] + 1)


class _Runs:
    """The runs of a few attributes, end to end. Arrays with classes have them on the first axis."""

    def __init__(self, frontier: Frontier, stripe: slice, blocks: _Blocks, min_leaf: float, corrected: bool) -> None:
        height, width = frontier.labels[stripe].shape
        self.corrected, self.length = corrected, blocks.length
        self.classes = frontier.class_weights.shape[1]
        self.labels, self.values = frontier.labels[stripe].reshape(-1), frontier.values[stripe].reshape(-1)
        weights = frontier.part_weights
        self.weights = None if weights is None else weights.take(frontier.order[stripe].reshape(-1))
        self.node_weight = np.tile(frontier.weight, height)

        tops = np.arange(height)[:, None]
        run_starts = (tops * width + starts_of(frontier.sizes)).reshape(-1)
        self.gaps = np.empty(len(self.values), bool)  # whether a cut can follow each value
        np.less(self.values[:-1] + MIN_GAP, self.values[1:], out=self.gaps[:-1])
        self.gaps[run_starts - 1] = False

        bin_count = len(blocks.starts) * (self.classes + 1)
        bins = blocks.first_bin + frontier.labels[stripe]
        bins[1:] += tops[1:] * bin_count
        inside = np.bincount(bins.reshape(-1), self.weights, height * bin_count).reshape(-1, self.classes + 1)
        inside = np.ascontiguousarray(inside[:, :-1].T, dtype=np.float64)
        block_counts = np.tile(blocks.counts, height)
        self.known = np.add.reduceat(inside, starts_of(block_counts), axis=1)
        self.known_weight, self.information = self.known.sum(axis=0), information(self.known)

        self.min_side = np.full(len(run_starts), float(min_leaf))
        if corrected:
            tenth = 0.1 * self.known_weight / self.classes
            capped = np.where(tenth - MAX_MIN_SIDE > EPSILON, MAX_MIN_SIDE, tenth)
            self.min_side = np.where(at_least(min_leaf, tenth), min_leaf, capped)
            known_rows = np.tile(frontier.sizes, height)
            if frontier.parts.sample.has_missing[frontier.numeric[stripe]].any():
                known_rows = np.add.reduceat(self.labels < self.classes, run_starts, dtype=np.int32)
            self.min_side[2 * self.min_side - known_rows > EPSILON] = np.inf

        # From here on, only the blocks that may hold a cut.
        starts = (tops * width + blocks.starts).reshape(-1)
        gap_counts = np.add.reduceat(self.gaps.view(np.uint8), starts, dtype=np.uint8)
        live = np.flatnonzero(gap_counts.astype(bool) & np.repeat(self.known_weight + 1 > self.min_side, block_counts))
        self.run, self.gap_counts = owners(block_counts).take(live), gap_counts.take(live)
        self.starts, self.sizes = starts.take(live), np.tile(blocks.sizes, height).take(live)
        self.before = _sums_before(inside, self.known, block_counts).take(live, axis=1)
        self.inside = inside.take(live, axis=1)

    def search(self) -> np.ndarray:
        """Give the rows of a `Cuts`, with a column for each run."""
        found = np.zeros((4, len(self.min_side)))
        found[3] = self.known_weight
        promising, whole, possible = self._screen()
        tried = np.flatnonzero(promising | (possible & ~whole))
        block, position, gain, below = self._try_cuts(tried)
        counts = np.bincount(self.run, self.gap_counts * whole, len(self.min_side))
        counts = counts + np.bincount(self.run[block[~whole[block]]], minlength=len(counts))
        charge = np.log2(np.maximum(counts, 1)) / self.node_weight * self.corrected

        close = self._record_winners(found, charge, block, position, gain, below)
        if close.any():  # a chain of near-ties, which cuts that were passed over may have decided
            self._record_winners(found, charge, *self._try_cuts(np.flatnonzero(possible & close[self.run])))
        return found

    def _screen(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Mark the blocks that may hold a winner, those where all cuts leave enough on both sides, and where any do."""
        before, inside, run = self.before, self.inside, self.run
        through = before + inside
        after = np.maximum(self.known.take(run, axis=1) - through, 0)
        before_weight, inside_weight, after_weight = before.sum(axis=0), inside.sum(axis=0), after.sum(axis=0)
        least = self.min_side.take(run) - EPSILON
        reaches, leaves = before_weight + inside_weight > least, after_weight > least
        whole = (before_weight > least) & leaves
        possible = reaches & (after_weight + inside_weight > least)

        # A winner saves as many bits as the best cut at a block's end, and more than it is charged.
        unexplained = self.information.take(run) - information(after)
        at_end = (unexplained - information(through)) * (
            reaches & leaves & self.gaps.take(self.starts + self.sizes - 1)
        )
        needed = np.log2(np.maximum(np.bincount(run, self.gap_counts * whole, len(self.min_side)), 1)) * self.corrected
        np.maximum.at(needed, run, at_end)
        needed -= 3 * EPSILON * self.node_weight + ROUNDING_BITS * (self.classes + 1)

        # Each row of the block joins one side, and costs at least what the last of its class would on the cheaper one.
        padded = inside + EPSILON
        odds = np.minimum((before_weight + padded) / (before + padded), (after_weight + padded) / (after + padded))
        most = unexplained - information(before) - (inside * np.log2(odds)).sum(axis=0)
        return possible & (most >= needed.take(run)), whole, possible

    def _try_cuts(self, blocks: np.ndarray) -> list[np.ndarray]:
        """Give every cut in these blocks: its block, the position before it, its gain, and the weight below it."""
        step = max(1, CELLS_AT_ONCE // (2 * self.length * self.classes))
        pieces = [self._try_few(blocks[start : start + step]) for start in range(0, max(len(blocks), 1), step)]
        return [np.concatenate(arrays) for arrays in zip(*pieces, strict=True)]

    def _try_few(self, blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        sizes = self.sizes.take(blocks)
        positions = ranges(self.starts.take(blocks), sizes)
        own = (self.labels.take(positions) == np.arange(self.classes)[:, None]).astype(np.float64)
        if self.weights is not None:
            own *= self.weights.take(positions)
        below = own + _sums_before(own, self.inside.take(blocks, axis=1), sizes, self.before.take(blocks, axis=1))

        block = np.repeat(blocks, sizes)
        run = self.run.take(block)
        weight, least = below.sum(axis=0), self.min_side.take(run) - EPSILON
        cuts = np.flatnonzero(
            self.gaps.take(positions) & (np.minimum(weight, self.known_weight.take(run) - weight) > least)
        )
        below, run = below.take(cuts, axis=1), run.take(cuts)
        saved = self.information.take(run) - information(below) - information(self.known.take(run, axis=1) - below)
        return block.take(cuts), positions.take(cuts), saved / self.node_weight.take(run), weight.take(cuts)

    def _record_winners(self, found: np.ndarray, charge: np.ndarray, *cuts: np.ndarray) -> np.ndarray:
        """Write each run's best cut to `found`, and mark the runs where a usable one won narrowly."""
        block, position, gain, below = cuts
        close = np.zeros(len(charge), bool)
        if not len(block):
            return close
        run = self.run.take(block)
        starts = np.flatnonzero(np.diff(run, prepend=-1))
        runs = run[starts]
        winners, close[runs] = scan_runs(gain, starts)
        net = (gain[winners] - charge[runs]) * (winners >= 0)
        close[runs] &= np.maximum.reduceat(gain, starts) >= charge[runs]
        low, high = self.values[position[winners]], self.values[position[winners] + 1]
        with np.errstate(over="ignore", invalid="ignore"):
            middle = (low + high) / 2
        threshold = np.where((low <= middle) & (middle < high), middle, low)
        found[:3, runs] = net * (net >= EPSILON), threshold, below[winners] * (winners >= 0)
        return close


def _sums_before(items: np.ndarray, totals: np.ndarray, sizes: np.ndarray, base: np.ndarray | float = 0) -> np.ndarray:
    """Add up, from `base`, the items before each within its run, along the second axis."""
    starts = starts_of(sizes)
    steps = np.zeros_like(items)
    steps[:, 1:] = items[:, :-1]
    # Going back to zero at each run keeps the sums small, and so as exact as they would be alone.
    steps[:, starts[1:]] -= totals[:, :-1]
    sums = np.cumsum(steps, axis=1, out=steps)
    sums += np.repeat(base - sums.take(starts, axis=1), sizes, axis=1)
    return sums
