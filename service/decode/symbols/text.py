"""From a symbol's bytes to its text."""

import re
from collections.abc import Sequence

from .symbol import Symbol

# Text has no control characters but white space, escape, and the separators that GS1 and ISO 15434 use.
BINARY = re.compile(r"[\x00-\x03\x05-\x08\x0e-\x1a\x7f-\x9f]")
UNDECLARED_ENCODINGS = ["cp932", "gb18030", "latin_1"]


def text_of(parts: Sequence[Symbol]) -> tuple[str, str | None]:
    """Give the text of a symbol or a sequence of them and, if it is binary, its bytes in hex."""
    content = b"".join(part.content for part in parts)
    if any(part.declared_text is not None for part in parts) and not (len(parts) > 1 and _is_utf8(content)):
        text = "".join(part.declared_text or _undeclared_text(part.content) for part in parts)
    else:
        text = _undeclared_text(content)
    return text, content.hex() if BINARY.search(text) else None


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


def _undeclared_text(content: bytes) -> str:
    if _is_utf8(content):
        return content.decode()
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=UNDECLARED_ENCODINGS, preemptive_behaviour=False).best()
    return str(best) if best and not BINARY.search(str(best)) else content.decode("latin-1")
