"""The names that sites give to what surrounds their content. A name is evidence, and no proof."""

import functools
import re
from enum import IntEnum


class Sign(IntEnum):
    """How strongly an element's names say that it is not content."""

    NONE = 0
    WEAK = 1  # such a word is often the subject of a section, or a style
    STRONG = 2
    COMMENTS = 3


_TAGS = {
    **dict.fromkeys(("aside", "fieldset", "figure", "footer", "form", "menu"), Sign.WEAK),
    **dict.fromkeys(("figcaption", "noscript"), Sign.STRONG),
}
_WEAK = """author authors banner banners btn button cart categories consent cookie cookies cta date
    dialog disclaimer drawer feedback filters gallery gdpr header login menu modal popular promo
    rating recent recommendations recommended share sharing social tags""".split()
_STRONG = """ad ads advert advertisement attribution bio breadcrumb breadcrumbs byline
    caption complementary contentinfo copyright credit disqus footer form likes masthead meta nav
    navbar navigation newsletter pager pagination popup related reviews sharedaddy sidebar signup
    skip subscribe toolbar trending""".split()
_AROUND_POSTS = """actions controls extra extras interaction joined notice pairs postprofile profile
    reactions signature similar smallfont statistic stats userdetails userinfo""".split()
_IN_THREADS = dict.fromkeys(_WEAK, Sign.WEAK) | dict.fromkeys(_STRONG + _AROUND_POSTS, Sign.STRONG)
_ELSEWHERE = {
    **dict.fromkeys(_WEAK, Sign.WEAK),
    **dict.fromkeys(_STRONG, Sign.STRONG),
    **dict.fromkeys(("comment", "comments", "commentlist", "respond"), Sign.COMMENTS),
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
# These give an element's subject, state or style, as `tag-cookies` and `has-sidebar` do.
_NOT_A_ROLE = ("tag-", "category-", "has-", "with-", "no-", "is-", "elementor-", "Mso")
# The whole of a heading under which a page points to other pages.
ELSEWHERE_HEADING = re.compile(
    r"#+ (?:(?:related|similar|recent|latest|popular|trending|recommended|more|other|featured)"
    r" (?:\w+ )?(?:articles?|posts?|stories|content|news|products|topics|threads|reads|links)"
    r"|related|read (?:more|next)|you (?:may|might) (?:also )?(?:like|be interested in|enjoy)"
    r"|more (?:from|like) .{1,30}|about the authors?|leave a (?:reply|comment).*|share this.{0,12}"
    r"|(?:subscribe|sign up) (?:to|for) .{1,40}|most (?:read|popular)|up next|keep reading)\W*",
    re.I,
)


def sign_of(tag: str, names: str, is_thread: bool) -> Sign:
    sign = _TAGS.get(tag, Sign.NONE)
    for name in names[:500].split():
        if (found := _sign_of_name(name, is_thread)) > sign:
            sign = found
    return sign


@functools.lru_cache(8192)
def _sign_of_name(name: str, is_thread: bool) -> Sign:
    signs = _IN_THREADS if is_thread else _ELSEWHERE
    telling = signs.keys() & map(str.lower, _WORD.findall(name))
    return (
        max(map(signs.__getitem__, telling))
        if telling and not name.startswith(_NOT_A_ROLE)
        else Sign.NONE
    )
