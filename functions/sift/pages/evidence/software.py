"""The software that a page was made with."""

import re

from selectolax.lexbor import LexborHTMLParser

from sift.urls.address import Address

_FORUMS = (
    "Discourse vBulletin phpBB XenForo MyBB Flarum NodeBB Invision WoltLab FluxBB bbPress".split()
)
_FORUM_ROOTS = {
    "XF": "XenForo",
    "XenForo": "XenForo",
    "phpbb": "phpBB",
    "vbulletin_html": "vBulletin",
    "ipsLayout_body": "Invision",
    "bbpress-forums": "bbPress",
    "lia-body": "Khoros",
    "vanilla_discussion_index": "Vanilla",
    "flarum-loading": "Flarum",
}
_CREDIT = re.compile(r"(?:powered|software|platform) by:? (\w+)")
# WooCommerce is left out: it loads on every page of any blog that has it installed.
_SHOPS = {
    "Shopify": ("cdn.shopify.com", "/cdn/shop/"),
    "BigCommerce": ("bigcommerce.com/s-",),
    "Magento": ("/mage/", "magento"),
    "Salesforce Commerce": ("demandware.static",),
    "PrestaShop": ("prestashop",),
    "Shopware": ("shopware",),
}
_HOST = re.compile(r"//(?:[\w-]+\.)*?([\w-]+\.(?:com?\.)?[a-z]+)/")


def assets(tree: LexborHTMLParser) -> str:
    """The addresses of its scripts and style sheets."""
    nodes = tree.css("script[src], link[rel=stylesheet]")[:150]
    return " ".join((n.attrs.get("src") or n.attrs.get("href") or "")[:120] for n in nodes).lower()


def hosts(assets: str, address: Address) -> list[str]:
    return sorted(set(_HOST.findall(assets)) - {address.site})


def forum(tree: LexborHTMLParser, generator: str, text: str) -> str | None:
    if root := tree.css_first(", ".join(f"#{name}" for name in _FORUM_ROOTS)):
        return _FORUM_ROOTS.get(root.id or "")
    credited = {*generator.split(), *_CREDIT.findall(text[-1000:])}
    return next((name for name in _FORUMS if name.lower() in credited), None)


def shop(traces: str) -> str | None:
    return next((name for name, signs in _SHOPS.items() if any(s in traces for s in signs)), None)
