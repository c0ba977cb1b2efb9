"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata

# What stands for "no value" among numbers. In a column of categories only the first two do: NA may be Namibia.
MISSING = ("", "?")
_NO_NUMBER = {*MISSING, "-", "–", "—", ".", "na", "n/a", "nan", "null", "none", "#n/a", "#div/0!", "#value!", "#num!"}


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?", re.ASCII)


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def read_number(text: str, decimal: str = ".") -> float | None:
    """Give NaN for a missing value, and None for text that is no finite number with this decimal mark.

    >>> read_number("1,234.5"), read_number("1.234,5", ","), read_number("n/a"), read_number("12,5")
    (1234.5, 1234.5, nan, None)
    """
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if text in _NO_NUMBER:
        return math.nan
    text = text.replace("−", "-")
    if not _NOTATIONS[decimal].fullmatch(text):
        return None
    number = float(text.translate(_PLAIN[decimal]))
    return number if math.isfinite(number) else None


def is_number(text: str) -> bool:
    return any(number is not None and not math.isnan(number) for number in (read_number(text), read_number(text, ",")))
