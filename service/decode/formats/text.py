"""Plain text, which can draw a code in block characters."""

import codecs

from .content import Content
from .drawing.canvas import Painter
from .drawing.glyphs import text_box


def read(content: bytes) -> Content:
    return Painter().paint(text_box(as_text(content)))


def as_text(content: bytes) -> str:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
