"""Writes rows in the formats that users keep them in."""

import csv
import io
import json
import zipfile

from openpyxl import Workbook


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def json_records(rows):
    return "".join(json.dumps(dict(zip(rows[0], row, strict=True)), default=str) + "\n" for row in rows[1:]).encode()


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
