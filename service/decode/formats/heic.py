"""HEIC pictures, which need the `heic` extra."""

from . import pictures
from .content import Content, Unread


def read(content: bytes) -> Content:
    try:
        import pillow_heif
    except ImportError:
        raise Unread("needs-heic-extra") from None
    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
    return pictures.read(content, ["HEIF"])
