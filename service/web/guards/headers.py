"""What browsers are told to allow."""

from ...settings import Settings
from .clients import Environ

ALWAYS = [("X-Content-Type-Options", "nosniff"), ("Referrer-Policy", "no-referrer"), ("X-Frame-Options", "DENY")]
# The page and the manual state their own.
FOR_DATA = [("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"), ("Cache-Control", "no-store")]
FOR_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST"),
    ("Access-Control-Allow-Headers", "Authorization, Content-Disposition, Content-Type, Accept-Language"),
    ("Access-Control-Max-Age", "3600"),
]


def allowed_origin(environ: Environ, settings: Settings) -> str | None:
    if "*" in settings.cors_origins:
        return "*"
    origin = environ.get("HTTP_ORIGIN")
    return origin if origin in settings.cors_origins else None


def browser_headers(environ: Environ, settings: Settings) -> list[tuple[str, str]]:
    if not settings.cors_origins or environ.get("PATH_INFO") == "/metrics":
        return ALWAYS
    headers = [*ALWAYS, ("Vary", "Origin")]
    if origin := allowed_origin(environ, settings):
        headers += [("Access-Control-Allow-Origin", origin)]
        headers += [("Access-Control-Expose-Headers", "Retry-After, X-Request-ID")]
        if environ["REQUEST_METHOD"] == "OPTIONS":
            headers += FOR_PREFLIGHT
    return headers
