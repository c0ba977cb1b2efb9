"""Makes up benign names from the benign rows, for the text scorer alone.

Lists of scams are far longer than lists of small businesses, so without these a run of everyday words that the scorer
has not met as a benign name looks like a scam.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...features.address import Address, parse_address
from ...features.suffixes import Suffixes
from .examples import Examples

# Each kind's weight in all, as a share of the benign rows that it can be made from.
FROM_PATHS, UNDER_COM, UNDER_FELLOW_SUFFIX = 0.3, 0.25, 0.5
_WORD = re.compile(r"(?<![a-z0-9%])[a-z]{2,12}(?![a-z0-9])")


@dataclass(frozen=True, eq=False)
class Variations:
    addresses: list[Address]
    parents: np.ndarray  # the example that each was made from, whose fold it shares
    weights: np.ndarray


def vary(examples: Examples, weights: np.ndarray, suffixes: Suffixes) -> Variations:
    made = [
        (address, parent, share * weights[parent])
        for host, parent, share in _made_up_hosts(examples)
        if (address := parse_address("http://" + host, suffixes))
    ]
    addresses, parents, shares = zip(*made, strict=True) if made else ((), (), ())
    return Variations(list(addresses), np.array(parents, np.intp), np.array(shares))


def _made_up_hosts(examples: Examples) -> Iterator[tuple[str, int, float]]:
    random = np.random.default_rng(0)
    benign = np.flatnonzero(~examples.malicious)
    for row in benign.tolist():
        words = _WORD.findall(examples.addresses[row].path.lower().rsplit(".", 1)[0])[1:]
        if len(words) >= 3:
            count = random.integers(2, 4)
            start = random.integers(len(words) - count + 1)
            joint = "-" if random.random() < 0.15 else ""
            yield joint.join(words[start : start + count]) + ".com", row, FROM_PATHS

    sites = benign[np.unique(examples.domain[benign], return_index=True)[1]]
    for source in np.unique(examples.source[sites]):
        rows = [row for row in sites[examples.source[sites] == source].tolist() if examples.addresses[row].name]
        for row, fellow in zip(rows, random.permutation(rows).tolist(), strict=True):
            address, other = examples.addresses[row], examples.addresses[fellow]
            if address.suffix != "com" and len(address.name) > 7 and not address.hosted:
                yield address.name + ".com", row, UNDER_COM
            if other.suffix not in (address.suffix, "com"):
                yield f"{address.name}.{other.suffix}", row, UNDER_FELLOW_SUFFIX
