"""Plain text, which can draw a code in block characters."""

from .content import Content
from .drawing.canvas import Painter
from .drawing.glyphs import text_box


def read(content: bytes) -> Content:
    return Painter().paint(text_box(content.decode(errors="replace")))
