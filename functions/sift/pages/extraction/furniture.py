"""The names that sites give to what surrounds their content."""

import functools
import re

_TAGS = {"aside", "fieldset", "figcaption", "footer", "form", "menu", "noscript"}
_FURNITURE = set(
    """ad ads advert advertisement attribution author authors banner bio breadcrumb breadcrumbs
    byline caption cart categories complementary consent contentinfo cookie cookies copyright credit
    date dialog disclaimer disqus drawer filters footer form gallery gdpr header likes login
    masthead menu meta modal nav navbar navigation newsletter pager pagination popular popup promo
    rating recent recommendations recommended related reviews share sharedaddy sharing sidebar
    signup skip social subscribe tags toolbar trending""".split()
)
_IN_THREADS = _FURNITURE | set(
    """controls extras interaction joined notice postprofile profile reactions signature similar
    statistic stats userinfo""".split()
)
_COMMENTS = {"comment", "comments", "commentlist", "respond"}
_TELLING = _IN_THREADS | _COMMENTS
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
# These give an element's subject, state or style, as `tag-cookies` and `has-sidebar` do.
_NOT_A_ROLE = ("tag-", "category-", "has-", "with-", "no-", "is-", "elementor-")
_FURNITURE_SHARE = 0.5
_COMMENTS_SHARE = 0.97


def droppable_share(tag: str, names: str, is_thread: bool) -> float:
    """The share of a page's prose above which an element so named is content after all."""
    words = {word for name in names[:500].split() for word in _role_words(name)}
    if not is_thread and words & _COMMENTS:
        return _COMMENTS_SHARE
    if tag in _TAGS or words & (_IN_THREADS if is_thread else _FURNITURE):
        return _FURNITURE_SHARE
    return 0


@functools.lru_cache(2048)
def _role_words(name: str) -> frozenset[str]:
    words = () if name.startswith(_NOT_A_ROLE) else _WORD.findall(name)
    return frozenset(_TELLING.intersection(map(str.lower, words)))
