"""Walks a file and all that is inside it, and turns what it holds into findings."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...features.limits import MAX_NESTING
from ...features.results import Point
from .formats.content import Enclosure, Picture, Step, Unread
from .formats.kinds import TEXT, kind_of
from .messages import Problem, Sighting
from .symbols.search import search
from .symbols.sequences import Sequences
from .symbols.symbol import Symbol
from .symbols.text import text_of

MAX_UNPACKED_BYTES = 256 * 1024 * 1024
MAX_ENCLOSURES = 2000
MAX_NAME_LENGTH = 120

Place = tuple[Step, ...]
Findings = Iterator[Sighting | Problem]


def findings(content: bytes, name: str) -> Findings:
    """Find the codes in a file, and what could not be read. Raise Unread if it cannot be opened at all."""
    try:
        kind = kind_of(content)
    except Unread as unread:
        raise Unread(unread.code, place=name or "?") from None
    walk = _Walk(name or kind.label)
    try:
        yield from walk.through(content, (), depth=0, earlier=None)
        if kind is TEXT and not walk.has_opened:
            raise Unread("unsupported-file")
    except _Exhausted as exhausted:
        yield walk.problem(exhausted.unread, ())
    except Unread as unread:
        if not walk.has_opened:
            raise Unread(unread.code, **walk.problem(unread, ()).params) from None  # pyright: ignore[reportArgumentType]
        yield walk.problem(unread, ())
    yield from walk.joined_sequences()


class _Exhausted(BaseException):
    """Ends the whole walk, where Unread ends only one enclosure."""

    def __init__(self, unread: Unread) -> None:
        self.unread = unread


@dataclass
class _Walk:
    name: str
    has_opened: bool = False
    unpacked_bytes: int = 0
    enclosures: int = 0
    sequences: Sequences[tuple[Place, tuple[Point, ...]]] = field(default_factory=Sequences)

    def through(self, content: bytes, place: Place, depth: int, earlier: Counter[bytes] | None) -> Findings:
        """Read one file. `earlier` counts the payloads that it may repeat, if it is another form of a sibling."""
        seen = Counter() if earlier is None else earlier
        try:
            for part in kind_of(content).read(content):
                self.has_opened = True
                inner = place if part.step is None else (*place, part.step)
                if isinstance(part, Picture):
                    yield from self._look(part, inner, seen, repeats=part.repeats or earlier is not None)
                elif isinstance(part, Enclosure):
                    yield from self._open(part, inner, depth + part.nested, seen)
                else:
                    yield self.problem(part, inner)
                del part  # or two pages would be in memory at once
        except Unread:
            raise
        except MemoryError:
            raise Unread("out-of-memory") from None
        except Exception as error:  # given a damaged file, the libraries raise anything
            raise Unread("damaged-file") from error

    def _open(self, enclosure: Enclosure, place: Place, depth: int, seen: Counter[bytes]) -> Findings:
        self.enclosures += 1
        self.unpacked_bytes += len(enclosure.content)
        if self.unpacked_bytes > MAX_UNPACKED_BYTES or self.enclosures > MAX_ENCLOSURES:
            raise _Exhausted(Unread("unpacks-too-far", megabytes=MAX_UNPACKED_BYTES >> 20, files=MAX_ENCLOSURES))
        try:
            if depth > MAX_NESTING:
                raise Unread("nested-too-deep", limit=MAX_NESTING)
            if enclosure.content:
                yield from self.through(enclosure.content, place, depth, seen if enclosure.repeats else None)
        except Unread as unread:
            yield self.problem(unread, place)

    def _look(self, picture: Picture, place: Place, seen: Counter[bytes], repeats: bool) -> Findings:
        found = search(picture)
        known = seen.copy() if repeats else Counter()
        for symbol in found.symbols:
            if known[symbol.content]:
                known[symbol.content] -= 1
                continue
            seen[symbol.content] += 1
            corners = _as_shown(symbol, picture)
            if symbol.part:
                self.sequences.add(symbol, (place, corners))
            else:
                yield Sighting(*text_of([symbol]), _where(place), corners)
        if found.unread and not (repeats and seen):
            yield self.problem(Unread("code-not-decoded"), place)

    def joined_sequences(self) -> Findings:
        for parts, (place, corners) in self.sequences.joined():
            yield Sighting(*text_of(parts), _where(place), corners)
            total = parts[0].part.total if parts[0].part else 1
            if len(parts) < total:
                yield self.problem(Unread("missing-parts", found=len(parts), total=total), place)

    def problem(self, unread: Unread, place: Place) -> Problem:
        """Name the place in no language, as in `mail.eml/invoice.pdf#page=2`."""
        steps = (f"/{_tidy(step)}" if isinstance(step, str) else "#{}={}".format(*step) for step in place)
        return Problem(unread.code, {**unread.params, "place": self.name + "".join(steps)})


def _where(place: Place) -> str:
    return ", ".join(_tidy(step) if isinstance(step, str) else "{} {}".format(*step) for step in place)


def _tidy(name: str) -> str:
    return name[-MAX_NAME_LENGTH:].encode(errors="replace").decode()


def _as_shown(symbol: Symbol, picture: Picture) -> tuple[Point, ...]:
    """Move corners from the grey picture's pixels to the picture as a person sees it (EXIF 2.3, tag 274)."""
    width, height = picture.size or picture.grey.size
    points = symbol.corners * (width / picture.grey.width, height / picture.grey.height)
    if picture.orientation in (2, 3, 7, 8):
        points[:, 0] = width - points[:, 0]
    if picture.orientation in (3, 4, 6, 7):
        points[:, 1] = height - points[:, 1]
    if picture.orientation in (5, 6, 7, 8):
        points = points[:, ::-1]
    return tuple((round(x), round(y)) for x, y in points.tolist())
