"""Runs the real `qrvet serve` on a free loopback port."""

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from .cli import QRVET


def eventually(condition, seconds=30):
    """Give the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return value


@dataclass
class Server:
    process: subprocess.Popen
    folder: Path
    url: str = ""

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def output(self):
        return (self.folder / "stdout").read_text("utf-8")

    def log(self):
        return (self.folder / "stderr").read_text("utf-8")

    def events(self, name):
        entries = map(json.loads, self.log().split("\n")[:-1])
        return [entry for entry in entries if entry["event"] == name]

    def workers(self):
        return [child for child in psutil.Process(self.process.pid).children() if is_running(child)]

    def replace_workers(self):
        old = eventually(self.workers)
        for worker in old:
            worker.kill()
        eventually(lambda: len(set(self.workers()) - set(old)) == len(old))

    def listeners(self):
        return [one for one in psutil.Process(self.process.pid).net_connections() if one.status == psutil.CONN_LISTEN]

    def kill(self):
        """End the server and all that it started, without warning."""
        with suppress(psutil.NoSuchProcess):
            kill_family(self.process.pid)
        self.process.wait()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill_family(pid):
    parent = psutil.Process(pid)
    parent.suspend()  # or it might replace a child meanwhile
    for process in [*parent.children(recursive=True), parent]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@contextmanager
def running_server(*args, env=None, program=(QRVET,)):
    """Yield a `Server`. It has one worker and a free port, unless `args` say otherwise."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
            process = subprocess.Popen(
                [*program, "serve", "--port", "0", "--workers", "1", *map(str, args)],
                env=os.environ | {"TMPDIR": name} | {key: str(value) for key, value in (env or {}).items()},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
        server = Server(process, folder)

        def announced():
            assert process.poll() is None, server.log()
            return re.search(r"qrvet is at (\S+)/\n", server.output())

        try:
            # The port is open by then, so a request waits for the first worker.
            server.url = eventually(announced, 120)[1]
            yield server
        finally:
            if process.poll() is None:
                process.send_signal(signal.SIGINT)
                try:
                    process.wait(20)
                except subprocess.TimeoutExpired:
                    server.kill()
