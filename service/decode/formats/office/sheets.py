"""Lays out the filled cells of a spreadsheet, each as a square (ECMA-376, part 1, section 18)."""

import io
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..drawing.boxes import UNSIZED_CELL, Box
from .markup import attribute, hex_shade, name_of
from .shapes import THEME_SHADE

REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
LIGHT_THEMES, LIGHT_INDEXES = ("0", "2"), ("1", "9", "65")
PALE = 200


def cell_shades(styles: bytes | None) -> dict[str, int]:
    """Map the number of each cell style that is dark enough to draw with to its shade."""
    if not styles:
        return {}
    root = ElementTree.fromstring(styles)
    fills = {str(index): _shade(fill) for index, fill in enumerate(root.iterfind("{*}fills/{*}fill"))}
    shades = (fills.get(style.get("fillId", "")) for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): shade for index, shade in enumerate(shades) if shade is not None and shade < PALE}


def _shade(fill: Element) -> int | None:
    if attribute(fill.find("{*}patternFill"), "patternType") != "solid":
        return None
    colour = fill.find("{*}patternFill/{*}fgColor")
    if rgb := attribute(colour, "rgb"):
        return hex_shade(rgb)
    is_light = attribute(colour, "theme") in LIGHT_THEMES or attribute(colour, "indexed") in LIGHT_INDEXES
    return None if is_light else THEME_SHADE


def filled_cells(sheet: bytes, shades: dict[str, int]) -> Box:
    whole = Box()
    for _, element in ElementTree.iterparse(io.BytesIO(sheet)):
        if element.get("s") in shades and name_of(element) == "c" and (at := REFERENCE.match(element.get("r", ""))):
            column = sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(at[1])))
            cell = Box(UNSIZED_CELL, UNSIZED_CELL, shades[element.attrib["s"]])
            whole.add(column * UNSIZED_CELL, int(at[2]) * UNSIZED_CELL, cell)
        element.clear()
    return whole
