"""A search for the attributes on which a learner does best."""

from collections.abc import Callable
from dataclasses import replace

from .standings import Standing, measure
from .subjects import Folding, Subject

Subset = frozenset[int]
PATIENCE = 5  # subsets explored in a row with no gain, after which the search ends
LEAST_GAIN = 0.0005  # in accuracy; less is noise, and would keep the search going


def best_first(count: int, merit: Callable[[Subset], float]) -> dict[Subset, float]:
    """Explore the best subset not yet explored, by adding or dropping one attribute. Give all that were tried.

    Unlike a greedy search, this can back out of a dead end, such as where two attributes help only together.
    """
    tried: dict[Subset, float] = {}
    waiting: dict[Subset, float] = {frozenset(): 0.0}
    best, stale = 0.0, 0
    while waiting and stale < PATIENCE:
        subset = max(waiting, key=lambda each: (waiting[each], -len(each)))
        del waiting[subset]
        stale += 1
        for neighbour in (subset ^ {index} for index in range(count)):
            if neighbour and neighbour not in tried:
                tried[neighbour] = waiting[neighbour] = merit(neighbour)
                if tried[neighbour] > best + LEAST_GAIN:
                    best, stale = tried[neighbour], 0
    return tried


def search_subsets(
    subject: Subject, learner: str, folding: Folding, on_trial: Callable[[], None] = lambda: None
) -> list[Standing]:
    """Give the best subset found of each size, up to the best of all, and then the whole set."""
    standings: dict[Subset, Standing] = {}

    def accuracy(subset: Subset) -> float:
        if subset not in standings:
            standings[subset] = measure(replace(subject, table=subject.table.select(sorted(subset))), learner, folding)
            on_trial()
        return standings[subset].accuracy

    everything = frozenset(range(len(subject.table.attributes)))
    ranked = sorted(best_first(len(everything), accuracy), key=lambda subset: (-accuracy(subset), len(subset)))
    by_size = {len(subset): subset for subset in reversed(ranked) if len(subset) <= len(ranked[0])}
    by_size[len(everything)] = everything
    accuracy(everything)
    return [standings[by_size[size]] for size in sorted(by_size)]
