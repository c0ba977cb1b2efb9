"""Finds ways in which the classes differ that come from how the lists were gathered."""

from collections.abc import Callable, Iterator

import numpy as np

from ..reading.labelled import LabelledUrls

TELLING_GAP = 0.4
_SAMPLE = 20_000


def _after_scheme(url: str) -> str:
    return url.partition("://")[2] if "://" in url[:8] else url


# Each trait, whether the paper's attributes see it, and its test. The full set is blind to all, or balanced for them.
_TRAITS: list[tuple[str, bool, Callable[[str], bool]]] = [
    ("are written with a scheme", False, lambda url: "://" in url[:8]),
    ("start with https://", False, lambda url: url[:8].lower() == "https://"),
    ("have www.", True, lambda url: _after_scheme(url)[:4].lower() == "www."),
    ("have a path", True, lambda url: bool(_after_scheme(url).partition("/")[2])),
]


def artefact_warnings(labelled: LabelledUrls, *, paper: bool) -> Iterator[str]:
    for trait, seen_by_paper, holds in _TRAITS:
        shares = []
        for rows in np.flatnonzero(labelled.malicious), np.flatnonzero(~labelled.malicious):
            shares.append(np.mean([holds(labelled.urls[row]) for row in rows[:: 1 + len(rows) // _SAMPLE]]))
        if abs(shares[0] - shares[1]) >= TELLING_GAP:
            effect = (
                "The paper's attributes will learn it, and their figures will flatter them."
                if paper and seen_by_paper
                else "qrvet discounts it as far as it can, but the lists may differ in other ways too."
            )
            yield (
                f"Warning: {shares[0]:.0%} of the malicious URLs {trait}, and {shares[1]:.0%} of the benign ones. "
                f"That tells which list a URL came from, not what it is. {effect}"
            )
