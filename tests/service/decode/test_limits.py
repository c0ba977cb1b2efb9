"""Bad input, and each limit just under and just over. These go through a real decoder process and its caps."""

import gzip
import struct
import zipfile
import zlib

import pypdfium2
import pytest
from PIL import Image

from qrvet.features.limits import MAX_FILE_BYTES, MAX_NESTING, MAX_PAGES
from qrvet.features.results import QrvetError
from qrvet.service import scan
from support.documents import mail, pdf, prose, vector_code, written, zipped
from support.drawing import URL, code_picture, code_png, on_page, saved


def refusal(content):
    with pytest.raises(QrvetError) as caught:
        scan(content, name="sample")
    assert payloads(code_png()) == [URL]  # the next file is read as usual
    return caught.value


def payloads(content):
    report = scan(content)
    assert report.problems == ()
    return [code.payload for code in report.codes]


def problems(content):
    report = scan(content)
    assert (report.complete, report.verdict) == (False, "unreadable")
    return [problem.code for problem in report.problems]


@pytest.mark.parametrize(
    "content",
    [
        b"Just some words.\n",
        bytes(500),
        b"\x07\x93<p>\x01\x02",
        b"MZ\x90\0",
        b'{"a": 1}',
        gzip.compress(bytes(9), mtime=0),
    ],
)
def test_other_kinds_of_file_are_refused(content):
    assert refusal(content).code == "unsupported-file"


def test_an_empty_file():
    assert refusal(b"").code == "empty-file"


WHOLE = {
    **{kind: saved(code_picture(scale=8), kind) for kind in ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "TIFF", "BMP")},
    "pdf": pdf(prose, vector_code()),
    "zip": zipped({"a.png": code_png()}),
    "svg": b'<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/><rect width="9" height="9"/></svg>',
    "svgz": gzip.compress(b'<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/></svg>'),
}


@pytest.mark.parametrize("kind", WHOLE)
@pytest.mark.parametrize("kept", [0.2, 0.5, 0.9])
def test_a_cut_off_file_is_never_clean(kind, kept):
    try:
        assert "damaged-file" in problems(WHOLE[kind][: int(kept * len(WHOLE[kind]))])
    except QrvetError as error:
        assert error.code == "damaged-file"


@pytest.mark.parametrize("kind", ["GIF", "TIFF", "PNG"])
def test_frames_before_a_cut_are_kept(kind):
    frames = [code_picture(), *(code_picture().rotate(angle) for angle in (5, 10, 15))]
    whole = saved(frames[0], kind, save_all=True, append_images=frames[1:])
    report = scan(whole[: len(whole) * 3 // 5])
    assert (report.codes[0].payload, report.problems[0].code) == (URL, "damaged-file")


def test_a_locked_pdf():
    error = refusal(pdf(vector_code(), encrypt="secret"))
    assert (error.code, error.detail) == ("locked-file", "sample is locked with a password.")


def test_a_locked_zip():
    content = bytearray(zipped({"a.png": code_png()}))
    content[content.index(b"PK\1\2") + 8] |= 1
    assert problems(bytes(content)) == ["locked-file"]


def test_the_size_of_a_file(tmp_path):
    assert payloads(code_png().ljust(MAX_FILE_BYTES, b"\0")) == [URL]
    assert "64 MB" in refusal(code_png().ljust(MAX_FILE_BYTES + 1, b"\0")).detail
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(100 * MAX_FILE_BYTES)
    assert refusal(tmp_path / "huge").code == "file-too-large"


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + code_png()[24:29]
    return code_png()[:12] + header + struct.pack(">I", zlib.crc32(header)) + code_png()[33:]


def jpeg_claiming(width, height, progressive=False):
    content = saved(code_picture(), "JPEG", progressive=progressive)
    at = content.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5
    return content[:at] + struct.pack(">HH", height, width) + content[at + 4 :]


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (png_claiming(8000, 8001), 64),
        (png_claiming(10**6, 10**6), 64),
        (b"GIF89a\xff\xff\xff\xff" + saved(code_picture(), "GIF")[10:], 64),
        (jpeg_claiming(15000, 14001), 210),
        (jpeg_claiming(65000, 65000), 210),
        (jpeg_claiming(8000, 8001, progressive=True), 64),
    ],
    ids=["png", "vast png", "gif", "jpeg", "vast jpeg", "progressive jpeg"],
)
def test_a_tiny_file_that_claims_a_huge_picture(content, limit):
    error = refusal(content)
    assert (error.code, error.detail) == ("picture-too-large", f"sample is over the limit of {limit} megapixels.")


