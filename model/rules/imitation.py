"""Rules on names that borrow a brand.

A brand's name alone proves little, since fans, resellers and namesakes use it too. So each mention earns points for
how deliberate it is and for what stands around it, and warns at ENOUGH.
"""

import re
from urllib.parse import unquote

from ...features.address import Address
from ...features.catalogue import reason
from ...features.links.brands import Brands, Mention
from ...features.links.hosts import is_home_suffix
from ...features.links.spelling import is_slip
from ...features.results import Reason
from .lures import cheap_suffixes, vocabulary

ENOUGH = 3
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_FALSE_ENDING = re.compile(r"[.-](?:com|net|org|gov|gouv|(?:co|ne|go|or)[.-]?(?:jp|uk))(?![a-z])")
_GOVERNMENT = re.compile(r"(?:^|\.)((?:[a-z0-9-]++\.)?(?:gov|gouv|gob)(?:\.[a-z]{2})?)[.-]")


def points(mention: Mention, address: Address, tenant: bool) -> int:
    name, before, after = mention.name, mention.before, mention.after
    words = vocabulary(name.brand.sector)
    left, right = before[len(before.rstrip(_LETTERS)) :], after[: len(after) - len(after.lstrip(_LETTERS))]
    apart = words.split(left) is not None and words.split(right) is not None
    if not apart and (name.ordinary or (left and right and len(name.text) < 6) or len(name.text) < 4):
        return 0
    alone = before[-1:] in ("", ".") and after[:1] in ("", ".")
    own_name = tenant or "." not in after
    total = _for_spelling(mention, apart, alone, own_name)
    if total < 0:
        return 0
    lures, unknown = words.read(f"{before} {after}")
    total += min(len(lures), 2)
    if lures and not unknown:
        total += 1
    if address.suffix in cheap_suffixes() or (tenant and not alone):
        total += 1
    if total == ENOUGH - 1 and words.read(address.path[:100].lower())[0]:
        total += 1
    return total


def _for_spelling(mention: Mention, apart: bool, alone: bool, own_name: bool) -> int:
    name = mention.name
    if mention.spelling == "misspelt":
        return (3 if alone and own_name else 2) if is_slip(mention.written, name.text) else 1
    if mention.spelling == "disguised":
        if len(name.text) < 4 or name.text.isdigit():
            return -1 if name.ordinary or not apart else 1
        if len(name.text) > 4 and apart:
            return 2 if name.ordinary else 3
    if name.ordinary:
        return 1
    return 2 if apart else 1


def borrowed_name(text: str, address: Address, tenant: bool, brands: Brands) -> Reason | None:
    """Judge the labels of a host that its owner chose. A `tenant` chose them on someone else's platform."""
    mentions = brands.mentions(text)
    if not mentions:
        return None
    for mention in mentions:
        if mention.spelling == "exact" and not tenant and mention.name.text == address.name.replace("-", ""):
            if is_home_suffix(address.suffix) and mention.written == address.name and "." not in mention.after:
                return None
    best, most = None, ENOUGH - 1
    for mention in mentions:
        brand = mention.name.brand
        if shown := _domain_in_front(mention, brands):
            return reason("brand-in-front", shown=shown, domain=address.domain)
        if mention.spelling == "misspelt" and mention.written in brands.names:
            continue
        if (earned := points(mention, address, tenant)) > most:
            best, most = mention, earned
    if best is None:
        return None
    brand = best.name.brand
    code = "brand-lookalike" if best.spelling != "exact" else "brand-on-platform" if tenant else "brand-elsewhere"
    return reason(code, brand=brand.title, real=brand.domain, host=address.host)


def _domain_in_front(mention: Mention, brands: Brands) -> str | None:
    """Find `paypal.com` in `paypal.com.example.net` and `paypal.com-example.net`."""
    if mention.before[-1:].isalpha() or mention.after[:1] not in (".", "-"):
        return None
    labels = re.split("[.-]", mention.after[1:], maxsplit=2)
    for size in (2, 1):
        shown = ".".join([mention.written, *labels[:size]])
        if mention.after[0] == "." and shown in brands.domains:
            return shown
    ending = _FALSE_ENDING.match(mention.after)
    return mention.written + ending[0] if ending and not mention.name.ordinary else None


def government_in_front(address: Address) -> Reason | None:
    """Find `gov.uk` in `www.gov.uk.example.com`, and `ca.gov` in `dmv.ca.gov-pay.example`."""
    found = _GOVERNMENT.search(f"{address.subdomain}.{address.name}")
    if found is None or "." not in found[1]:
        return None
    return reason("brand-in-front", shown=found[1].removeprefix("www."), domain=address.domain)


def borrowed_page_name(address: Address, brands: Brands) -> Reason | None:
    """Judge the name that a stranger gave a page or a short link, as in `sites.google.com/view/paypal-login`."""
    text = re.sub("[^a-z0-9-]+", ".", unquote(address.path[:100]).lower().replace("_", "-"))
    for mention in brands.mentions(text):
        brand = mention.name.brand
        lured = vocabulary(brand.sector).read(f"{mention.before} {mention.after}")[0]
        if lured and points(mention, address, tenant=False) > ENOUGH:
            return reason("brand-on-platform", brand=brand.title, real=brand.domain, host=address.host)
    return None
