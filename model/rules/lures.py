"""The words and suffixes that scams put beside a brand's name."""

import re
import tomllib
from functools import cache

from ...features.links.brands import BRANDS_FILE

_WORD = re.compile("[a-z]+")
_LONGEST_RUN = 40


class Vocabulary:
    """The lures and fillers for one sector's brands."""

    def __init__(self, lures: frozenset[str], fillers: frozenset[str]) -> None:
        self.lures = lures
        self._known = lures | fillers
        self._sizes: dict[str, list[int]] = {}
        for word in sorted(self._known, key=len, reverse=True):
            sizes = self._sizes.setdefault(word[:2], [])
            if len(word) not in sizes:
                sizes.append(len(word))

    def split(self, run: str) -> list[str] | None:
        """Read a run of letters as known words, the longest first, or give None."""
        if len(run) > _LONGEST_RUN:
            return None
        if not run or run in self._known:
            return [run] if run else []
        for size in self._sizes.get(run[:2], ()):
            if size < len(run) and run[:size] in self._known and (rest := self.split(run[size:])) is not None:
                return [run[:size], *rest]
        return None

    def read(self, text: str) -> tuple[set[str], int]:
        """Give the lures in a text, and how many of its words are unknown."""
        lures, unknown = set(), 0
        for run in _WORD.findall(text):
            words = self.split(run)
            if words is not None:
                lures.update(self.lures.intersection(words))
            elif len(run) > 2:
                unknown += 1
        return lures, unknown


@cache
def _table() -> dict:
    return tomllib.loads(BRANDS_FILE.with_name("lures.toml").read_text("utf-8"))


@cache
def cheap_suffixes() -> frozenset[str]:
    return frozenset(_table()["cheap-suffixes"].split())


@cache
def vocabulary(sector: str) -> Vocabulary:
    table = _table()
    own = table["sectors"].get(sector.partition("-")[0], "")
    return Vocabulary(frozenset(f"{table['lures']} {own}".split()), frozenset(table["fillers"].split()))
