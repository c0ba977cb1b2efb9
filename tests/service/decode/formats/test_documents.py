import io

import docx
import numpy as np
import openpyxl
import pptx
import pypdfium2
import pytest
import segno
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from openpyxl.drawing.image import Image as SheetPicture
from openpyxl.styles import PatternFill
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.util import Pt
from reportlab.lib.pagesizes import A0
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString

from support.documents import block_lines, pdf, prose, unzipped, vector_code, written, zipped
from support.drawing import OTHER_URL, URL, Reading, code_picture, code_png, cut, modules, saved, texts_in

EMF = b"\1\0\0\0" + bytes(36) + b" EMF" + bytes(60)
PIECES = [[saved(piece) for piece in row] for row in cut(code_picture(), 2, 2)]


def test_pdf_pages_are_named_and_corners_are_in_points():
    reading = Reading(pdf(vector_code(), prose, vector_code(), size=(600, 800)))
    assert (reading.places, reading.problems) == (["page 1", "page 3"], [])
    assert np.abs(np.subtract(reading.codes[0].corners[0], (100, 400))).max() <= 1


@pytest.mark.parametrize(("size", "module"), [((595, 842), 0.6), ((595, 842), 15), (A0, 0.9), ((14400, 14400), 1.5)])
def test_small_and_large_vector_codes_on_any_page(size, module):
    assert texts_in(pdf(vector_code(module=module, at=(120, 500)), size=size)) == [URL]


@pytest.mark.parametrize("side", [4, 30, 300])
def test_a_pdf_picture_at_any_size_is_one_code(side):
    assert texts_in(pdf(lambda page: page.drawImage(ImageReader(code_picture(scale=12)), 99, 99, side, side))) == [URL]


def test_a_pdf_code_in_pieces():
    def draw(page):
        for y, x in np.ndindex(2, 2):
            page.drawImage(ImageReader(io.BytesIO(PIECES[y][x])), 100 + 50 * x, 500 - 50 * y, 50, 50)

    assert texts_in(pdf(draw)) == [URL]


def annotated(**entries):
    def draw(page):
        made = {name: make(page) for name, make in entries.items()}
        page._addAnnotation(PDFDictionary({"Type": PDFName("Annot"), "Rect": PDFArray([100, 100, 248, 248]), **made}))

    return pdf(draw)


def test_a_code_in_a_pdf_annotation():
    drawing = " ".join(f"{x} {36 - y} 1 1 re f" for y, x in np.argwhere(modules()))
    form = PDFStream(PDFDictionary({"Subtype": PDFName("Form"), "BBox": PDFArray([0, 0, 37, 37])}), drawing)
    content = annotated(
        Subtype=lambda _: PDFName("Stamp"), AP=lambda page: PDFDictionary({"N": page._doc.Reference(form)})
    )
    assert texts_in(content) == [URL]


def test_files_attached_to_a_pdf_or_pinned_to_its_page():
    def pinned(page):
        stream = page._doc.Reference(PDFStream(content=code_png()))
        return PDFDictionary({"F": PDFString("pinned.png"), "EF": PDFDictionary({"F": stream})})

    document = pypdfium2.PdfDocument(annotated(Subtype=lambda _: PDFName("FileAttachment"), FS=pinned))
    document.new_attachment("inner.pdf").set_data(pdf(vector_code(OTHER_URL)))
    reading = Reading(written(document))
    assert (reading.places, reading.problems) == (["inner.pdf, page 1", "pinned.png"], [])


def test_a_pdf_that_only_forbids_copying_is_read():
    from reportlab.lib.pdfencrypt import StandardEncryption

    assert texts_in(pdf(vector_code(), encrypt=StandardEncryption("", "owner", canCopy=0))) == [URL]


def test_pdf_prose_is_no_code():
    assert texts_in(b"junk before the header\n" + pdf(prose, lambda _: None)) == []


def word(fill):
    document = docx.Document()
    document.add_paragraph("Dear reader,")
    fill(document)
    return written(document)


def word_pieces(document):
    for row in PIECES:
        run = document.add_paragraph().add_run()
        for piece in row:
            run.add_picture(io.BytesIO(piece))


def word_cells(document):
    table = document.add_table(29, 29)
    for line, row in zip(modules(border=0), table._tbl.tr_lst, strict=True):
        for x in line.nonzero()[0]:
            row.tc_lst[x].get_or_add_tcPr().append(OxmlElement("w:shd", {qn("w:fill"): "000000"}))


def slides(fill):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Welcome"
    fill(deck.slides.add_slide(deck.slide_layouts[6]).shapes)
    return written(deck)


