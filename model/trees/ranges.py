"""Index arithmetic for arrays that hold many runs end to end."""

import numpy as np


def starts_of(sizes: np.ndarray) -> np.ndarray:
    """Find where each run begins.

    >>> starts_of(np.array([2, 0, 3])).tolist()
    [0, 2, 2]
    """
    return np.cumsum(sizes) - sizes


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Join the ranges that begin at `starts`.

    >>> ranges(np.array([10, 5, 20]), np.array([2, 0, 3])).tolist()
    [10, 11, 20, 21, 22]
    """
    shifts = np.repeat(starts - starts_of(sizes), sizes)
    return shifts + np.arange(len(shifts))


def owners(sizes: np.ndarray) -> np.ndarray:
    """Give each item the index of its run.

    >>> owners(np.array([2, 0, 3])).tolist()
    [0, 0, 2, 2, 2]
    """
    return np.repeat(np.arange(len(sizes)), sizes)
