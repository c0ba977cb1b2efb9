from base64 import urlsafe_b64encode
from urllib.parse import quote

import pytest

from support.judging import checker

TARGET = "https://mill-house.example/a?b=1"
ESCAPED = quote(TARGET, safe="")
BASE64 = urlsafe_b64encode(TARGET.encode()).decode().rstrip("=")
WRAPPED = [
    f"https://nam02.safelinks.protection.outlook.com/ap/x?URL={ESCAPED}&data=05",
    f"https://urldefense.proofpoint.com/v1/url?u={ESCAPED}&k=x",
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__mill-2Dhouse.example_a-3Fb-3D1&d=Dw",
    f"https://urldefense.com/v3/__{TARGET}__;!!ab!cd$",
    "https://urldefense.com/v3/__https://mill-house.example/a*b*1__;Pz0!!ab$",
    "https://urldefense.us/v3/__https:/mill-house.example/a**B1__;P2I9!!ab$",
    f"https://www.google.com.br/url?sa=t&url={quote(ESCAPED)}",
    "https://www.google.de/amp/s/mill-house.example/a?b=1",
    "https://mill--house-example.cdn.ampproject.org/c/s/mill-house.example/a?b=1",
    f"https://www.bing.com/ck/a?!&&p=1&u=a1{BASE64}&ntb=1",
    f"https://r.search.yahoo.com/_ylt=A/RV=2/RU={ESCAPED}/RK=2",
    f"https://secure-web.cisco.com/1ab/{ESCAPED}",
    f"https://x1.r.us-east-1.awstrack.me/L0/{ESCAPED.replace('%3A', ':')}/1/0100",
    f"https://eu-west-1.protection.sophos.com/?d=mill-house.example&u={BASE64}",
    f"https://href.li/?{TARGET}",
    f"https://link.zhihu.com/?target={ESCAPED}",
]
MENTIONED = [
    f"https://harbin.example/out?x={ESCAPED}",
    f"https://harbin.example/out?{ESCAPED}",
    f"https://harbin.example/out?{TARGET}",
    f"https://harbin.example/out?x={BASE64}",
    f"https://harbin.example/out?x={''.join(f'%{ord(letter):02x}' for letter in TARGET)}",
    f"https://harbin.example/go/{TARGET}",
    f"https://harbin.example/go/{ESCAPED}/x",
    f"https://harbin.example/go/{BASE64}/x",
    f"https://harbin.example/#{TARGET}",
    f"https://harbin.example/#/out?to={ESCAPED}",
    f"https://harbin.example/#{BASE64}",
]


@pytest.mark.parametrize("url", WRAPPED)
def test_wrapper_takes_its_targets_verdict_and_score(url):
    wrapper, target = checker().check(url).links
    alone = checker().check(TARGET)
    assert target.url == TARGET
    assert (wrapper.verdict, wrapper.score) == (alone.verdict, alone.score)


@pytest.mark.parametrize("url", MENTIONED)
def test_target_in_any_link_is_found(url):
    assert [link.url for link in checker().check(url).links[1:]] == [TARGET]


@pytest.mark.parametrize(
    "url",
    [
        "https://mill--house-example.translate.goog/a?_x_tr_sl=de",
        "https://www.google.com/url?q=mill-house.example",
        "https://harbin.example/?redirect_to=mill-house.example/a",
        "https://harbin.example/?x=//mill-house.example/a",
    ],
)
def test_target_without_a_scheme(url):
    assert checker().check(url).links[1].host == "mill-house.example"


@pytest.mark.parametrize(
    "url",
    [
        "https://protect-eu.mimecast.com/s/AbCd?domain=wikipedia.org",
        "https://u1.ct.sendgrid.net/ls/click?upn=abc&x=https://wikipedia.org/",
        "https://www.google.com/url?q=%2Fsomewhere&x=https://wikipedia.org/",
        "https://urldefense.com/v3/cut-short",
        "https://l.facebook.com/l.php?u=https://tinyurl.com/abc",
        "https://harbin.page.link/",
    ],
)
def test_hidden_target_is_unknown_whatever_decoy_shows(url):
    assert checker().check(url).verdict == "unknown-destination"


@pytest.mark.parametrize(
    "back",
    ["https://www.harbin.example/done", "http://localhost:8080/cb", "harbinapp://cb", "/account", "https://intranet/"],
)
def test_return_address_is_no_target(back):
    result = checker().check(f"https://login.harbin.example/authorize?redirect_uri={quote(back, safe='')}")
    assert len(result.links) == 1
    assert result.verdict != "unknown-destination"


def test_wrapper_on_a_strangers_domain_is_judged_itself():
    result = checker().check("https://google.top/url?q=https://wikipedia.org/")
    assert "brand-elsewhere" in {reason.code for reason in result.links[0].reasons}


@pytest.mark.parametrize("wrapper", ["https://protect.checkpoint.com/v2/r01", "https://url.avanan.click/v2"])
@pytest.mark.parametrize("target", [TARGET, "https://www.paypal.com", "https://harbin.example/a_b.apk#c"])
def test_fenced_target_ends_at_its_fence(wrapper, target):
    links = checker().check(f"{wrapper}/___{target}___.YzJ1OmE").links
    assert links[1:] == checker().check(target).links
