"""Words which suggest that a page is not what its host usually publishes.

They never decide a tier. They make a preset step aside, send a result to the LLM, or serve as
features for the embedded judge.
"""

import re

# What hijacked and rented sites are made to sell.
_PARASITE_GOODS = re.compile(
    r"\b(casinos?|kasinos?|cassinos?|slots?|gacor|togel|judi|poker|betting|sportsbooks?|bookmakers?"
    r"|gamstop|sportwetten|apuestas|paris sportifs|viagra|cialis|sildenafil|kamagra|modafinil"
    r"|phentermine|cbd|gummies|kratom|keto|fat burners?|(diet|weight loss) (pills|supplements?)"
    r"|male enhancement|testosterone boosters?|steroids|essay (writ\w+|services?)|write my"
    r"|payday|bad credit|(buy|free) (\w+ ){0,2}(followers|likes|robux)|escorts?|hookup|onlyfans"
    r"|psychics?|replica|iptv|presale|promo codes?|bonus codes?)\b|カジノ|バイアグラ"
)
_BUYING_LIST = re.compile(
    r"\b(best(?! (practices?|picture|actor|actress|director|of|ways?)\b)|top \d+|cheapest|coupons?"
    r"|promo codes?|discount codes?|deals|black friday|prime day|cyber monday|gift (guide|ideas)"
    r"|on sale|besten?|vergleich|testsieger|meilleure?s?|comparatif|mejores|melhores|migliori)\b"
)
# Narrower than a buying list: the headline itself is about things to buy.
_SHOPPING_LIST = (
    r"^(the |our )?(\d+ )?(very )?best (?!practices?|ways?|of\b|time).*\b(20\d\d|tested|reviewed)\b"
    r"|^(the )?\d+ best (?!practices|ways)|\b(to (buy|shop)|worth buying|can buy|on sale"
    r"|under [$£€]|(on|at|from) amazon|amazon (finds|shoppers)|(editors?|shoppers) (love|swear)"
    r"|gifts? for|gift (guide|ideas)|(best|top|day|friday|monday) deals|\d% off|must-haves?)"
)
_LISTS_OR_PRICES = r"^(the |these |our )?\d|\b(best|top|deals|gifts?|love|swear|shop|finds)\b|% off"
_NO_PRESCRIPTION = (
    r"\b((without|no) (an? )?(doctor'?s? |prior )?(prescription|rx|script)|ohne rezept|rezeptfrei"
    r"|sans ordonnance|sin receta|sem receita|senza ricetta)\b|処方箋(なし|不要)"
)
_PAID_LABEL = re.compile(
    r"\b(sponsored|advertorial|paid (post|content|program)|partner content|brand ?voice"
    r"|in partnership with|presented by|brought to you by|council post|press release|prnewswire"
    r"|globe newswire|business wire|anzeige|sponsorise|sponsorisé|patrocinado)\b"
    r"|[【\[]pr[】\]]|提供[:：]"
)
_SALES_PITCH = re.compile(
    r"\b(buy|order now|discount|bonus|cheap|free shipping|% off|money.back|no prescription"
    r"|supplements?|crypto|forex|vpns?|loans online|dating|kaufen|acheter|comprar)\b|通販|激安"
)


def sells_parasite_goods(text: str) -> bool:
    return bool(_PARASITE_GOODS.search(text.lower()))


def is_buying_list(text: str) -> bool:
    return bool(_BUYING_LIST.search(text.lower()))


def is_shopping_list(title: str) -> bool:
    title = title[:200].lower()
    return bool(re.search(_LISTS_OR_PRICES, title) and re.search(_SHOPPING_LIST, title))


def waives_a_prescription(text: str) -> bool:
    text = text.lower()
    is_medical = any(
        stem in text for stem in ("script", "rx", "rezept", "ordonn", "rece", "ricet", "処方")
    )
    return is_medical and bool(re.search(_NO_PRESCRIPTION, text))


def makes_a_sales_pitch(text: str) -> bool:
    return bool(_SALES_PITCH.search(text.lower()))


def has_paid_label(text: str) -> bool:
    return bool(_PAID_LABEL.search(text.lower()))


# These two serve only pages that were read, so they are compiled on first use.
def ranks_products(headline: str) -> bool:
    others = r"\b(alternatives|competitors|top(-rated)? \w+ \w+)\b|おすすめ|ランキング"
    return is_buying_list(headline) or bool(re.search(others, headline.lower()))


def tells_of_testing(heading: str) -> bool:
    openings = (
        r"how (we|i) (\w+ (and|&) )?(test|review|evaluat)"
        r"|(our|my) (test|review)\w* (method|process)"
        r"|test(ing)? method|so (haben wir ge)?teste[nt]|comment nous (avons )?test"
        r"|cómo (hemos )?proba|検証方法"
    )
    return bool(re.search(openings, heading.lower()))
