"""Fits the text network by stochastic gradient descent, the same way every time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ...features.attributes.outline import Pieces
from ..scorers.network import PART_SCORES, RARITY_STEPS, Network, piece_scales
from ..scorers.ngrams import GRAMS_A_PLACE, PIECES, hash_grams

# The part's score (name, suffix, path) that each piece (subdomain, name, suffix, path) feeds.
_PART_OF_PIECE = (0, 0, 1, 2)
_LINKS_AT_ONCE = 20_000


@dataclass(frozen=True)
class NetworkPlan:
    most_bits: int = 20
    width: int = 8
    hidden: int = 48
    passes: float = 2.0
    fewest_steps: int = 300
    batch: int = 512
    dropout: float = 0.35
    embedding_rate: float = 0.05
    layer_rate: float = 0.003


def gram_matrix(links: Sequence[Pieces], bits: int) -> csr_array:
    """Give (links * PIECES, buckets): how much of each bucket's embedding goes into each piece's sum."""
    buckets, bounds = hash_grams(links, bits)
    amounts = np.repeat(piece_scales(bounds).astype(np.float32), np.diff(bounds) * GRAMS_A_PLACE)
    starts = (bounds * GRAMS_A_PLACE).astype(np.int32)
    return csr_array((amounts, buckets.T.astype(np.int32, order="C").ravel(), starts), (len(bounds) - 1, 1 << bits))


def fit_network(
    links: Sequence[Pieces], counts: np.ndarray, malicious: np.ndarray, weights: np.ndarray, plan: NetworkPlan
) -> Network:
    """A row of weight 0 is never seen."""
    random = np.random.default_rng(0)
    batch = min(plan.batch, len(links))
    steps = max(plan.fewest_steps, int(plan.passes * np.count_nonzero(weights) / batch))
    # Half of a weight sets how often a row is drawn, and half how hard it pulls: heavy rows are then not learned by rote.
    root = np.sqrt(weights)
    drawn = np.searchsorted(np.cumsum(root), (np.arange(steps * batch) + 0.5) * root.sum() / (steps * batch))
    pull = (root / root[drawn].mean()).astype(np.float32)
    descent = _Descent(min(plan.most_bits, (len(links) * 64).bit_length()), counts.shape[1], plan, random)
    for step, rows in enumerate(random.permutation(drawn).reshape(steps, batch)):
        pace = min(1.0, 2 * (1 - step / steps))
        descent.step([links[row] for row in rows.tolist()], counts[rows], malicious[rows], pull[rows], pace)
    benign = [links[row] for row in np.flatnonzero(~malicious & (weights > 0)).tolist()]
    return descent.network(_rarity(benign, descent.bits))


def _rarity(links: Sequence[Pieces], bits: int) -> np.ndarray:
    seen = np.ones(1 << bits)
    for start in range(0, len(links), _LINKS_AT_ONCE):
        seen += np.bincount(hash_grams(links[start : start + _LINKS_AT_ONCE], bits)[0].ravel(), minlength=len(seen))
    return np.clip(np.rint(-RARITY_STEPS * np.log2(seen / (len(links) + 1))), 0, 255).astype(np.uint8)


class _Descent:
    """AdaGrad for the embeddings, since most are seldom seen, and Adam for the layers."""

    def __init__(self, bits: int, counts: int, plan: NetworkPlan, random: np.random.Generator) -> None:
        self.bits, self.plan, self.random = bits, plan, random
        self.text_inputs = PIECES * plan.width
        self.embeddings = np.zeros((1 << bits, plan.width), np.float32)
        self.squared_gradients = np.full(1 << bits, 1e-3, np.float32)
        self.place = np.zeros(1 << bits, np.int32)
        inputs = self.text_inputs + counts + 1  # the last is constant, and carries the biases
        self.hidden = random.normal(0, 0.15, (inputs, plan.hidden)).astype(np.float32)
        self.output = random.normal(0, plan.hidden**-0.5, plan.hidden + 1).astype(np.float32)
        self.parts = np.zeros((inputs, PART_SCORES), np.float32)
        self.part_inputs = np.zeros_like(self.parts)
        self.part_inputs[np.arange(self.text_inputs), np.repeat(_PART_OF_PIECE, plan.width)] = self.part_inputs[-1] = 1
        self.layers = self.hidden, self.output, self.parts
        self.moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in self.layers]
        self.steps = 0

    def step(
        self, links: list[Pieces], counts: np.ndarray, malicious: np.ndarray, pull: np.ndarray, pace: float
    ) -> None:
        grams, used = self._used_grams(links)
        embeddings = self.embeddings.take(used, 0)
        ones = np.ones((len(links), 1))
        inputs = np.hstack([(grams @ embeddings).reshape(len(links), -1), np.log1p(counts), ones], dtype=np.float32)
        units = np.hstack([np.maximum(inputs @ self.hidden, 0), ones], dtype=np.float32)
        errors = (expit(units @ self.output) - malicious) * pull
        unit_errors = np.outer(errors, self.output[:-1]) * (units[:, :-1] > 0)
        # The parts' scores only read the embeddings: the whole score alone shapes them.
        part_errors = (expit(inputs @ self.parts) - malicious[:, None]) * pull[:, None]
        gradients = grams.T @ (unit_errors @ self.hidden[: self.text_inputs].T).reshape(-1, self.plan.width)

        squared = self.squared_gradients.take(used) + np.einsum("ij,ij->i", gradients, gradients) / self.plan.width
        self.squared_gradients[used] = squared
        embeddings -= gradients * (self.plan.embedding_rate * pace / np.sqrt(squared))[:, None]
        whole_row = f"V{embeddings[0].nbytes}"  # NumPy scatters single items far faster than rows
        self.embeddings.view(whole_row).put(used, embeddings.view(whole_row))
        self._move_layers([inputs.T @ unit_errors, errors @ units, inputs.T @ part_errors * self.part_inputs], pace)

    def _used_grams(self, links: list[Pieces]) -> tuple[csr_array, np.ndarray]:
        """Drop some n-grams at random, and keep a column only for each bucket that the batch uses."""
        grams = gram_matrix(links, self.bits)
        kept = (self.random.random(grams.nnz, np.float32) > self.plan.dropout) / np.float32(1 - self.plan.dropout)
        in_use = np.zeros(len(self.place), bool)
        in_use[grams.indices] = True
        used = np.flatnonzero(in_use)
        self.place[used] = np.arange(len(used))
        shape = len(links) * PIECES, len(used)
        return csr_array((grams.data * kept, self.place.take(grams.indices), grams.indptr), shape), used

    def _move_layers(self, gradients: list[np.ndarray], pace: float) -> None:
        self.steps += 1
        for layer, gradient, (mean, square) in zip(self.layers, gradients, self.moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += max(0.002, 1 / self.steps) * (gradient**2 - square)
            layer -= self.plan.layer_rate * pace * mean / (np.sqrt(square) + 1e-6)

    def network(self, benign_rarity: np.ndarray) -> Network:
        unit = max(float(np.abs(self.embeddings).max()), 1e-6) / 127
        constant = np.zeros((len(self.hidden), 1))
        constant[-1] = 1
        layer = np.hstack([self.parts, self.hidden, constant])
        return Network(
            embeddings=np.rint(self.embeddings / unit).astype(np.int8),
            text_weights=layer[: self.text_inputs] * unit,
            count_weights=layer[self.text_inputs : -1],
            biases=layer[-1],
            output_weights=self.output.astype(np.float64),
            benign_rarity=benign_rarity,
            corrections=np.zeros(0, np.float32),
        )
