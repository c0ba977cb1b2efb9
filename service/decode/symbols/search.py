"""Finds every symbol in a picture."""

from dataclasses import dataclass

import numpy as np

from ..formats.content import Picture
from . import zxing
from .symbol import Symbol


@dataclass(frozen=True)
class Found:
    symbols: list[Symbol]
    unread: bool  # a code was plainly seen and not decoded


def search(picture: Picture) -> Found:
    return Found(zxing.read_picture(np.asarray(picture.grey), inverted_too=True, downscale=True), False)
