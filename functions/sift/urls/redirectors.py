"""The known redirectors, archives and short-link services, and where each keeps its target.

Each pattern is matched against `host/path`, with no leading `www.`. An unknown site that merely
carries another URL is not here, and is judged as itself.
"""

import base64
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qs, unquote

from sift.urls.address import parse_url

Reader = Callable[[SplitResult], str | None]


class Redirector(NamedTuple):
    pattern: str
    read: Reader = lambda url: None  # the target, where the link shows it
    is_advertisement: bool = False
    is_archive: bool = False  # it serves a copy, which may outlive the page


def _parameter(*names: str) -> Reader:
    """Reads the target from these query parameters. Two that differ give None: one is a decoy."""

    def read(url: SplitResult) -> str | None:
        query = parse_qs(url.query)
        values = {value for name in names for value in query.get(name, ())}
        urls = {value for value in values if parse_url(value)} or values
        return urls.pop() if len(urls) == 1 else None

    return read


def _after(prefix: str) -> Reader:
    """Reads the target from the path after `prefix`, mending `https:/` with a slash missing."""

    def read(url: SplitResult) -> str | None:
        found = re.match(f"{prefix}(.+)", url.path)
        # A browser resolves `..` against the whole link, so it could climb out of this target.
        if not found or ".." in unquote(url.path).split("/"):
            return None
        rest = unquote(found[1]) if re.match(r"https?%3a", found[1], re.I) else found[1]
        return re.sub(r"^(https?:)/*", r"\1//", rest) + (f"?{url.query}" if url.query else "")

    return read


def _bing(url: SplitResult) -> str | None:
    code = (_parameter("u")(url) or "").removeprefix("a1")
    target = base64.urlsafe_b64decode(f"{code}==").decode()
    return unquote(target) if re.match(r"https?%3a", target, re.I) else target


def _yahoo(url: SplitResult) -> str | None:
    targets = re.findall(r"/RU=([^/]+)", url.path)
    return unquote(targets[0]) if len(targets) == 1 else None


def _google_cache(url: SplitResult) -> str | None:
    found = re.match(r"cache:(?:[\w-]{12}:)?(\S+)", _parameter("q")(url) or "")
    return found[1] if found else None


def _translated_host(url: SplitResult) -> str | None:
    """`www-my--site-com.translate.goog` stands for `www.my-site.com`."""
    if parse_qs(url.query).keys() & {"_x_tr_enc", "_x_tr_hp"}:  # part of the host is elsewhere
        return None
    label = (url.hostname or "").partition(".")[0]
    host = "-".join(part.replace("-", ".") for part in label.split("--"))
    query = "&".join(pair for pair in url.query.split("&") if not pair.startswith("_x_tr_"))
    return f"https://{host}{url.path}" + (f"?{query}" if query else "")


def _proofpoint_2(url: SplitResult) -> str | None:
    return unquote((_parameter("u")(url) or "").replace("-", "%").replace("_", "/"))


def _proofpoint_3(url: SplitResult) -> str | None:
    """Each `*` stands for characters kept in the link's tail. One in the host hides the host."""
    found = re.search(r"/v3/__(.+?)__;([\w-]*)!", url.geturl())
    if not found or "**" in found[1]:
        return None
    marks = iter(base64.urlsafe_b64decode(f"{found[2]}==").decode())
    return re.sub(r"^(https?:)/*", r"\1//", re.sub(r"\*", lambda _: next(marks, "*"), found[1]))


_SUB = r"([^/]+\.)?"
# Spelt out, because anyone can buy google.com.de or google.co.pl.
_GOOGLE = (
    r"google\.(com|ae|at|be|bg|by|ca|ch|cl|cz|de|dk|dz|ee|es|fi|fr|ge|gr|hr|hu|ie|iq|is|it|jo|kz|lk"
    r"|lt|lu|lv|md|mk|nl|no|pl|pt|ro|rs|ru|se|si|sk|tn|co\.(cr|id|il|in|jp|ke|kr|ma|nz|th|tz|ug|uk"
    r"|ve|za)|com\.(ar|au|bd|bo|br|co|cy|do|ec|eg|gh|gt|hk|kw|lb|mt|mx|my|ng|np|pe|ph|pk|pr|py|qa"
    r"|sa|sg|tr|tw|ua|uy|vn))"
)
_ARCHIVE_TODAY = r"archive\.(today|ph|is|li|md|vn|fo)/"
_SHORT_LINKS = """
    bit.ly bitly.com j.mp t.co tinyurl.com goo.gl maps.app.goo.gl share.google search.app g.co ow.ly
    buff.ly is.gd v.gd rebrand.ly cutt.ly shorturl.at tiny.cc rb.gy t.ly s.id lnkd.in fb.me dlvr.it
    ift.tt trib.al flip.it wp.me amzn.to a.co amzn.eu aka.ms apple.news geni.us bl.ink clck.ru vk.cc
    t.cn url.cn b23.tv pin.it redd.it nyti.ms wapo.st reut.rs bbc.in cnn.it hubs.ly hubs.li adf.ly
    ouo.io qrco.de tr.ee snip.ly perma.cc urlz.fr x.gd go.nature.com
    go.usa.gov go.nasa.gov on.ft.com on.wsj.com on.mktw.net rdcu.be
""".split()

