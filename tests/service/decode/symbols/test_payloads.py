import pytest
import segno
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageOps

from support.documents import zipped
from support.drawing import URL, Reading, code_picture, code_png, on_page, saved, texts_in

LEVELS = st.sampled_from("lmqh")


@settings(max_examples=80)
@given(
    st.text(min_size=1, max_size=200) | st.text("0123456789", min_size=1) | st.text("AZ09 $%*+-./:", min_size=1),
    LEVELS,
    st.integers(1, 4),
)
def test_any_text_is_read_back(text, level, scale):
    code = segno.make(text, error=level, encoding="utf-8")  # a Micro QR code where it fits
    assert texts_in(code_png(code, scale=scale)) == [text]


@settings(max_examples=60)
@given(st.binary(min_size=1, max_size=300), LEVELS)
def test_any_bytes_are_kept(content, level):
    (code,) = Reading(code_png(content, error=level, mode="byte")).codes
    assert (bytes.fromhex(code.hex) if code.hex else code.text.encode()) == content


def test_the_largest_code():
    assert texts_in(code_png("7" * 7089, scale=2)) == ["7" * 7089]


def test_binary_is_shown_as_latin_1_with_its_bytes():
    content = bytes(range(256))
    (code,) = Reading(code_png(content)).codes
    assert (code.text, code.hex) == (content.decode("latin-1"), content.hex())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "shift_jis") for text in ("本日のおすすめ", "ｸｰﾎﾟﾝ https://example.jp", "山田太郎", "メニュー: 1")),
        *((text, "gb18030") for text in ("欢迎光临", "张三", "WIFI:S:咖啡店;T:WPA;P:12345678;;", "扫码 😀 关注公众号")),
        *((text, "latin-1") for text in ("São Paulo", "Grüße aus Köln", "Prix: 5£", "Øresund", "déjà vu à Noël")),
        ("https://example.org/\u202e?a=\r\n\t", "utf-8"),
    ],
)
def test_text_with_no_stated_encoding(text, encoding):
    assert texts_in(code_png(text.encode(encoding))) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет", "cp1251"),
        ("Ελλάδα", "iso-8859-7"),
        ("한국어", "euc_kr"),
        ("繁體", "big5"),
        ("Ã©", "iso-8859-15"),
        ("é€", "utf-16-be"),
        ("é€", "utf-8"),
    ],
)
def test_an_eci_decides_the_encoding(text, encoding):
    assert texts_in(code_png(text, encoding=encoding, eci=True)) == [text]


@pytest.mark.parametrize(
    ("text", "mode"), [("漢字茗荷", "kanji"), ("书读百遍", "hanzi"), ("饕餮", "kanji"), ("饕餮", "hanzi")]
)
def test_kanji_and_hanzi_modes(text, mode):
    assert texts_in(code_png(text, mode=mode)) == [text]


def side_by_side(pictures):
    return saved(on_page((300 * len(pictures), 300), *((each, (300 * at, 0)) for at, each in enumerate(pictures))))


@pytest.mark.parametrize("text", [URL, "1234567890" * 9, "HTTPS://EXAMPLE.ORG/" * 12, "Grüße aus Köln € " * 8])
@pytest.mark.parametrize("level", "lh")
def test_parts_are_joined_in_their_own_order(text, level):
    first, second, third = map(code_picture, segno.make_sequence(text, symbol_count=3, error=level, encoding="utf-8"))
    assert texts_in(side_by_side([third, ImageOps.mirror(first), second.rotate(90)])) == [text]


def test_parts_are_joined_across_a_file():
    parts = segno.make_sequence(URL, symbol_count=2)
    assert texts_in(zipped({"b.png": code_png(parts[1]), "a.png": code_png(parts[0])})) == [URL]


def test_two_messages_are_kept_apart():
    texts = ["https://example.org/one", "https://example.net/two"]
    parts = [code_picture(part) for text in texts for part in segno.make_sequence(text, symbol_count=2)]
    assert sorted(texts_in(side_by_side(parts[::2] + parts[1::2]))) == sorted(texts)


@pytest.mark.parametrize("flipped", [None, (0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (1, 4)])
def test_a_lone_part_is_incomplete_even_with_its_header_spoilt(flipped):
    picture = code_picture(segno.make_sequence(URL, symbol_count=2, error="q")[0])
    if flipped:
        left, top = (picture.width - 4 * (5 + at) for at in flipped)
        picture.paste(255 - picture.getpixel((left, top)), (left, top, left + 4, top + 4))
    reading = Reading(saved(picture))
    assert reading.problems == ["missing-parts"]
    assert URL.startswith(reading.texts[0])


@pytest.mark.parametrize(("text", "flipped"), [("HTTPS://EXAMPLE.ORG", (1, 1)), ("1234567890", (0, 1))])
def test_a_whole_code_with_a_spoilt_header_is_no_part(text, flipped):
    picture = code_picture(text, error="q")
    left, top = (picture.width - 4 * (5 + at) for at in flipped)
    picture.paste(255 - picture.getpixel((left, top)), (left, top, left + 4, top + 4))
    assert texts_in(saved(picture)) == [text]
