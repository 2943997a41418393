"""A publisher's small print: above all, that it earns from its links."""

import re

from sift.pages.evidence.text import says

_KEYWORDS = (
    *"commis affili compensat qualifying referral advertis provision comisi comiss prowizj".split(),
    "pay us",
)
_OTHER_SCRIPTS = "アフィリエイト アソシエイト プロモーション 佣金 수수료 комисси".split()
# Each is about the publisher itself, so that an article on affiliate marketing does not match.
_NOTICE = re.compile(
    r"\b(we|i|us|may|might)\b[^.?]{0,40}\b(earn|receive|get|make|collect|paid)s?\b[^.?]{0,30}"
    r"(commissions?|compensation|referral fees?)\b(?<!workers' compensation)"
    r"(?=[^.]{0,100}(link|purchas|buy|cost|click|partner|sign|product|sale|compan|provider))"
    r"|(link|purchas|buy|click|reader.supported)[^?]{0,90}\b(we|i|us|may|might)\b[^.?]{0,30}"
    r"\b(earn|receive|get|make|collect|paid|be)s?\b[^.?]{0,30}(commission|compensat|referral fee)"
    r"|(contains?|includes?|may (use|be)|(we|i) use|(these|some|below|page|post) are)"
    r" (\w+ ){0,2}affiliate links"
    r"|earns? (\w+ ){0,3}from qualifying purchases|\b(our|my) affiliate (links|partnerships)"
    r"|participa\w+ in (the amazon|various affiliate)|has affiliate partnerships"
    r"|advertis(er|ing) disclosure|(companies|partners) (that|who|which) compensate us"
    r"|(vendors|companies|partners|providers|advertisers|brands) (may )?pay us"
    r"|(is|are) an? (independent, )?advertising.supported (site|publisher|comparison)"
    r"|compensation (may|can) (impact|influence|affect)"
    r"|(erhalten wir|wir erhalten|erhalte ich|ich erhalte|bekommen? (wir|ich))[^.]{0,80}provision"
    r"|(enthält|sind|sogenannte|sog\.) (\w+ )?(affiliate|provisions).?links"
    r"|(contient|contenir) des liens (d.)?affili|(touch|percev|recev)ons[^.]{0,40}commission"
    r"|pouvons (toucher|percevoir|recevoir)[^.]{0,30}commission"
    r"|(recibimos|ganamos|podemos (recibir|ganar|receber|ganhar)|recebemos)[^.]{0,40}comis"
    r"|(contiene|incluye|contém|contenere) (enlaces|links?) d[ei] af+ilia"
    r"|(riceviamo|potremmo (ricevere|guadagnare))[^.]{0,40}commission"
    r"|(ontvangen|krijgen) (wij|we)[^.]{0,40}commissie|bevat affiliate|otrzym\w+my[^.]{0,40}prowiz"
    r"|アフィリエイト(広告|プログラム|リンク)[をがに][^。]{0,12}(利用|含|参加)"
    r"|アソシエイトとして|プロモーション[をが]含|我们[^。]{0,20}获得[^。]{0,8}佣金"
    r"|수수료를 (제공|지급)받|мы[^.]{0,20}получ[^.]{0,30}комисси"
)


def has_commission_notice(text: str) -> bool:
    return says(text, _KEYWORDS, _NOTICE) or says(text, _OTHER_SCRIPTS, _NOTICE)


def small_print(text: str) -> str:
    """The words around the last copyright sign."""
    at = max(text.rfind("©"), text.rfind("all rights reserved"))
    return text[max(0, at - 150) : at + 200] if at >= 0 else ""
