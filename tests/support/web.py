"""Calls the service: in this process through Flask's test client, or over loopback."""

import io
import socket
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

import segno
import urllib3
from click.testing import CliRunner

from qrvet.service import create_app
from qrvet.service.cli.main import qrvet
from qrvet.service.settings import Settings

HONEST = "https://www.wikipedia.org/"
DECEITFUL = "https://paypal.com@198.51.100.7/login"


@contextmanager
def app_client(folder, expander=None, **settings):
    app = create_app(Settings(data_dir=folder, **settings), expander=expander)
    # Logs wait for the close: written between two tests, they would escape pytest's capture.
    with patch("qrvet.service.web.runtime.LOG_SECONDS", 3600), closing(app.extensions["qrvet"]):
        yield app.test_client()


def command(*args, env=None):
    """Run a command in this process, which spares each call a second of imports."""
    return CliRunner().invoke(qrvet, list(map(str, args)), env=env, catch_exceptions=False)


def picture_of(text):
    picture = io.BytesIO()
    segno.make_qr(text).save(picture, kind="png", scale=5)
    return picture.getvalue()


def call(url, json=None, **options):
    """POST if there is a body, else GET, on a new connection and with no second try."""
    method = "GET" if json is None and not options.keys() & {"body", "fields"} else "POST"
    with urllib3.PoolManager(retries=False, timeout=60) as pool:
        return pool.request(method, url, json=json, **options)


def verdict_at(base, url):
    response = call(f"{base}/v1/check", {"url": url})
    assert response.status == 200, response.data
    return response.json()["verdict"]


def begin_request(port, start):
    """Send the start of a request, and leave the connection open."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    connection.sendall(start)
    return connection


def upload_head(size, path="/v1/scan"):
    return f"POST {path} HTTP/1.1\r\nHost: qrvet.test\r\nContent-Length: {size}\r\n\r\n".encode()


@contextmanager
def under_load(*jobs):
    """Run each job over and over in a thread of its own, and yield a list of outcomes for each."""
    outcomes, stopping = [[] for _ in jobs], threading.Event()

    def repeat(job, seen):
        while not stopping.wait(0.02):
            try:
                seen.append(job())
            except Exception as error:
                seen.append(repr(error))

    threads = [threading.Thread(target=repeat, args=pair) for pair in zip(jobs, outcomes, strict=True)]
    for thread in threads:
        thread.start()
    try:
        yield outcomes
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


@contextmanager
def mock_site(respond, tls=None):
    """Serve on loopback. `respond(request)` writes the raw answer to `request.wfile`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            respond(self)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=[0.02]).start()
        try:
            yield site.server_address[1]
        finally:
            site.shutdown()
