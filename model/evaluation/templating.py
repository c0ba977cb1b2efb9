"""The templates of the report and of the plots. Every value is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def percent(share: float | None, digits: int = 1) -> str:
    """
    >>> percent(0.1234), percent(0.0005, 2), percent(None)
    ('12.3%', '0.05%', '-')
    """
    return "-" if share is None else f"{share:.{digits}%}"


def render(template: str, **values: Any) -> str:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters |= {"percent": percent, "count": "{:,}".format}
    return templates.get_template(template).render(values)
