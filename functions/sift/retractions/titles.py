"""The marks that publishers put on the title of a paper with a notice."""

import re

from sift.models.items import Notice
from sift.urls.address import Address

_OPENING = r"(?i)\W{0,3}(pdf\W{1,3}|(full article|frontiers)\s?[:|]\s?)?"
_COLON = r"\s?[:：]"
_RETRACTED = (
    rf"{_OPENING}(retracted|withdrawn)( (article|paper|chapter|manuscript))?"
    rf"({_COLON}|\]|\)|\s[-–—]\s)"
)
_SHOUTED = r"RETRACTED [A-Z]?[a-z]"
_RETRACTED_AFTER = r"(?i)[\[(]retracted( article| publication)?([\])]|\. see )"
_CONCERN = (
    rf"{_OPENING}(editorial |temporary )?expression of concern"
    rf"( (for|on|to|about|regarding)\b)?({_COLON}|\]|\.?$|\s?[–—]|\s-\s|\s[\"“‘'])"
)
# Journals report on retractions too, and their news has DOIs.
_NEWS = r"/(news|blogs?|content/article)/|/d41586-"


def notice_in(title: str) -> Notice | None:
    """The word must stand apart as a label, as it does not in "Retracted eardrum"."""
    if (
        re.match(_RETRACTED, title)
        or re.match(_SHOUTED, title)
        or re.search(_RETRACTED_AFTER, title)
    ):
        return "retracted"
    return "concern" if re.match(_CONCERN, title) else None


def names_a_retracted_paper(title: str) -> bool:
    """These marks are used of little but papers, so they count on any site."""
    return title.removeprefix("(PDF) ").startswith(("RETRACTED ARTICLE:", "RETRACTED:"))


def is_news(address: Address | None) -> bool:
    return bool(address and re.search(_NEWS, address.path))
