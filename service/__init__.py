"""Decoding files, the Flask app, the store and the command line."""

from typing import TYPE_CHECKING

from ..features.lazy import export_on_demand

if TYPE_CHECKING:
    from .scanning import scan
    from .web.app import create_app

__all__ = ["create_app", "scan"]
__getattr__ = export_on_demand(__name__, {"create_app": ".web.app", "scan": ".scanning"})
