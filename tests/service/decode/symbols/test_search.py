import numpy as np
import pytest
import segno
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from qrvet.service.decode.symbols import layout, zbar
from qrvet.service.decode.symbols.pyramid import interpolate
from support.drawing import OTHER_URL, URL, Reading, code_picture, code_png, modules, on_page, saved, texts_in
from support.needs import missing


def warped(move, side=420):
    """`move` takes places in the picture, from -1 to 1, to places in the code."""
    code = np.asarray(code_picture(scale=10).filter(ImageFilter.BoxBlur(1)))
    xs, ys = move(*np.meshgrid(*[np.linspace(-1, 1, side)] * 2))
    return Image.fromarray(interpolate(code, (xs + 1) / 2 * len(code), (ys + 1) / 2 * len(code)).astype(np.uint8))


def painted_over(*boxes, shade=255, **options):
    """Cover boxes given in modules."""
    picture = code_picture(scale=6, **options)
    for box in boxes:
        picture.paste(shade, tuple(6 * (edge + 4) for edge in box))
    return picture


def dotted():
    picture = Image.new("L", (370, 370), 255)
    for y, x in np.argwhere(modules()) * 10:
        ImageDraw.Draw(picture).ellipse((x + 1, y + 1, x + 8, y + 8), fill=0)
    return picture


def noisy(picture, spread):
    noise = np.random.default_rng(0).normal(0, spread, picture.size[::-1])
    return Image.fromarray(np.clip(np.asarray(picture) * 0.6 + 50 + noise, 0, 255).astype(np.uint8))


