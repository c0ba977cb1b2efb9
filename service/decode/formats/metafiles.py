"""Windows metafiles (EMF and WMF) and PostScript. No library here draws them, so each is a problem."""

from .content import Content, Unread


def read(content: bytes) -> Content:
    raise Unread("drawing-not-read")
