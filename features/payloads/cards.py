"""Payloads that list keys and values: Wi-Fi settings, MECARD and its kin, vCard and iCalendar."""

import re
from quopri import decodestring

from .fields import Fields, make_fields

_WIFI = {"S": "network", "T": "security", "P": "password", "H": "hidden", "I": "user", "A": "user"}
_MECARD = {
    "N": "name", "NICKNAME": "name", "ORG": "organisation", "TEL": "phone", "TEL-AV": "phone", "EMAIL": "email",
    "ADR": "address", "BDAY": "birthday", "URL": "url", "NOTE": "note", "MEMO": "note", "TITLE": "title",
}  # fmt: skip
_BIZCARD = {"N": "name", "X": "name", "T": "role", "C": "organisation", "A": "address", "B": "phone", "E": "email"}
_MATMSG = {"TO": "email", "SUB": "subject", "BODY": "message"}
_KEYS = {"wifi": _WIFI, "mecard": _MECARD, "mebkm": _MECARD, "bizcard": _BIZCARD, "matmsg": _MATMSG}
_PROPERTIES = _MECARD | {
    "FN": "name", "TITLE": "role", "SUMMARY": "title", "DTSTART": "start", "DTEND": "end", "LOCATION": "location",
    "DESCRIPTION": "note", "COMMENT": "note", "ORGANIZER": "organiser",
}  # fmt: skip
_STRUCTURE = frozenset({"BEGIN", "END", "VERSION", "PRODID", "UID", "DTSTAMP", "REV", "CALSCALE", "SEQUENCE"})
_LONGEST_PASSWORD = 64
_ENTRY = re.compile(r"(?s)(?:\\.?|[^\\;])++")
_PROPERTY = re.compile(r'(?s)(?:[\w-]++\.)?([A-Za-z-]++)((?:;(?:"[^"]*+"|[^:"])*+)?):(.*)')
_LINE_END = re.compile(r"\r\n|\r|\n")


def read_entries(scheme: str, body: str) -> Fields:
    r"""Read `KEY:value;` entries, in which a backslash escapes a delimiter.

    >>> [(field.name, field.value) for field in read_entries("wifi", r"S:Caf\;e;P:pw;;")]
    [('network', 'Caf;e'), ('password', 'pw')]
    """
    names, pairs = _KEYS[scheme], []
    for entry in _ENTRY.findall(body):
        entry = re.sub(r'\\([\\;,:"])', r"\1", entry)
        key, _, value = entry.partition(":")
        name = names.get(key.strip().upper())
        if (
            name is None
            and pairs
            and pairs[-1][0] == "password"
            and ":" not in entry
            and len(pairs[-1][1]) < _LONGEST_PASSWORD
        ):
            pairs[-1] = ("password", f"{pairs[-1][1]};{entry}")  # many generators forget to escape
        else:
            pairs.append((name, value) if name else ("other", entry))
    return make_fields(pairs)


def read_properties(text: str) -> Fields:
    """Read a vCard (RFC 6350) or an iCalendar object (RFC 5545)."""
    pairs = []
    lines = _unfolded(text)
    has_full_name = any(line[:3].upper() in ("FN:", "FN;") for line in lines)
    for line in lines:
        parts = _PROPERTY.fullmatch(line)
        if parts is None or parts[3].startswith("//"):
            pairs.append(("note", line))
            continue
        key, options, value = parts[1].upper(), parts[2], parts[3]
        if "://" in options:
            pairs.append(("other", options[1:]))
        unshown = key in _STRUCTURE or (key == "N" and has_full_name) or "ENCODING=B" in options.upper()
        if (unshown and "://" not in value) or value.startswith("data:image/"):
            continue
        if "QUOTED-PRINTABLE" in options.upper():
            value = decodestring(value.encode()).decode(errors="replace")
        if key in ("N", "ADR", "ORG"):
            value = ", ".join(filter(None, re.split(r"(?<!\\);", value)))
        value = re.sub(r"\\([\\;,:nN])", lambda escape: "\n" if escape[1] in "nN" else escape[1], value)
        name = _PROPERTIES.get(key)
        pairs.append(
            (name, value.removeprefix("tel:").removeprefix("mailto:")) if name else ("other", f"{key} {value}")
        )
    return make_fields(pairs)


def _unfolded(text: str) -> list[str]:
    """Join a line to the last if it starts with a space, or if the last is quoted-printable and ends in `=`."""
    lines: list[list[str]] = []
    quoted = False
    for line in _LINE_END.split(text):
        if quoted and lines[-1][-1].endswith("="):
            lines[-1][-1:] = lines[-1][-1][:-1], line
        elif lines and line[:1] in (" ", "\t"):
            lines[-1].append(line[1:])
        else:
            lines.append([line])
            quoted = "QUOTED-PRINTABLE" in line.partition(":")[0].upper()
    return ["".join(pieces) for pieces in lines]
