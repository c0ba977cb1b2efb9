"""Runs the installed command as a user would."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

QRVET = str(Path(sysconfig.get_path("scripts")) / "qrvet")


def qrvet(*args, stdin="", env=None, timeout=300):
    return subprocess.run(
        [QRVET, *map(str, args)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        timeout=timeout,
    )


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]
