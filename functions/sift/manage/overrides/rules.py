"""A line of a list: a domain, or a rule from uBlacklist, an ad blocker, a hosts file or Goggles."""

import re

from sift.errors import InputError
from sift.text.plain import one_line

_MATCH_PATTERN = re.compile(r"(?:\*|https?)://(?:\*\.)?(\S*?)/?\*?", re.I)
_AD_RULE = re.compile(r"\|\|([^\s^$]+)\^?(?:\$(?:(?:important|all|document|doc),?)+)?", re.I)
_HOME_PAGE = re.compile(r"\*://[^/]+/")
_IP_ADDRESS = re.compile(r"\d+(\.\d+){3}|[0-9a-f]*:[0-9a-f:]+(%\w+)?")
_THIS_MACHINE = re.compile(
    r"localhost(\.localdomain)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0", re.I
)
# With no dot, a word is more often a title or an expression than an intranet's host.
_SITE = re.compile(
    r"(https?://\S+|(\*?\.)?[^\s/.,;|$=]+(\.[^\s/.,;|$=]+)+\.?(/[^\s,;|]*)?|tier:\w+)", re.I
)


def sites_in(line: str) -> tuple[list[str], str | None]:
    """The line's subjects, and its action if it has one. Raises `InputError` if it is no rule."""
    first, *rest = line.split()
    if line.startswith("@"):
        raise InputError("An exception (@) is not imported. To trust it, add it as keep.")
    if line.startswith(("/", "title", "url/")) and line.rstrip("i").endswith("/"):
        raise InputError("A regular expression cannot be an override.")
    if _HOME_PAGE.fullmatch(line):
        raise InputError("It matches only a home page, and an override would cover the site.")
    if rest and _IP_ADDRESS.fullmatch(first):
        return [host for host in rest if not _THIS_MACHINE.fullmatch(host)], None
    if line.startswith("$") and "site=" in line:
        return _goggle(line)
    if rule := _AD_RULE.fullmatch(line) or (
        (line.startswith("*") or line.endswith("*")) and _MATCH_PATTERN.fullmatch(line)
    ):
        return [rule[1] or line], None
    if _SITE.fullmatch(site := line.strip("\"',;")) and not re.search("[,;|]", site):
        return [site], None
    raise InputError(f"'{one_line(line, 60)}' is not a domain, or a rule for a whole site.")


def _goggle(line: str) -> tuple[list[str], str | None]:
    options = dict(option.strip().partition("=")[::2] for option in line[1:].split(","))
    if options.keys() == {"site", "discard"}:
        return [options["site"]], None
    if options.keys() == {"site", "downrank"}:
        return [options["site"]], "tag"
    raise InputError("Only discard and downrank are imported. To trust a site, add it as keep.")
