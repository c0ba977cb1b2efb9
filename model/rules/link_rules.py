"""All the rules on one web link, with the cheap tests that spare most links most of them."""

import re

from ...features.address import Address, parse_address
from ...features.catalogue import reason
from ...features.links.brands import Brands
from ...features.links.hosts import NAMED_PAGES, PLATFORM, SHORTENER, SIGN_IN, TENANT
from ...features.results import Reason
from ..url_model import UrlModel
from .disguises import disguised_writing, name_before_at, wrapped_ipv4
from .homographs import has_foreign_doubles, latin_reading, mixes_alphabets, shown_name
from .imitation import borrowed_name, borrowed_page_name, government_in_front
from .installs import installed_file

# Suffixes that only vetted bodies can register under.
_VETTED = re.compile(
    r"(?:^|\.)(?:gov|edu|mil|int|bank|(?:gov|gouv|gob|govt|go|gv|gc|lg|edu|ac|mil|nhs|bank)\.[a-z]{2})$"
)
_LONGEST_HOST = 253  # RFC 1035


class LinkRules:
    def __init__(self, model: UrlModel, brands: Brands) -> None:
        self._model = model
        self._brands = brands

    def warnings(self, address: Address, roles: int, detail: str) -> tuple[Reason, ...]:
        """Give a reason for each rule that warns. `roles` and `detail` are what `Hosts.look_up` gives."""
        found: list[Reason | None] = []
        if address.userinfo:
            found.append(name_before_at(address))
        if not address.url.startswith(address.written):
            found.append(disguised_writing(address))
        if address.name:
            if imitation := self._imitation(address, roles):
                found.append(imitation)
        elif address.is_ip:
            found.append(wrapped_ipv4(address))
        if ("." in address.path or address.query or "%" in address.path) and installed_file(address):
            found.append(installed_file(address, self._is_reputable(address, roles) and not roles & PLATFORM))
        if roles & SIGN_IN:
            found.append(reason("account-link", app=detail))
        return tuple(filter(None, found)) if found else ()

    def _is_reputable(self, address: Address, roles: int) -> bool:
        """Tell whether the host's name is a brand's own, a well-known site's or a public body's."""
        if _VETTED.search(address.suffix):
            return True
        if roles & TENANT:
            return address.host in self._brands.domains
        return self._brands.owner(address) is not None or self._model.is_popular(address)

    def _imitation(self, address: Address, roles: int) -> Reason | None:
        subdomain, tenant = address.subdomain, bool(roles & TENANT)
        if tenant and not address.hosted:
            text = subdomain
        else:
            text = address.name if not subdomain or subdomain == "www" else f"{subdomain}.{address.name}"
        text = text.removeprefix("www.")[:_LONGEST_HOST]
        if "xn--" in text:
            found = self._homograph(text, address, tenant)
        else:
            found = borrowed_name(text, address, tenant, self._brands)
        if found is None and "go" in subdomain + address.name[:2] and subdomain:
            found = government_in_front(address)
        if found and not self._is_reputable(address, roles):
            return found
        return borrowed_page_name(address, self._brands) if roles & (NAMED_PAGES | SHORTENER) else None

    def _homograph(self, text: str, address: Address, tenant: bool) -> Reason | None:
        shown = shown_name(text)
        reading = latin_reading(shown)
        plain_words = set(re.split("[.-]", shown))
        for mention in self._brands.mentions(reading):
            name = mention.name
            whole_word = not mention.before[-1:].isalnum() and not mention.after[:1].isalnum()
            disguised = mention.spelling != "misspelt" and mention.written not in plain_words
            if whole_word and disguised and (not name.ordinary or has_foreign_doubles(shown) or len(name.text) > 4):
                return reason("homograph", shown=shown_name(address.host), real=name.brand.domain)
        if has_foreign_doubles(shown) and reading.isascii():
            double = parse_address(f"http://{reading}.{address.suffix}", self._model.suffixes)
            if double and double.domain != address.domain and self._model.is_popular(double):
                return reason("homograph", shown=shown_name(address.host), real=double.domain)
        if mixes_alphabets(shown):
            return reason("mixed-scripts", shown=shown_name(address.host))
        return borrowed_name(re.sub("[^a-z0-9.-]+", "-", reading), address, tenant, self._brands)
