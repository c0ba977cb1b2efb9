"""Lays out DrawingML (ECMA-376, part 1, section 20): the shapes, pictures and tables of slides and sheets."""

import math
from xml.etree.ElementTree import Element

from ..drawing.boxes import Box, Cell, table
from .markup import Pictures, attribute, hex_shade, name_of, number, picture_in

EMU_PER_PIXEL = 9525
DEFAULT_CELL = (64, 20)  # a sheet's, in pixels
LIGHT_COLOURS = ("bg1", "bg2", "lt1", "lt2", "white", "window")
THEME_SHADE = 64  # any other colour of the theme is taken to be dark
INTRICATE_OUTLINES = 60  # separate outlines in one freeform shape; a logo has fewer, and a code more


def slide(root: Element, pictures: Pictures) -> Box:
    whole = Box()
    _place(root, pictures, whole, (0, 0, 1 / EMU_PER_PIXEL, 1 / EMU_PER_PIXEL))
    return whole


def has_intricate_outline(root: Element) -> bool:
    return any(len(shape.findall(".//{*}moveTo")) > INTRICATE_OUTLINES for shape in root.iterfind(".//{*}custGeom"))


def _place(parent: Element, pictures: Pictures, whole: Box, view: tuple[float, float, float, float]) -> None:
    """`view` takes the parent's own coordinates to pixels: an offset and a scale, each in x and y."""
    for child in parent:
        name = name_of(child)
        frame = child.find("{*}xfrm") if name == "graphicFrame" else child.find("./*/{*}xfrm")
        x, y, width, height = _rectangle(frame, "off", "ext")
        x, y, width, height = view[0] + x * view[2], view[1] + y * view[3], width * view[2], height * view[3]
        if name.endswith("CellAnchor") and child.find(".//{*}xfrm") is None:
            _place_on_cells(child, pictures, whole)
        elif name in ("sp", "wsp", "pic"):
            whole.add(x, y, Box(width, height, picture_in(child, pictures) or _shade(child, "spPr")))
        elif name == "tbl":
            cells = ([Cell(Box(fill=_shade(cell, "tcPr"))) for cell in row] for row in child.iterfind("{*}tr"))
            whole.add(0, whole.height + DEFAULT_CELL[0], table(cells))
        elif name in ("grpSp", "wgp") and all((inner := _rectangle(frame, "chOff", "chExt"))[2:]):
            across, down = width / inner[2], height / inner[3]
            if math.isfinite(across * down):
                _place(child, pictures, whole, (x - inner[0] * across, y - inner[1] * down, across, down))
        else:
            _place(child, pictures, whole, view)


def _rectangle(frame: Element | None, offset: str, extent: str) -> tuple[float, float, float, float]:
    corner, size = (None if frame is None else frame.find(f"{{*}}{name}") for name in (offset, extent))
    return number(corner, "x"), number(corner, "y"), number(size, "cx"), number(size, "cy")


def _place_on_cells(anchor: Element, pictures: Pictures, whole: Box) -> None:
    x, y = (
        int(anchor.findtext(f"{{*}}from/{{*}}{axis}") or 0) * size
        + int(anchor.findtext(f"{{*}}from/{{*}}{axis}Off") or 0) / EMU_PER_PIXEL
        for axis, size in zip(("col", "row"), DEFAULT_CELL, strict=True)
    )
    width, height = (number(anchor.find("{*}ext"), side) / EMU_PER_PIXEL for side in ("cx", "cy"))
    whole.add(x, y, Box(width, height, picture_in(anchor, pictures)))


def _shade(shape: Element, properties: str) -> int | None:
    colour = shape.find(f"{{*}}{properties}/{{*}}solidFill/*")
    if colour is None and shape.find(f"{{*}}{properties}/{{*}}noFill") is None:
        colour = shape.find("{*}style/{*}fillRef/*")
    if colour is None:
        return None
    value = attribute(colour, "val")
    return hex_shade(value) if name_of(colour) == "srgbClr" else 255 if value in LIGHT_COLOURS else THEME_SHADE
