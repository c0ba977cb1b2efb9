"""The page as a person uses it."""

from playwright.sync_api import expect

from .chromium import as_file, scene

BLOCKED = "https://pay.blocked-parking.example/meter"
HONEST = "https://en.wikipedia.org/wiki/QR_code"
SHORT = "https://bit.ly/3abcDEF"
TRICK = "https://paypal.com@198.51.100.7/login"
WIFI = r"WIFI:T:WPA;S:Harbour Cafe;P:latte\;art99;;"


def code_file(text, name="code.png"):
    return as_file(scene((text, 250, 100, 400)), name)


def torn(*others, size=(900, 600)):
    """A code that is plain to see but cannot be read, beside any others."""
    picture = scene((BLOCKED, 450, 100, 400), *others, size=size)
    picture.paste("white", (590, 250, 720, 380))
    return picture


def type_in(page, text):
    page.locator("#text").fill(text)
    page.locator("#text").press("Enter")
    return answer(page)


def choose(page, *files):
    page.locator("#file-input").set_input_files(files)
    return answer(page)


def answer(page):
    """Wait for the final answer, and give each card's verdict or state."""
    expect(page.locator("#outcome .card").first).to_be_visible(timeout=60_000)
    expect(page.locator("#progress")).to_be_empty(timeout=60_000)
    return page.locator("#outcome .card").evaluate_all(
        "all => all.map(({dataset}) => dataset.verdict ?? dataset.state)"
    )


def posts(page, route):
    """A list that grows by each request to the route."""
    sent = []
    page.on("request", lambda request: route in request.url and sent.append(request))
    return sent