@pytest.mark.parametrize(("kind", "size"), [("PNG", (8000, 8000)), ("JPEG", (15000, 14000))])
def test_the_largest_pictures_are_read(kind, size):
    (code,) = scan(saved(on_page(size, (code_picture(scale=8), (7000, 7000))), kind, compress_level=1)).codes
    assert code.payload == URL
    assert code.corners[0] == pytest.approx((7032, 7032), abs=2)


def long_pdf(pages):
    return pdf(*[lambda _: None] * (pages - 1), vector_code(module=1.5, at=(10, 60)), size=(70, 70))


def long_picture(kind):
    def make(pages):
        frames = [Image.new("L", (80, 80), index) for index in range(pages - 1)] + [
            on_page((80, 80), (code_picture(scale=2), (0, 0)))
        ]
        return saved(frames[0], kind, save_all=True, append_images=frames[1:])

    return make


@pytest.mark.parametrize("make", [long_pdf, long_picture("GIF"), long_picture("TIFF")], ids=["pdf", "gif", "tiff"])
def test_the_number_of_pages(make):
    assert payloads(make(MAX_PAGES)) == [URL]
    assert problems(make(MAX_PAGES + 1)) == ["too-many-pages"]


def test_nested_mail():
    def nested(depth):
        return mail(attached={"fwd.eml": nested(depth - 1)} if depth else {"a.pdf": pdf(vector_code())})

    assert payloads(bytes(nested(MAX_NESTING))) == [URL]
    assert problems(bytes(nested(MAX_NESTING + 1))) == ["nested-too-deep"]
    assert problems(b"From: a@example.org\nContent-Type: message/rfc822\n\n" * 5000) == ["nested-too-deep"]


def test_nested_archives():
    def nested(depth):
        return zipped({"a.zip": nested(depth - 1)} if depth else {"a.png": code_png()})

    assert payloads(nested(MAX_NESTING)) == [URL]
    assert problems(nested(MAX_NESTING + 1)) == ["nested-too-deep"]


def test_nested_pdfs():
    content = pdf(vector_code())
    for _ in range(10):
        document = pypdfium2.PdfDocument(pdf(lambda _: None, size=(20, 20)))
        document.new_attachment("a.pdf").set_data(content)
        content = written(document)
    assert problems(content) == ["nested-too-deep"]


def test_a_member_that_unpacks_too_large():
    assert payloads(zipped({"a.png": code_png().ljust(MAX_FILE_BYTES, b"\0")})) == [URL]
    huge = bytes(MAX_FILE_BYTES + 1)
    assert problems(zipped({"a": huge})) == ["enclosure-too-large"]
    assert refusal(gzip.compress(huge, 1)).code == "enclosure-too-large"


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_member_that_lies_about_its_size(compression):
    content = bytearray(zipped({"a": bytes(1_000_000)}, compression))
    struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, 100)
    assert problems(bytes(content)) == ["damaged-file"]


def test_an_archive_that_unpacks_without_end():
    content = code_png().ljust(30_000_000, b"\0")
    for copies in (1, 30, 30, 30):
        content = zipped(dict.fromkeys(map(str, range(copies)), content))
    assert problems(content) == ["unpacks-too-far"]


def test_the_number_of_members():
    assert payloads(zipped(dict.fromkeys(map(str, range(2000)), b"words"))) == []
    assert problems(zipped(dict.fromkeys(map(str, range(2001)), b"words"))) == ["unpacks-too-far"]


def test_xml_entities_that_multiply():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    assert refusal(f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]><svg>&e10;</svg>'.encode()).code == "damaged-file"
