import os
import subprocess
import sys

import pytest

from support.chromium import as_file, scene
from support.cli import QRVET, json_lines, qrvet
from support.page import HONEST, TRICK, WIFI, code_file, torn

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names, pipes and terminals")


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(code_file(text)["buffer"])
    return path


def outcomes(done):
    return [answer.get("verdict") or answer["error"]["code"] for answer in json_lines(done.stdout)]


def test_folders_are_walked_in_order_with_failures_in_place(tmp_path):
    names = ["a.png", "b/a.png", "b/c/a.png", "c.png"]
    paths = [save(tmp_path / "in" / name, HONEST) for name in reversed(names)][::-1]
    paths[1].write_bytes(b"")
    (tmp_path / "bare").mkdir()
    others = [tmp_path / "gone.png", tmp_path / "bare"]
    done = qrvet("scan", "--json", tmp_path / "in", *others)
    assert [answer["file"] for answer in json_lines(done.stdout)] == [str(path) for path in paths + others]
    assert outcomes(done) == ["no-known-risk", "empty-file", *["no-known-risk"] * 2, "cannot-read-file", "empty-folder"]
    assert done.returncode == 2
    assert "Scanning" not in done.stderr


def test_readable_output_and_a_warnings_status(tmp_path):
    done = qrvet("scan", save(tmp_path / "a.png", TRICK), save(tmp_path / "b.png", WIFI), tmp_path / "gone")
    assert done.returncode == 1
    assert all(part in done.stdout for part in ("hxxps://paypal[.]com", "Harbour Cafe", "ERROR"))
    assert "art99" not in done.stdout


@pytest.mark.parametrize(("draw", "verdict", "status"), [(scene, "no-code", 0), (torn, "unreadable", 2)])
def test_standard_input_and_the_status_of_an_incomplete_read(draw, verdict, status):
    done = subprocess.run([QRVET, "scan", "--json", "-"], input=as_file(draw())["buffer"], capture_output=True)
    assert (json_lines(done.stdout.decode())[0]["verdict"], done.returncode) == (verdict, status)


@on_linux
def test_odd_entries_neither_hang_nor_pass_unseen(tmp_path):
    os.mkfifo(tmp_path / "a")
    (tmp_path / "b").symlink_to(tmp_path)
    (tmp_path / "c").symlink_to(tmp_path / "c")
    save(tmp_path / os.fsdecode(b"d\xff\x1b[2J.png"), HONEST)
    assert outcomes(qrvet("scan", "--json", tmp_path)) == [*["not-a-file"] * 3, "no-known-risk"]
    assert r"\x1b[2J.png" in qrvet("scan", tmp_path).stdout


@on_linux
def test_progress_shows_on_a_terminal_and_stays_out_of_the_answers(tmp_path):
    screen, terminal = os.openpty()
    paths = [save(tmp_path / name, HONEST) for name in "ab"]
    done = subprocess.run([QRVET, "scan", "--json", *paths], stdout=subprocess.PIPE, stderr=terminal, text=True)
    assert b"Scanning file 2 of 2" in os.read(screen, 4096)
    assert outcomes(done) == ["no-known-risk"] * 2
    os.close(screen)
    os.close(terminal)
