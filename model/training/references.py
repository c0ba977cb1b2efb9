"""Freezes today's reference tables for a new model."""

import tomllib

from ...features.links.brands import shipped_brands
from ...features.links.hosts import HOSTS_FILE
from ..attribute_sets import References
from ..scorers.popularity import Popularity


def current_references(popularity: Popularity) -> References:
    brands = sorted(text for text, name in shipped_brands().names.items() if not name.ordinary)
    return References(tomllib.loads(HOSTS_FILE.read_text("utf-8")), brands, popularity)
