"""Telling a page from what a site shows in its place."""

import re

from selectolax.lexbor import LexborHTMLParser

from sift.models.pages import NotRead
from sift.pages.extraction.missing import is_missing
from sift.urls.address import Address

# What such a page is called. The whole of a title's part has to match, so that an article on
# fixing "access denied" does not.
_NAMES = re.compile(
    r"""(?:(?:oops|whoops|sorry|error|http|[45]\d\d)\W*+)*+(?:
        | forbidden | unauthori[sz]ed | access\ (?:denied|restricted)
        | (?:internal\ )?server\ error | service\ (?:temporarily\ )?unavailable | bad\ gateway
        | gateway\ time-?out | too\ many\ requests | (?:request\ )?(?:blocked|rejected)
        | just\ a\ moment | attention\ required | one\ more\ step | security\ check | captcha
        | (?:human\ )?verification\ required | human\ verification | pardon\ our\ interruption
        | (?:please\ )?(?:log|sign)\ ?(?:in|on)(?:\ required|\ to\ .{1,30}|\ or\ sign\ up)?
        | we.ll\ be\ right\ back | (?:down\ for|under)\ maintenance | something\ went\ wrong
        | anmelden | connexion
        | iniciar\ sesión | ログイン | 登录
        | 安全验证
    )\W*+""",
    re.X,
)
_TITLE_PARTS = re.compile(r" [|·•–—-] ")
_DEMANDS = re.compile(
    r"""(?:enable|turn\ on|activate|requires?)\ (?:javascript|js\b|cookies)
    | javascript\ (?:is\ |must\ be\ )?(?:required|disabled|enabled|not\ available)
    | not\ a\ (?:ro)?bot | (?:are\ you|you\ are|you.re)\ (?:a\ )?(?:human|robot|real\ person)
    | checking\ (?:your\ browser|if\ the\ site) | unusual\ traffic | you\ have\ been\ blocked
    | (?:solving|computing|calculating)\ (?:an?\ |the\ )?(?:proof.of.work|challenge)
    | complete\ the\ (?:security\ check|captcha|challenge) | press\ (?:&|and)\ hold\ to\ confirm
    | if\ you\ are\ not\ redirected | unable\ to\ complete\ your\ request
    | (?:don.t|do\ not)\ have\ permission\ to\ (?:access|view)
    | (?:subscribe|log\ ?in|sign\ ?(?:in|up)|register|account)\ (?:\w+\ ){0,2}to
        \ (?:continue|keep\ reading|read|unlock|view\ this|see\ this|access\ this)
    | (?:must|need\ to)\ (?:be\ )?(?:log|sign)(?:ged|ed)?\ in(?!\ to\ (?:call|use|run))
    | (?:article|content|story|post)\ is\ (?:\w+\ ){0,2}(?:for|to)\ (?:\w+\ )?(?:subscriber|member)
    | already\ a\ subscriber | subscribers\ only
    | nur\ für\ abonnenten | réservé\ aux\ abonnés | exclusivo\ para\ suscriptores
    | 会員限定 | 有料会員 | 登录后(?:查看|阅读|继续) | javascript\ ?を有効 | 启用\ ?javascript""",
    re.X,
)
# A publisher's page for a paper shows the abstract and the references, and sells the rest.
_PAPER_FOR_SALE = re.compile(
    "preview of subscription content|access options to continue reading"
    "|get (?:full )?access to (?:this|the full version of this) article"
)
_CHECKING = re.compile(
    r"""(?:please\ wait\W+(?:while\ )?)?(?:we.re\ |we\ are\ )?(?:
      (?:making\ sure|checking|verifying|confirm|prov)\w*\ (?:that\ |if\ )?
      (?:you.{0,4}\ (?:not\ a\ (?:ro)?bot|(?:a\ )?human)|(?:your\ )?(?:browser|connection))
    | (?:browser|bot)\ (?:check|verification) | proof.of.work\ (?:check|challenge|required))\W*""",
    re.X,
)
_CHALLENGES = "#anubis_challenge, script[src*='/anubis/'], #pow-challenge, #cf-challenge-running"
_MAX_CHALLENGE_LENGTH = 4000
_MAX_NAMED_LENGTH = 1500
_MAX_DEMAND_LENGTH = 600
_MAX_SHELL_LENGTH = 100
_APP_ROOTS = "#root, #app, #__next, #__nuxt, app-root"


def refuse_stand_in(
    tree: LexborHTMLParser, title: str, text: str, address: Address, is_thread: bool
) -> None:
    """Raises `NotRead` unless this is the page itself. `text` is its main text."""
    headings = re.findall(r"^#{1,2} (.+)", text, re.M)[:1]
    names = [name.strip().lower() for name in (*_TITLE_PARTS.split(title), *headings)]
    names = [name for name in names if re.search(r"\w", name)]
    if is_missing([*names, *title.lower().split(": ")[:1]], text, address, is_thread):
        raise NotRead("not_found")
    is_short_wall = len(text) <= _MAX_NAMED_LENGTH and _is_wall(tree, names, text)
    if is_short_wall or _is_challenge(tree, names, text) or _sells_paper(tree):
        raise NotRead("wall")


def _is_wall(tree: LexborHTMLParser, names: list[str], text: str) -> bool:
    return (
        any(map(_NAMES.fullmatch, names))
        or (len(text) < _MAX_DEMAND_LENGTH and bool(_DEMANDS.search(text.lower())))
        or (len(text) < _MAX_DEMAND_LENGTH / 2 and bool(tree.css_first("main [type=password]")))
        or _is_shell(tree, text)
    )


def _is_challenge(tree: LexborHTMLParser, names: list[str], text: str) -> bool:
    """A proof of work may explain itself at length, so it is known by its script or its title."""
    if len(text) > _MAX_CHALLENGE_LENGTH:
        return False
    return any(map(_CHECKING.fullmatch, names)) or bool(tree.css_first(_CHALLENGES))


def _is_shell(tree: LexborHTMLParser, text: str) -> bool:
    if not re.search(r"\w", text):
        return True
    if len(text) > _MAX_SHELL_LENGTH or not tree.css_first("script"):
        return False
    has_sentence = re.search(r"\w[.!?](?:\s|$)|[。！？]", text)
    is_app = tree.css_first(_APP_ROOTS) or not tree.css_first("p, li, td, pre")
    return not has_sentence and bool(is_app or len(tree.tags("script")) > 3)


def _sells_paper(tree: LexborHTMLParser) -> bool:
    if not (tree.body and tree.head and tree.head.css_first("meta[name=citation_journal_title]")):
        return False
    return bool(_PAPER_FOR_SALE.search(tree.body.text().lower()))