HARD = {
    "inverted": lambda: ImageOps.invert(code_picture()),
    "mirrored": lambda: ImageOps.mirror(code_picture()),
    "turned": lambda: code_picture().rotate(33, Image.Resampling.BICUBIC, expand=True, fillcolor=255),
    "one pixel a module": lambda: code_picture(scale=1),
    "one pixel a module, cropped tight": lambda: code_picture(scale=1, border=0),
    "one pixel a module on a page": lambda: on_page((900, 700), (code_picture(scale=1), (301, 203))),
    "cropped tight": lambda: code_picture(border=0),
    "cropped tight and inverted": lambda: ImageOps.invert(code_picture(border=0)),
    "huge": lambda: code_picture(scale=70),
    "stretched": lambda: code_picture().resize((148, 330)),
    "logo": lambda: painted_over((12, 12, 21, 21), shade=90, error="h"),
    "faint": lambda: code_picture().point(lambda shade: 120 + shade // 20),
    "dots": dotted,
    "noise": lambda: noisy(code_picture(scale=6), 60),
    "blur": lambda: code_picture(scale=6).filter(ImageFilter.GaussianBlur(3.2)),
    "top left finder lost": lambda: painted_over((0, 0, 7, 7)),
    "top right finder lost": lambda: painted_over((22, 0, 29, 7)),
    "bottom left finder lost": lambda: painted_over((0, 22, 7, 29), shade=0),
    "steep": lambda: warped(lambda x, y: (2.6 * x / (1 + 0.7 * x), 1.4 * y / (1 + 0.7 * x))),
    "on a bottle": lambda: warped(lambda x, y: (1.1 * np.arcsin(np.clip(1.1 * x, -1, 1)), 1.2 * y + 0.25 * x * x)),
    "creased": lambda: warped(lambda x, y: (1.1 * x + 0.035 * np.sin(5 * y), 1.1 * y + 0.035 * np.sin(5 * x))),
}


@pytest.mark.parametrize("name", HARD)
def test_a_hard_picture_is_read_once(name):
    assert texts_in(saved(HARD[name]())) == [URL]


def test_a_code_read_by_its_grid_has_its_corners():
    (code,) = Reading(saved(painted_over((0, 0, 7, 7)))).codes
    assert np.abs(np.subtract(code.corners, [(24, 24), (198, 24), (198, 198), (24, 198)])).max() <= 3


def test_small_beside_large_in_a_big_photo():
    page = on_page((4000, 3000), (code_picture(scale=50), (100, 100)), (code_picture(OTHER_URL, scale=2), (3301, 2501)))
    assert texts_in(saved(page, "JPEG", quality=90)) == [URL, OTHER_URL]


def test_one_inside_another():
    outer = code_picture(scale=16, error="h")
    outer.paste(code_picture(OTHER_URL, scale=4, border=2), (270, 270))
    assert texts_in(saved(outer)) == [URL, OTHER_URL]


def test_the_same_text_in_many_places_is_many_codes():
    page = on_page((900, 700), *((code_picture(border=2), (140 * x, 140 * y)) for x in range(6) for y in range(5)))
    assert texts_in(saved(page)) == [URL] * 30


@pytest.mark.parametrize("symbology", [zxingcpp.MicroQRCode, zxingcpp.RMQRCode])
@pytest.mark.parametrize("scale", [1, 5])
def test_micro_and_rectangular_codes(symbology, scale):
    drawn = zxingcpp.create_barcode("example.org", symbology).to_image(scale=scale)
    assert texts_in(saved(Image.fromarray(np.array(drawn)))) == ["example.org"]


@pytest.mark.parametrize("symbology", [zxingcpp.DataMatrix, zxingcpp.Aztec, zxingcpp.Code128, zxingcpp.PDF417])
def test_other_barcodes_are_no_code(symbology):
    drawn = zxingcpp.create_barcode(URL, symbology).to_image(scale=4)
    assert texts_in(saved(Image.fromarray(np.array(drawn)))) == []


@pytest.mark.parametrize("boxes", [[(9, 9, 29, 29)], [(9, 9, 20, 24)], [(0, 12, 29, 20)], [(14, 0, 29, 29)]], ids=str)
@pytest.mark.parametrize("shade", [0, 255])
def test_a_code_seen_and_not_decoded_is_a_problem(boxes, shade):
    reading = Reading(saved(painted_over(*boxes, shade=shade)))
    assert (reading.texts, reading.problems) == ([], ["code-not-decoded"])


def test_an_unread_code_beside_a_read_one_is_a_problem():
    page = on_page((500, 250), (code_picture(OTHER_URL), (0, 0)), (painted_over((9, 9, 22, 24)), (250, 0)))
    reading = Reading(saved(page))
    assert (reading.texts, reading.problems) == ([OTHER_URL], ["code-not-decoded"])


@pytest.mark.parametrize("grain", [1, 3, 8])
def test_random_squares_are_no_code(grain):
    squares = np.random.default_rng(grain).integers(0, 2, (120, 120), np.uint8) * 255
    assert texts_in(saved(Image.fromarray(squares.repeat(grain, 0).repeat(grain, 1)))) == []


@pytest.mark.parametrize("size", [(1, 1), (7, 7), (3, 5000), (20000, 9), (161, 161)], ids=str)
def test_any_shape_of_blank_is_no_code(size):
    assert texts_in(saved(Image.new("L", size, 128))) == []


def test_alignment_patterns_are_where_the_standard_puts_them():
    for version in range(2, 41):
        fixed = layout.fixed_patterns(17 + 4 * version)
        assert (modules("1", border=0, version=version, mask=0) == (fixed > 0))[fixed != 0].all()


def test_zbar_keeps_bytes_and_passes_no_lone_part_as_whole():
    if not zbar.has_zbar():
        missing("libzbar")
    content = "café 本日".encode()
    assert [symbol.content for symbol in zbar.read_picture(np.asarray(code_picture(content)))] == [content]
    part = segno.make_sequence(URL, symbol_count=2)[0]
    assert zbar.read_picture(np.asarray(code_picture(part))) == []


def test_reading_needs_no_zbar(monkeypatch):
    monkeypatch.setattr(zbar, "_bindings", lambda: None)
    assert texts_in(code_png()) == [URL]
    assert Reading(saved(painted_over((9, 9, 22, 24)))).problems == ["code-not-decoded"]


def test_a_crowd_of_codes():
    texts = [str(number) for number in range(600)]
    placed = ((code_picture(text, scale=2, mask=0), (58 * (at % 30), 58 * (at // 30))) for at, text in enumerate(texts))
    assert sorted(texts_in(saved(on_page((1740, 1160), *placed))), key=int) == texts


def test_finder_shapes_amid_print_are_no_code():
    page = Image.new("L", (400, 400), 255)
    for top in range(0, 400, 11):
        ImageDraw.Draw(page).text((-top % 13 - 13, top), "The quick brown fox jumps over the lazy dog. " * 3, fill=0)
    for at in ((100, 101), (220, 101), (100, 221)):
        page.paste(code_picture(scale=3).crop((12, 12, 33, 33)), at)
    assert texts_in(saved(page)) == []
