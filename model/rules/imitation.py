"""Rules on names that borrow a brand.

A brand's name alone proves little, since fans, resellers and namesakes use it too. So each mention earns points for
how deliberate it is and for what stands around it, and warns at ENOUGH.
"""

import re
from string import ascii_lowercase
from urllib.parse import unquote

from ...features.address import Address
from ...features.catalogue import reason
from ...features.links.brands import Brands, Mention
from ...features.links.hosts import is_home_suffix
from ...features.links.spelling import is_slip
from ...features.results import Reason
from .lures import CHEAP_SUFFIXES, FEE_LURES, LURES, OTHER_WORDS, vocabulary

ENOUGH = 3
# Fans, shops and programmers name honest projects after these brands. Hardly anyone does so after a bank.
_MUCH_DISCUSSED = frozenset({"technology", "entertainment", "shops-and-travel", "telecoms-and-utilities"})
_FALSE_ENDING = re.compile(r"[.-](?:com|net|org|gov|gouv|(?:co|ne|go|or)[.-]?(?:jp|uk))(?![a-z])")
_ANY_LURES = LURES | FEE_LURES


def borrowed_name(text: str, address: Address, tenant: bool, brands: Brands) -> Reason | None:
    """Judge the labels of a host that its owner chose. A `tenant` chose them on someone else's platform."""
    mentions = brands.mentions(text)
    if not mentions:
        return None
    if address.name in brands.names and not tenant and is_home_suffix(address.suffix):
        return None
    best, most = None, ENOUGH - 1
    for mention in mentions:
        if shown := _domain_in_front(mention, brands):
            return reason("domain-in-front", shown=shown, domain=address.domain)
        if mention.written != mention.name.text and mention.written in brands.names:
            continue  # another brand, spelt rightly
        if (earned := _points(mention, address, tenant)) > most:
            best, most = mention, earned
    if best is None:
        return None
    code = "brand-lookalike" if best.spelling != "exact" else "brand-on-platform" if tenant else "brand-elsewhere"
    return reason(code, brand=best.name.brand.title, real=best.name.brand.domain, host=address.host)


def borrowed_page_name(address: Address, brands: Brands) -> Reason | None:
    """Judge the name that a stranger gave a page or a short link, as in `sites.google.com/view/paypal-login`."""
    for part in unquote(address.path[:100]).lower().split("/")[1:3]:
        for mention in brands.mentions(part.replace("_", "-")) if len(part) > 7 else ():
            brand = mention.name.brand
            lured = vocabulary(brand.sector).read(f"{mention.before} {mention.after}")[0]
            if lured and _points(mention, address, tenant=True) > ENOUGH:
                return reason("brand-on-platform", brand=brand.title, real=brand.domain, host=address.host)
    return None


def made_of_lures(text: str, address: Address, tenant: bool) -> Reason | None:
    """Catch a name such as `unpaid-toll-notice`, which imitates an official site without naming one."""
    lures = _ANY_LURES.intersection(text.replace(".", "-").split("-"))
    if len(lures) < 2:
        return None
    cheap = tenant or address.suffix in CHEAP_SUFFIXES
    if len(lures) + cheap + (not LURES.isdisjoint(lures)) < 4:
        return None
    return reason("lure-words", host=address.host, words=", ".join(sorted(lures, key=text.index)))


def _points(mention: Mention, address: Address, tenant: bool) -> int:
    name, before, after = mention.name, mention.before, mention.after
    words = vocabulary(name.brand.sector)
    left, right = (
        before[len(before.rstrip(ascii_lowercase)) :],
        after[: len(after) - len(after.lstrip(ascii_lowercase))],
    )
    if len(name.text) < 4 and left not in ("", "my"):
        return 0  # too many words end in -ing and -ups
    apart = words.split(right) is not None and words.split(left) is not None
    if not apart and (name.ordinary or len(name.text) < 4 or (left and right and len(name.text) < 6)):
        return 0
    if left + mention.written + right in OTHER_WORDS:
        return 0
    alone = before[-1:] in ("", ".") and after[:1] in ("", ".")
    in_subdomain = "." in after and not tenant
    # A country's own suffix is where a brand's branches and its namesakes live.
    local = address.suffix != "com" and is_home_suffix(address.suffix) and not in_subdomain and not tenant
    if mention.spelling == "exact":
        total = 1 if name.ordinary or not apart else 2
        total += total == 2 and not (alone or local or name.brand.sector in _MUCH_DISCUSSED)
    elif mention.spelling == "disguised":
        total = _for_disguise(mention, apart, alone)
    else:
        total = _for_misspelling(mention, alone and not in_subdomain, alone and (local or tenant))
    if not total:
        return 0
    lures, unknown = words.read(f"{before} {after}")
    total += min(len(lures), 2) + (bool(lures) and not unknown)
    if address.suffix in CHEAP_SUFFIXES:
        total += 1 + (in_subdomain and apart)
    elif tenant and lures:
        total += 1
    if total == ENOUGH - 1:
        lures, unknown = words.read(" ".join(address.path[:100].lower().split("/")[:3]))
        total += bool(lures) and unknown < 2
    return total


def _for_disguise(mention: Mention, apart: bool, alone: bool) -> int:
    name = mention.name
    if name.text.isdigit() or (len(name.text) < 4 and name.ordinary):
        return 0
    if not apart or len(name.text) < 4:
        return 1
    if name.ordinary or len(name.text) == 4:
        return 3 if alone and len(name.text) > 3 + name.ordinary and not mention.written.isalpha() else 1
    return 3


def _for_misspelling(mention: Mention, is_the_name: bool, may_be_namesake: bool) -> int:
    size = len(mention.name.text)
    if not is_slip(mention.written, mention.name.text):
        return 0 if size < 6 else 3 if is_the_name and size > 9 else 1
    return 3 if is_the_name and not (may_be_namesake and size < 9) else 2


def _domain_in_front(mention: Mention, brands: Brands) -> str | None:
    """Find `paypal.com` in `paypal.com.example.net` and `paypal.com-example.net`."""
    if mention.after[:1] not in (".", "-") or mention.before[-1:].isalpha():
        return None
    labels = re.split("[.-]", mention.after[1:], maxsplit=2)
    for size in (2, 1):
        shown = ".".join([mention.written, *labels[:size]])
        if mention.after[0] == "." and shown in brands.domains:
            return shown
    ending = _FALSE_ENDING.match(mention.after)
    return mention.written + ending[0] if ending and mention.spelling == "exact" and not mention.name.ordinary else None
