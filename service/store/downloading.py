"""Fetches a list whole, or not at all. Its address may hold a key, so no message repeats it."""

import re
import time
from importlib.metadata import version
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError, ProtocolError
from urllib3.util import make_headers, parse_url

from ...features.results import QrvetError

MAX_BYTES = 512 * 1024 * 1024
MAX_SECONDS = 600
SILENCE_SECONDS = 30
MAX_REDIRECTS = 5
PACKED_STARTS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"PK")

_KEY = re.compile(r"[\w-]{6,}")


def download(url: str) -> bytes:
    try:
        login = unquote(parse_url(url).auth or "") or None
        response = _pool(url).request(
            "GET",
            url,
            headers=make_headers(user_agent=f"qrvet/{version('qrvet')}", basic_auth=login),
            timeout=SILENCE_SECONDS,
            retries=urllib3.Retry(None, connect=0, read=0, other=0, status=0, redirect=MAX_REDIRECTS),
            preload_content=False,
        )
        with response:
            return _content(response)
    except HTTPError as error:
        cause = error.reason if isinstance(error, MaxRetryError) else error
        if isinstance(cause, ProtocolError):
            raise _failed("it was cut off") from None
        raise _failed(f"the server could not be reached or did not answer ({type(cause).__name__})") from None
    except ValueError:
        raise _failed("its address, or one that it redirects to, is malformed") from None


def without_keys(message: str, url: str) -> str:
    """Hide the parts of an address where a message quotes a server that repeats them, whole or cut short.

    >>> without_keys("Its download says 'Bad key: 0123abcd'.", "https://feed.example/download?key=0123abcdef")
    "Its download says 'Bad key: …'."
    """
    private = url.partition("://")[2]
    private += f" {unquote(private)}"
    keys = _KEY.findall(private)

    def hide(word: re.Match[str]) -> str:
        return "…" if word[0] in private or any(key in word[0] for key in keys) else word[0]

    return re.sub(r"""['"].*""", lambda quotation: _KEY.sub(hide, quotation[0]), message)


def _pool(url: str) -> urllib3.PoolManager:
    address = parse_url(url)
    proxy = None if proxy_bypass(address.host or "") else getproxies().get(address.scheme or "")
    return urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager()


def _content(response: urllib3.BaseHTTPResponse) -> bytes:
    if response.status != 200:
        raise _failed(f"the server answered with status {response.status}")
    content, deadline = bytearray(), time.monotonic() + MAX_SECONDS
    while piece := response.read1(1024 * 1024):
        content += piece
        if len(content) > MAX_BYTES or time.monotonic() > deadline:
            raise _failed(f"it is over the limit of {MAX_BYTES >> 20} MB or {MAX_SECONDS} s")
    # With no length to go by, text that stops inside a line is the only sign. Packed lists and JSON show their own.
    has_length = (
        response.headers.get("Content-Length", "").strip().isdecimal() or "Transfer-Encoding" in response.headers
    )
    is_lines = not content.lstrip().startswith((*PACKED_STARTS, b"[{", b"[\n", b"[\r", b"{"))
    if content and not has_length and is_lines and not content.endswith(b"\n"):
        raise _failed("it was cut off")
    return bytes(content)


def _failed(cause: str) -> QrvetError:
    return QrvetError("download-failed", f"The download failed: {cause}.")
