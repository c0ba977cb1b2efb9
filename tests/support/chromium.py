"""Drives the Chromium on PATH, which may reach loopback and nothing else."""

import io
import random
from contextlib import contextmanager

import segno
from PIL import Image
from playwright.sync_api import sync_playwright

from .needs import program

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    # A name under .test is this machine, but a browser does not count it as a secure origin.
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium(*flags, profile=None):
    """Give a browser; or, with a folder for its profile, its one lasting context."""
    options = {"executable_path": program("chromium"), "args": [*FLAGS, *flags]}
    with sync_playwright() as playwright:
        launcher = playwright.chromium
        with (
            launcher.launch_persistent_context(profile, **options) if profile else launcher.launch(**options) as browser
        ):
            yield browser


def scene(*codes, size=(900, 600), grain=0):
    """A picture of codes, each `(text, left, top, side)`. `grain` adds a sensor's noise."""
    picture = Image.new("L", size, 205)
    for text, left, top, side in codes:
        drawn = io.BytesIO()
        segno.make_qr(text, encoding="utf-8").save(drawn, kind="png", scale=10)
        picture.paste(Image.open(drawn).convert("L").resize((side, side), Image.Resampling.BOX), (left, top))
    if grain:
        picture = Image.blend(picture, Image.frombytes("L", size, random.Random(0).randbytes(size[0] * size[1])), grain)
    return picture.convert("RGB")


def as_file(picture, name="code.png", **options):
    """In the form that Playwright hands to a file input."""
    kind = Image.registered_extensions()["." + name.rpartition(".")[2]]
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return {"name": name, "mimeType": Image.MIME[kind], "buffer": content.getvalue()}