REDIRECTORS = (
    # Search engines' paid placements
    Redirector(rf"({_GOOGLE}|googleadservices\.com)/(pagead/)?aclk", _parameter("adurl"), True),
    Redirector(rf"{_SUB}doubleclick\.net/(pcs/click|aclk|ddm/|searchads/)", is_advertisement=True),
    Redirector(rf"{_SUB}bing\.com/(aclick|aclk)", _bing, True),
    Redirector(rf"{_SUB}duckduckgo\.com/y\.js|yabs\.yandex\.(ru|com)/", is_advertisement=True),
    # Search engines and assistants
    Redirector(rf"{_SUB}{_GOOGLE}/url$", _parameter("q", "url")),
    Redirector(rf"scholar\.{_GOOGLE}/scholar_url", _parameter("url")),
    Redirector(rf"{_GOOGLE}/imgres", _parameter("imgurl", "imgrefurl")),
    Redirector(rf"{_GOOGLE}/goto|news\.google\.com/(rss/)?(articles|read)/"),
    Redirector(r"vertexaisearch\.cloud\.google\.com/grounding-api-redirect"),
    Redirector(rf"{_SUB}duckduckgo\.com/l/?$", _parameter("uddg")),
    Redirector(rf"{_SUB}bing\.com/ck/a", _bing),
    Redirector(rf"{_SUB}bing\.com/news/apiclick", _parameter("url")),
    Redirector(r"r\.search\.yahoo\.(com|co\.jp)/", _yahoo),
    Redirector(r"(baidu|sogou|so)\.com/link$|yandex\.(ru|com)/clck/"),
    # Social networks and forums
    Redirector(rf"{_SUB}(facebook|messenger)\.com/(l\.php|flx/warn)", _parameter("u")),
    Redirector(r"l\.(instagram\.com|threads\.(net|com))/", _parameter("u")),
    Redirector(rf"{_SUB}youtube\.com/redirect", _parameter("q")),
    Redirector(rf"{_SUB}linkedin\.com/(redir/|safety/go)", _parameter("url")),
    Redirector(r"out\.reddit\.com/|slack-redir\.net/link|medium\.com/r/?$", _parameter("url")),
    Redirector(r"steamcommunity\.com/linkfilter", _parameter("url", "u")),
    Redirector(r"go\.bsky\.app/redirect", _parameter("u")),
    Redirector(rf"{_SUB}vk\.(com|ru)/away\.php", _parameter("to")),
    Redirector(r"t\.umblr\.com/redirect", _parameter("z")),
    Redirector(r"disq\.us/url|(x|twitter)\.com/i/redirect|substack\.com/redirect/"),
    Redirector(r"link\.(zhihu\.com|juejin\.cn|csdn\.net)/|tiktok\.com/link/", _parameter("target")),
    Redirector(
        rf"{_SUB}pinterest\.com/offsite|translate\.yandex\.(com|ru)/translate", _parameter("url")
    ),
    Redirector(rf"{_SUB}govdelivery\.com/(cl0|track)"),
    Redirector(r"href\.li/", lambda url: url.query),
    # Mail scanners
    Redirector(rf"{_SUB}safelinks\.protection\.(outlook\.com|office365\.us)/", _parameter("url")),
    Redirector(r"statics\.teams\.cdn\.office\.net/evergreen-assets/safelinks", _parameter("url")),
    Redirector(r"urldefense\.(proofpoint\.com|com|us)/v1/", _parameter("u")),
    Redirector(r"urldefense\.(proofpoint\.com|com|us)/v2/", _proofpoint_2),
    Redirector(r"urldefense\.(proofpoint\.com|com|us)/v3/", _proofpoint_3),
    Redirector(r"linkprotect\.cudasvc\.com/url", _parameter("a")),
    Redirector(rf"{_SUB}trendmicro\.com/wis/clicktime/", _parameter("url")),
    Redirector(r"secure-web\.cisco\.com/", _after(r"/[^/]+/")),
    Redirector(rf"{_SUB}(mimecast|mimecastprotect)\.com/s/|{_SUB}protection\.sophos\.com/"),
    # Translators and AMP caches
    Redirector(r"[^/.]+\.translate\.goog/", _translated_host),
    Redirector(
        rf"translate\.({_GOOGLE}|googleusercontent\.com)/(translate|website)", _parameter("u")
    ),
    Redirector(r"(microsofttranslator|translatetheweb)\.com/(bv\.aspx|$)", _parameter("a")),
    Redirector(r"translated\.turbopages\.org/", _after(r"/proxy_u/[^/]+/https?/")),
    Redirector(rf"({_GOOGLE}|bing\.com)/amp/", _after(r"/amp/(?:s/)?")),
    Redirector(rf"{_SUB}(cdn\.ampproject\.org|bing-amp\.com)/.", _after(r"/[cv]/(?:s/)?")),
    # Archives and readers
    Redirector(
        r"((web|wayback)\.)?archive\.org/web/.",
        _after(r"/web/(?:[\d*]+(?:[a-z]{2}_)?/)?"),
        is_archive=True,
    ),
    Redirector(r"web\.archive\.org/(save|\d+)/.", _after(r"/\w+/"), is_archive=True),
    Redirector(r"wayback\.archive-it\.org/", _after(r"/\w+/[\d*]+\w*/"), is_archive=True),
    Redirector(
        r"(arquivo\.pt|webharvest\.gov|swap\.stanford\.edu|webarchive\.(org\.uk|loc\.gov"
        r"|nla\.gov\.au|(nationalarchives|nrscotland)\.gov\.uk))/(\w+/){0,2}[\d*+]+\w*/.",
        _after(r"/(?:\w+/){0,2}?[\d*+]+\w*/"),
        is_archive=True,
    ),
    Redirector(f"{_ARCHIVE_TODAY}.", _after(r"/(?:newest|oldest|[\d.-]+)/"), is_archive=True),
    Redirector(r"webcache\.googleusercontent\.com/search", _google_cache),
    Redirector(r"r\.jina\.ai/.", _after("/")),
    Redirector(f"({'|'.join(map(re.escape, _SHORT_LINKS))})/."),
)
