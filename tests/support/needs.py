"""What some tests need beyond the repository. Without it they skip, except in CI, where they fail."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"needs {what}")


def shared(relative):
    """A file or folder of the labelled data beside the checkout."""
    if not (SHARED / relative).exists():
        missing(f"../shared/{relative}")
    return SHARED / relative


def program(name, path=None):
    return shutil.which(name, path=path) or missing(f"the program {name}")
