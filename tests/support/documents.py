"""Makes the documents, archives and mail that carry codes."""

import base64
import io
import zipfile
from email.message import EmailMessage

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from .drawing import URL, modules


def data_url(content, kind="image/png"):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def written(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def pdf(*pages, size=A4, **options):
    """Each page is a function that draws on a ReportLab canvas."""
    canvas = Canvas(io.BytesIO(), pagesize=size, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    return canvas.getpdfdata()


def vector_code(text=URL, module=3.0, at=(100, 400)):
    def draw(canvas):
        for y, row in enumerate(modules(text, border=0)):
            for x in row.nonzero()[0]:
                canvas.rect(at[0] + x * module, at[1] - (y + 1) * module, module, module, stroke=0, fill=1)

    return draw


def prose(canvas):
    for line in range(50):
        canvas.drawString(
            50, 790 - 15 * line, f"{line}. The quick brown fox jumps over the lazy dog, 0123456789 (OH#@)."
        )


def mail(text="Hello.", html=None, inline=None, attached=None):
    """`inline` maps content ids to PNGs, and `attached` maps file names to bytes or to other mails."""
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "desk@example.org", "reader@example.com", "Notice"
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
        for content_id, png in (inline or {}).items():
            message.get_payload()[1].add_related(png, "image", "png", cid=f"<{content_id}>")
    for name, content in (attached or {}).items():
        kind = {} if isinstance(content, EmailMessage) else {"maintype": "application", "subtype": "octet-stream"}
        message.add_attachment(content, filename=name, **kind)
    return message


def block_lines(glyphs, text=URL, border=2):
    """Draw with one of two glyphs for each module, light then dark, or one of four for each pair of rows."""
    dark = modules(text, border).astype(int)
    if len(glyphs) == 4:
        dark = modules(text, border + 1).astype(int)
        dark = dark[:-1:2] + 2 * dark[1::2]
    return ["".join(glyphs[index] for index in row) for row in dark]
