"""Payloads that open one of a phone's own apps: the dialler, messages, mail, maps and authenticators."""

from urllib.parse import unquote

from .fields import Fields, make_fields, query_pairs


def read_phone(scheme: str, body: str) -> Fields:
    return make_fields([("phone", unquote(body.removeprefix("//")))])


def read_sms(scheme: str, body: str) -> Fields:
    """Read `sms:NUMBER?body=TEXT` (RFC 5724, or with iOS's `&` or `;`) and `smsto:NUMBER:TEXT`."""
    body = body.removeprefix("//")
    end = min((body.index(mark) for mark in ":?&;" if mark in body), default=len(body))
    number, mark, rest = body[:end], body[end : end + 1], body[end + 1 :]
    parts = [("message", rest)] if mark == ":" else query_pairs(rest, {"body": "message", "subject": "subject"})
    return make_fields([("phone", unquote(number)), *parts])


def read_mail(scheme: str, body: str) -> Fields:
    if scheme == "smtp":
        return make_fields(zip(("email", "subject", "message"), body.split(":", 2), strict=False))
    to, _, query = body.partition("?")
    names = {"to": "email", "cc": "email", "bcc": "email", "subject": "subject", "body": "message"}
    return make_fields([("email", unquote(to)), *query_pairs(query, names)])


def read_place(scheme: str, body: str) -> Fields:
    position, _, query = body.partition("?")
    numbers = zip(("latitude", "longitude", "other"), position.replace(";", ",").split(",", 2), strict=False)
    return make_fields([*numbers, *query_pairs(query, {"q": "location"})])


def read_authenticator(scheme: str, body: str) -> Fields:
    """Read `otpauth://totp/ISSUER:ACCOUNT?secret=…`, and an export of many accounts, `otpauth-migration:`."""
    label, _, query = body.partition("?")
    issuer, _, account = unquote(label.removeprefix("//").partition("/")[2]).rpartition(":")
    pairs = query_pairs(query, {"secret": "secret", "data": "secret", "issuer": "issuer"})
    if ("issuer", issuer) not in pairs:
        pairs.insert(0, ("issuer", issuer))
    return make_fields([("account", account.strip()), *pairs])
