"""What the pages share: their templates, and how they name things."""

import functools
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sift.rules.cautions import CAUTIONS
from sift.rules.names import TIER_NAMES, name_of
from sift.urls.address import parse_url, with_scheme

FOLDER = Path(__file__).with_name("templates")


@functools.cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "words": lambda name: str(name).replace("_", " "),
        "href": _href,
        "number": "{:,}".format,
    }
    environment.globals |= {"tier_names": TIER_NAMES, "name_of": name_of, "cautions": CAUTIONS}
    return environment


def _href(url: str | None) -> str | None:
    """Only an http or https address becomes a link."""
    return with_scheme(url) if url and parse_url(url) else None