def slide_pieces(shapes):
    for y, x in np.ndindex(2, 2):
        shapes.add_picture(io.BytesIO(PIECES[y][x]), Pt(50 + 80 * x), Pt(50 + 80 * y), Pt(80), Pt(80))


def slide_squares(shapes):
    for y, x in np.argwhere(modules()).tolist():
        square = shapes.add_shape(1, Pt(5 * x), Pt(5 * y), Pt(5), Pt(5))
        square.fill.solid()
        square.fill.fore_color.rgb = RGBColor(0, 0, 60)


def workbook(fill):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Price", "#"])
    fill(book.create_sheet())
    return written(book)


def sheet_cells(sheet):
    for y, x in np.argwhere(modules()).tolist():
        sheet.cell(y, x).fill = PatternFill("solid", fgColor="000000")


def png():
    return io.BytesIO(code_png())


OFFICE = {
    "docx picture": lambda: word(lambda document: document.add_picture(png())),
    "docx header": lambda: word(
        lambda document: document.sections[0].header.paragraphs[0].add_run().add_picture(png())
    ),
    "docx pieces": lambda: word(word_pieces),
    "docx cells": lambda: word(word_cells),
    "docx blocks": lambda: word(lambda document: [document.add_paragraph(line) for line in block_lines(" ▀▄█")]),
    "docx line breaks": lambda: word(lambda document: document.add_paragraph("\n".join(block_lines(["  ", "██"])))),
    "pptx picture": lambda: slides(lambda shapes: shapes.add_picture(png(), 0, 0)),
    "pptx pieces": lambda: slides(slide_pieces),
    "pptx grouped pieces": lambda: slides(lambda shapes: slide_pieces(shapes.add_group_shape().shapes)),
    "pptx squares": lambda: slides(slide_squares),
    "xlsx picture": lambda: workbook(lambda sheet: sheet.add_image(SheetPicture(png()), "C3")),
    "xlsx cells": lambda: workbook(sheet_cells),
    "xlsx blocks": lambda: workbook(lambda sheet: sheet.append(["\n".join(block_lines(" ▀▄█"))])),
    "odt": lambda: zipped(
        {
            "mimetype": "x",
            "META-INF/manifest.xml": "<a/>",
            "Pictures/1.png": code_png(),
            "Thumbnails/thumbnail.png": code_png(),
        }
    ),
}


@pytest.mark.parametrize("name", OFFICE)
def test_a_code_in_an_office_file(name):
    assert texts_in(OFFICE[name]()) == [URL]


def test_a_slide_is_named():
    assert Reading(OFFICE["pptx picture"]()).places == ["slide 2"]


@pytest.mark.parametrize("make", [word, slides, workbook])
def test_an_ordinary_office_file_is_no_code(make):
    assert texts_in(make(lambda _: None)) == []


def with_members(content, members):
    return zipped(unzipped(content) | members)


def test_an_embedded_workbook_is_read_and_a_metafile_is_a_problem():
    members = {"word/embeddings/a.xlsx": OFFICE["xlsx picture"](), "word/media/image9.emf": EMF}
    reading = Reading(with_members(word(lambda _: None), members), "a.docx")
    assert (reading.texts, reading.problems) == ([URL], ["drawing-not-read"])
    assert reading.problem_places == ["a.docx/word/media/image9.emf"]


def test_an_svg_and_its_png_stand_in_are_one_code():
    drawing = segno.make_qr(URL).svg_inline()
    assert texts_in(with_members(OFFICE["docx picture"](), {"word/media/a.svg": drawing})) == [URL]


def test_a_linked_picture_is_a_problem():
    members = unzipped(OFFICE["docx picture"]())
    links = members["word/_rels/document.xml.rels"].replace(b'"media/image1.png"', b'"a.png" TargetMode="External"')
    del members["word/media/image1.png"]
    assert Reading(zipped(members | {"word/_rels/document.xml.rels": links})).problems == ["outside-pictures"]


def test_a_zip_of_anything():
    members = {
        "a/": b"",
        "a/notes.txt": b"Hello",
        "a/photo": saved(Image.new("RGB", (90, 90)), "JPEG"),
        "a/code.dat": code_png(),
        "__MACOSX/a/._photo": b"\0\5\x16\7\0\2",
    }
    reading = Reading(zipped(members))
    assert (reading.places, reading.problems) == (["a/code.dat"], [])


def test_a_picture_cannot_hide_under_the_name_of_a_thumbnail():
    members = unzipped(OFFICE["docx picture"]())
    members["word/media/thumbnail.png"] = members.pop("word/media/image1.png")
    links = members["word/_rels/document.xml.rels"].replace(b"image1", b"thumbnail")
    assert texts_in(zipped(members | {"word/_rels/document.xml.rels": links, "[trash]/0000.dat": bytes(9)})) == [URL]
