"""A gzip file, such as an .svgz picture."""

import gzip
import io

from ....features.limits import MAX_FILE_BYTES
from .content import Content, Enclosure, too_large_unpacked
from .kinds import kind_of


def read(content: bytes) -> Content:
    unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
    if len(unpacked) > MAX_FILE_BYTES:
        raise too_large_unpacked()
    kind_of(unpacked)  # a kind that is refused is refused packed too
    yield Enclosure(None, unpacked)
