"""Real PostgreSQL, Redis and nginx, each in a folder of its own and on a loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg

from .needs import ROOT, program
from .server import eventually, kill_family

# Debian keeps these off a plain user's path.
PATH = os.pathsep.join(
    [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), os.environ["PATH"], "/usr/sbin"]
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Daemon:
    stop_signal = signal.SIGTERM

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.command, self.process = [], None
        # PostgreSQL refuses to run as root.
        self.account = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        if self.account:
            shutil.chown(folder, 65534, 65534)
        self.log_file = folder / "log"
        self.log_file.touch()
        self.log_file.chmod(0o666)

    def start(self):
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, cwd=self.folder, **self.account)

        def is_ready():
            assert self.process.poll() is None, self.log_file.read_text()
            return self.answers()

        eventually(is_ready, 120)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        kill_family(self.process.pid)
        self.process.wait()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)


class Postgres(Daemon):
    stop_signal = signal.SIGINT

    def __init__(self, folder):
        super().__init__(folder)
        initdb = [
            program("initdb", PATH),
            "-D",
            "data",
            "-U",
            "qrvet",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run(initdb, check=True, capture_output=True, cwd=folder, **self.account)
        self.command = [program("postgres", PATH), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def url(self, name):
        return f"postgresql://qrvet:database-password@127.0.0.1:{self.port}/{name}"

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Daemon):
    def __init__(self, folder):
        super().__init__(folder)
        self.command = [program("redis-server", PATH), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"


class Nginx(Daemon):
    """Runs deploy/nginx.conf, with only its addresses and its folder changed."""

    def __init__(self, folder, first_port, second_port):
        super().__init__(folder)
        configuration = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "qrvet-1:8000": f"127.0.0.1:{first_port}",
            "qrvet-2:8000": f"127.0.0.1:{second_port}",
            "listen 8080": f"listen 127.0.0.1:{self.port}",
            "/tmp/nginx": f"{folder}/nginx",
        }.items():
            assert theirs in configuration
            configuration = configuration.replace(theirs, ours)
        (folder / "nginx.conf").write_text(configuration)
        self.command = [program("nginx", PATH), "-c", str(folder / "nginx.conf"), "-e", "stderr", "-g", "daemon off;"]
        self.url = f"http://127.0.0.1:{self.port}"


@contextmanager
def running(kind, *args):
    # Not pytest's folder, which another user may not enter.
    with tempfile.TemporaryDirectory(prefix="qrvet-test-") as folder:
        daemon = kind(Path(folder), *args)
        try:
            daemon.start()
            yield daemon
        finally:
            daemon.stop()
