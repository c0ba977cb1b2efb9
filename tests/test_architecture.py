import ast
import doctest
import importlib
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from support.needs import ROOT

MAY_IMPORT = {
    "features": ("qrvet.features",),
    "model": ("qrvet.model", "qrvet.features"),
    "service": ("qrvet.service", "qrvet.model", "qrvet.features", "qrvet.client"),
    "client": ("qrvet.client", "qrvet.features.results", "qrvet.features.limits"),
    "model/trees": ("qrvet.model.trees", "qrvet.model.whole_file", "qrvet.features.results"),  # nothing of URLs
}
SOURCES = [path.relative_to(ROOT) for folder in list(MAY_IMPORT)[:4] for path in sorted((ROOT / folder).rglob("*.py"))]


def imports(source):
    package = ".".join(["qrvet", *source.parts[:-1]])
    for node in ast.walk(ast.parse((ROOT / source).read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    ours = [(str(each), name) for each in SOURCES if each.is_relative_to(folder) for name in imports(each)]
    ours = [(source, name) for source, name in ours if name.startswith("qrvet.")]
    assert ours
    assert [(source, name) for source, name in ours if not name.startswith(MAY_IMPORT[folder])] == []


def test_check_loads_nothing_heavy():
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
        "sys.argv = ['qrvet', 'check', 'https://example.com']; from qrvet.service.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = set(done.stderr.split())
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "scipy", "flask", "sqlalchemy", "PIL", "rich"}


@pytest.mark.parametrize("source", [each for each in SOURCES if ">>> " in (ROOT / each).read_text("utf-8")], ids=str)
def test_examples_in_docstrings(source):
    outcome = doctest.testmod(importlib.import_module(".".join(["qrvet", *source.with_suffix("").parts])))
    assert outcome.attempted
    assert not outcome.failed
