"""Exports on demand, so that importing a package costs only what is used of it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def export_on_demand(package: str, modules: dict[str, str]) -> Callable[[str], Any]:
    """Make a package's `__getattr__` from a map of each public name to its relative module."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(modules[name], package), name)

    return find
