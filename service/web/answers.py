"""Turns results and errors into responses."""

from functools import lru_cache
from http import HTTPStatus

import msgspec
from flask import Request, Response
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from ...features.catalogue import LANGUAGES, translate
from ...features.results import QrvetError
from .guards.headers import FOR_DATA
from .problems import OTHER_STATUS, RETRY_SECONDS, STATUSES, Refusal
from .schemas import LOOKUP_PATH, GoogleError, GoogleFailure, Problem

PROBLEM_TYPE = "application/problem+json"
GOOGLE_STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    405: "UNIMPLEMENTED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
# The operator finds the cause in the log; it names their files and machines.
PUBLIC_DETAILS = {
    "store-unavailable": "The report was not saved, because the store cannot be reached. Try again later.",
    "damaged-lists": "The block lists cannot be read, so nothing was checked. Try again later.",
}


def answer(content: object, status: int = 200, content_type: str = "application/json") -> Response:
    return Response(msgspec.json.encode(content), status, FOR_DATA, content_type=content_type)


def translated_answer(request: Request, content: object) -> Response:
    header = request.environ.get("HTTP_ACCEPT_LANGUAGE")
    if header is None:
        return answer(content)
    language = _language(header[:200])
    response = answer(translate(content, language))
    response.content_language = language
    return response


def failure(path: str, error: QrvetError) -> Response:
    status = STATUSES.get(error.code, OTHER_STATUS)
    detail = PUBLIC_DETAILS.get(error.code, error.detail)
    if path == LOOKUP_PATH:
        status = status if status in GOOGLE_STATUSES else 400
        response = answer(GoogleFailure(GoogleError(status, detail, GOOGLE_STATUSES[status])), status)
    else:
        problem = Problem("about:blank", HTTPStatus(status).phrase, status, detail, error.code)
        response = answer(problem, status, PROBLEM_TYPE)
    if status in (429, 503):
        response.headers["Retry-After"] = (isinstance(error, Refusal) and error.retry_seconds) or RETRY_SECONDS
    elif status == 401:
        response.headers["WWW-Authenticate"] = 'Bearer realm="qrvet"'  # Google's client cannot parse it with no realm
    return response


@lru_cache(256)
def _language(header: str) -> str:
    """Pick the first that we speak, whatever its region.

    >>> _language("fr, zh-CN;q=0.9, en;q=0.8")
    'zh'
    """
    accepted = parse_accept_header(header, LanguageAccept)
    wanted = (tag.lower().replace("_", "-").partition("-")[0] for tag, quality in accepted if quality)
    return next((language for language in wanted if language in LANGUAGES), LANGUAGES[0])
