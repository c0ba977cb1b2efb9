"""Keeps other people's text from steering the terminal."""


def printable(text: str) -> str:
    r"""Spell out control, direction and other hidden characters.

    >>> printable("pay\u202epal\x1b[2J")
    'pay\\u202epal\\x1b[2J'
    """
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
