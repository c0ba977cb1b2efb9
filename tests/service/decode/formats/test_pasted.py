import binascii
from base64 import b64encode, encodebytes

import pytest

from support.documents import block_lines, data_url, mail, zipped
from support.drawing import URL, Reading, code_png

PNG = code_png()
HEAD = b"From: desk@example.org\nSubject: Notice\n"
HTML_HEAD = HEAD + b"Content-Type: text/html\nContent-Transfer-Encoding:"
PAGE = "<pre>{}</pre>".format("\n".join(block_lines(" ▀▄█"))).encode()
SOURCE = bytes(mail(html="<html><p>Hello.</p></html>", attached={"a.png": PNG}))
UUENCODED = b"".join(binascii.b2a_uu(PNG[start : start + 45]) for start in range(0, len(PNG), 45))


def calendar(content, more=b""):
    line = b"ATTACH;ENCODING=BASE64;VALUE=BINARY;X-FILENAME=notice:" + b64encode(content)
    folded = b"\r\n ".join(line[start : start + 74] for start in range(0, len(line), 74))
    return b"BEGIN:VCALENDAR\r\n" + more + folded + b"\r\nEND:VCALENDAR\r\n"


CARRIERS = {
    "space after the encoding": HTML_HEAD + b" base64 \n\n" + encodebytes(PAGE),
    "folded encoding": HTML_HEAD + b"\n Base64 (comment)\n\n" + encodebytes(PAGE),
    "padding midway": HTML_HEAD + b" base64\n\n" + encodebytes(b"<p>Hi</p> ") + encodebytes(PAGE),
    "no type": HEAD + b"Content-Transfer-Encoding: base64\n\n" + encodebytes(PNG),
    "broken header": b"Received: by a\nserver of ours\n" + SOURCE,
    "bounce": HEAD + b"\nThis is a copy of the message.\n\n" + SOURCE,
    "bounce of one part": HEAD + b"\nA copy:\n\n" + HTML_HEAD + b" base64\n\n" + encodebytes(PAGE),
    "title above": b"Original message\r\n\r\n" + SOURCE.replace(b"\n", b"\r\n"),
    "joined on": bytes(mail(html="<p>Hello.")) + SOURCE,
    "apple": b"%d   \n%b<plist/>" % (len(SOURCE), SOURCE),
    "bare separators": b"From \r\n" + HTML_HEAD + b" 7bit\n\n<p>Hello.\nFrom \r\n" + SOURCE,
    "uuencoded": HEAD + b"\nbegin 644 a.png\n" + UUENCODED + b"`\nend\n",
    "calendar": calendar(PNG),
    "calendar with HTML": calendar(zipped({"a.png": PNG}), b"X-ALT-DESC:<html><p>Hello.</p></html>\r\n"),
    "stated charset": ('<meta charset="gbk"><pre>' + "\n".join(block_lines("□■"))).encode("gbk"),
    "both forms": bytes(mail(f"[{data_url(PNG)}]", html=f'<img src="{data_url(PNG)}">')),
}


@pytest.mark.parametrize("name", CARRIERS)
def test_a_code_is_found_once_however_it_is_carried(name):
    reading = Reading(CARRIERS[name])
    assert (reading.texts, reading.problems) == ([URL], [])


def test_quoted_headers_and_talk_of_formats_are_only_text():
    reading = Reading(HEAD + b"\nIt starts %PDF-1.7 and has\nContent-Type: multipart/mixed; boundary=a\n\nThanks\n")
    assert (reading.texts, reading.problems) == ([], [])


def open_document(address):
    content = f'<o xmlns:draw="d" xmlns:xlink="x"><draw:image xlink:href="{address}"/></o>'
    return zipped({"META-INF/manifest.xml": "<m/>", "content.xml": content, "Pictures/a.png": PNG})


@pytest.mark.parametrize(
    ("content", "problems"),
    [
        (open_document("Pictures/a.png"), []),
        (open_document("https://pictures.example/a.png"), ["outside-pictures"]),
        (rb'{\rtf1{\field{\*\fldinst INCLUDEPICTURE "https://pictures.example/a" \\d}}}', ["outside-pictures"]),
        (zipped({"[Content_Types].xml": "<Types/>", "Pages/1.fpage": "<FixedPage/>"}), ["drawing-not-read"]),
    ],
    ids=["own picture", "linked picture", "rtf", "xps"],
)
def test_what_a_document_shows_unread_is_a_problem(content, problems):
    assert Reading(content).problems == problems
