"""Plain text, which can draw a code in block characters, or carry a file in base64 as cards and calendars do."""

import re

from .content import Content, Enclosure
from .data_urls import from_base64
from .drawing.canvas import Painter
from .drawing.glyphs import text_box

# The signatures of PNG, JPEG, GIF and PDF.
BASE64_FILE = re.compile(rb"(?:iVBORw0KGg|/9j/[24]|R0lGOD[dl]|JVBERi0)[A-Za-z0-9+/]{40}[A-Za-z0-9+/\s]*+")
MARKUP = re.compile(rb"<(?:html|svg|table|img)[\s>]", re.IGNORECASE)


def read(content: bytes) -> Content:
    if MARKUP.search(content):  # after more padding than is looked at to tell a file's kind
        yield Enclosure(None, b"<html>" + content)
        return
    yield from Painter().paint(text_box(content.decode(errors="replace")))
    for number, found in enumerate(BASE64_FILE.finditer(content), 1):
        yield Enclosure(("attachment", number), from_base64(found[0]))
