"""Lays out a Word document's tables and pictures (ECMA-376, part 1, section 17)."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..drawing.boxes import Box, Cell, column, table
from ..drawing.glyphs import LINE_HEIGHT
from . import shapes
from .markup import Pictures, attribute, hex_shade, name_of, number, picture_in


def flow(container: Element, pictures: Pictures) -> Box:
    return column(_blocks(container, pictures))


def _blocks(container: Element, pictures: Pictures) -> Iterator[Box]:
    for child in container:
        if name_of(child) == "p":
            yield _paragraph(child, pictures)
        elif name_of(child) == "tbl":
            rows = child.iterfind("{*}tr")
            yield table([_cell(cell, pictures) for cell in row.iterfind("{*}tc")] for row in rows)
        else:
            yield from _blocks(child, pictures)


def _paragraph(paragraph: Element, pictures: Pictures) -> Box:
    lines, floating = [Box()], []
    for element in paragraph.iter():
        name = name_of(element)
        if name == "br":
            lines.append(Box())
        elif name == "t" and (element.text or "").strip():
            lines[-1].add(lines[-1].width, 0, Box(LINE_HEIGHT, LINE_HEIGHT))
        elif name == "inline":
            lines[-1].add(lines[-1].width, 0, _drawing(element, pictures))
        elif name == "anchor":
            x, y = (float(element.findtext(f"{{*}}position{axis}/{{*}}posOffset") or 0) for axis in "HV")
            floating.append((x / shapes.EMU_PER_PIXEL, y / shapes.EMU_PER_PIXEL, _drawing(element, pictures)))
    whole = column(lines)
    whole.children += floating
    return whole


def _drawing(frame: Element, pictures: Pictures) -> Box:
    width, height = (number(frame.find("{*}extent"), side) / shapes.EMU_PER_PIXEL for side in ("cx", "cy"))
    if len(frame.findall(".//{*}spPr")) <= 1 and (picture := picture_in(frame, pictures)):
        return Box(width, height, picture)
    return Box(width, height, children=[(0, 0, shapes.slide(frame, pictures))])


def _cell(cell: Element, pictures: Pictures) -> Cell:
    """An empty cell is given no size, so that a table of them is a grid of squares."""
    box = flow(cell, pictures)
    box.fill = hex_shade(attribute(cell.find("{*}tcPr/{*}shd"), "fill"))
    return Cell(box, max(int(number(cell.find("{*}tcPr/{*}gridSpan"), "val")), 1))
