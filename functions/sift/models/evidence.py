"""What a page shows about who published it and why."""

from dataclasses import dataclass, field
from typing import NamedTuple

_SELLING_PAGES = ("pricing", "demo", "trial", "quote", "services", "products", "cart")


class Observation(NamedTuple):
    """One thing that was seen. The phrase is sift's own wording, and quotes no page text."""

    kind: str
    phrase: str


class Markup(NamedTuple):
    """The page's own strings, for the embedded judge to weigh. They are never shown or logged."""

    folders: tuple[str, ...] = ()  # where its links to its own site lead
    labels: tuple[str, ...] = ()  # the short texts of its links
    tools: tuple[str, ...] = ()  # script hosts, generator, and structured-data types
    ending: str = ""  # its last words, which are usually the footer


@dataclass(frozen=True)
class Evidence:
    paid_mark: bool = False
    names_funder: bool = False  # "sponsored by", on what may be a study
    affiliate_links: int = 0
    commission_notice: bool = False
    referral_links: int = 0  # tracked links to other sites, which may or may not be paid
    linked_sites: int = 0
    site_pages: frozenset[str] = frozenset()  # the kinds of page that its own site has
    ranks_products: bool = False
    ranks_itself: bool = False  # the site's own name heads one of the ranking's entries
    own_name_count: int = 0
    forum_software: str | None = None
    shop_software: str | None = None
    # The rest is what a page says in its own favour, and anyone can type it.
    testing_method: bool = False
    byline: bool = False
    scholarly: bool = False
    doi: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    citation_title: str | None = field(default=None, repr=False)
    markup: Markup | None = field(default=None, repr=False)  # None for a PDF or plain text

    @property
    def earns_commission(self) -> bool:
        return self.commission_notice or self.affiliate_links > 0

    @property
    def is_paid_for_referrals(self) -> bool:
        """A directory earns from tracked links, but a vendor's own list may carry them too."""
        return self.earns_commission or (self.referral_links > 2 and not self.selling_pages)

    @property
    def selling_pages(self) -> list[str]:
        return [kind for kind in _SELLING_PAGES if kind in self.site_pages]

    @property
    def sells_what_it_ranks(self) -> bool:
        return self.ranks_itself and bool(self.selling_pages)

    def observations(self) -> list[Observation]:
        selling = self.selling_pages[:2]
        seen = {
            "paid_content": self.paid_mark and "Marked as paid content",
            "affiliate_links": counted(self.affiliate_links, "affiliate link"),
            "commission_notice": self.commission_notice and "A commission notice",
            "referral_links": counted(self.referral_links, "tracked referral link"),
            "sells_what_it_ranks": self.sells_what_it_ranks
            and "Ranks products in a market where it sells",
            "selling_pages": selling and f"The site has {' and '.join(selling)} pages",
            "forum_software": self.forum_software and f"Forum software ({self.forum_software})",
            "shop_software": self.shop_software and f"Shop software ({self.shop_software})",
            "testing_method": self.testing_method and "Says that it tests products",
            "byline": self.byline and "Names an author",
            "scholarly_metadata": self.scholarly and "Carries citation metadata",
        }
        return [Observation(kind, phrase) for kind, phrase in seen.items() if phrase]


def counted(number: int, thing: str) -> str:
    """Such as "3 links", or an empty string if the number is 0."""
    return f"{number:,} {thing}{'s' * (number > 1)}" if number else ""
