"""Recognising what is shown, with status 200, where there is no page."""

import re

from sift.urls.address import Address

# The whole of a title's part, or of the first heading, has to match.
_NAMES = re.compile(
    r"""(?:(?:o+ps|whoops|uh.oh|sorry|error|http|fehler|erreur|404|410)\W*+)*(?:
        (?:404|410)(?:\W*error|\ page)?
        | (?:(?:the|this|that|requested)\ )*
          (?:\w+\ )?
          (?:(?:was|is)\ )?(?:not\ found|(?:could\ not|couldn.t|cannot|can.t)\ be\ found)
        | (?:(?:the|this|that)\ )?page\ (?:(?:does\ not|doesn.t|no\ longer)\ exists?
          |(?:isn.t|is\ not|is\ no\ longer)\ available)
        | we\ (?:could\ not|couldn.t|cannot|can.t)\ (?:seem\ to\ )?find\ (?:that|the|this|your)
          \ page.{0,30}
        | nothing\ (?:was\ )?found | page\ (?:is\ )?missing | no\ such\ page
        | seite\ (?:wurde\ )?nicht\ gefunden | page\ (?:introuvable|non\ trouvée)
        | p[áa]gina\ (?:no\ encontrada|não\ encontrada|non\ trovata|niet\ gevonden)
        | страница\ не\ найдена | .{0,6}ページ[がは]見つかりません.{0,3} | 页面不存在 | 页面未找到
        | 페이지를\ 찾을\ 수\ 없습니다
    )(?:\W*+(?:error|404|1))*\W*+""",
    re.X,
)
_PLACEHOLDERS = re.compile(
    r"example domain|welcome to nginx.*|apache2? .*(default|test) page.*|iis windows server"
    r"|default web site page"
)
_SAYS_SO = re.compile(
    r"""(?:page|article|url)\ (?:(?:that\ )?you\W.{1,30}\ |requested\ )?
    (?:(?:could\ not|couldn.t|cannot|can.t)\ be\ found|(?:does\ not|doesn.t|no\ longer)\ exist
    |was\ not\ found|is\ no\ longer\ available)""",
    re.X,
)
_PARKED = re.compile(
    r"""this\ (?:domain(?:\ name)?|website)
      \ (?:is|may\ be|has(?:\ been)?)\ (?:(?:available\ )?for\ (?:sale|purchase)|parked|expired)
    | (?:buy|get|inquire\ about)\ this\ domain | page\ is\ parked | parked\ free
    | diese\ domain\ (?:steht\ zum\ verkauf|kaufen)
    | ce\ (?:nom\ de\ )?domaine\ est\ à\ vendre | este\ dominio\ está\ (?:a\ la|en)\ venta""",
    re.X,
)
_ABOUT_ERRORS = re.compile(r"\b(404|410|not\W?found|be\Wfound|not\Wexist|nginx|apache2?)\b")
# Longer than these, a text is an article about such pages.
_MAX_SAID_LENGTH, _MAX_PARKED_LENGTH, _MAX_NAMED_LENGTH = 600, 1500, 6000


def is_missing(names: list[str], text: str, address: Address, is_thread: bool) -> bool:
    """`names` are the parts of the title and the first heading, in lower case."""
    if len(text) > _MAX_NAMED_LENGTH:
        return False
    text = text.lower()
    may_be_its_subject = is_thread or _ABOUT_ERRORS.search(address.path.lower().replace("_", "-"))
    if any(_NAMES.fullmatch(name) or _PLACEHOLDERS.fullmatch(name) for name in names):
        return len(text) < _MAX_SAID_LENGTH or not may_be_its_subject
    if len(text) < _MAX_SAID_LENGTH and _SAYS_SO.search(text):
        return not may_be_its_subject
    if len(text) > _MAX_PARKED_LENGTH:
        return False
    # Whatever name it calls the domain by, only its own counts.
    words = re.sub(
        rf"(the domain (name )?)?{re.escape(address.site)}", "this domain", " ".join([*names, text])
    )
    return bool(_PARKED.search(words))
