"""Rules on international names that pass for Latin ones. Honest names in any one language stay quiet."""

import re
import unicodedata
from functools import cache, lru_cache

from ada_url import idna_to_unicode

_LATIN_BASE = re.compile(r"LATIN (?:SMALL )?(?:CAPITAL )?LETTER (?:SMALL CAPITAL |DOTLESS |SCRIPT |OPEN )?([A-Z])\b")
# Alphabets with letters that are Latin ones' doubles. Chinese, Japanese and Korean names mix with Latin honestly.
_DOUBLES = frozenset({"LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE", "COPTIC"})
# Small letters that look like small capitals or italics, which Unicode's own table leaves out.
_ALSO_CONFUSABLE = dict(zip("вкмнптшьєεηκμτχω", "bkmhntwbeenkutxw", strict=True))
_LONGEST_LABEL = 63


def shown_name(host: str) -> str:
    """The host as a person would see it."""
    return ".".join(
        idna_to_unicode(label) if label.startswith("xn--") and len(label) <= _LONGEST_LABEL else label
        for label in host.split(".")
    )


def latin_reading(name: str) -> str:
    """Replace each character with the ASCII one that it looks like, where there is one.

    >>> latin_reading("pаypäl"), latin_reading("食堂")
    ('paypal', '食堂')
    """
    return "".join(map(_latin_letter, name))


@lru_cache(4096)
def _latin_letter(character: str) -> str:
    if character.isascii():
        return character
    if unicodedata.combining(character):
        return ""
    base = unicodedata.normalize("NFD", character)[0]
    for candidate in (base, _ALSO_CONFUSABLE.get(base, base), *(each["c"] for each in _confusables().get(base, ()))):
        if candidate.isascii() and len(candidate) == 1 and (candidate.isalnum() or candidate in "-./"):
            return candidate.lower().replace("/", ".")
        if len(candidate) == 1 and (named := _LATIN_BASE.match(unicodedata.name(candidate, ""))):
            return named[1].lower()
    return character


@cache
def _confusables() -> dict[str, list[dict[str, str]]]:
    # Unicode's table (UTS 39) is slow to load, and few links need it.
    from confusable_homoglyphs.confusables import confusables_data

    return confusables_data


def _alphabets(word: str) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in word if letter.isalpha()}


def mixes_alphabets(name: str) -> bool:
    """Tell whether one word mixes alphabets that look alike, with nothing in it to give the mix away.

    >>> mixes_alphabets("pаypal"), mixes_alphabets("it-школа"), mixes_alphabets("tシャツ")
    (True, False, False)
    """
    return any(
        len(_alphabets(word) & _DOUBLES) > 1 and latin_reading(word).isascii() for word in re.split("[.-]", name)
    )


def has_foreign_doubles(name: str) -> bool:
    return bool((_alphabets(name) & _DOUBLES) - {"LATIN"})
