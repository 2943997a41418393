"""Writing another format's paragraphs as Markdown."""

import re
from typing import NamedTuple
from urllib.parse import quote


class Converted(NamedTuple):
    markdown: str
    places: list[int]  # for each of its lines: the line, paragraph or page that it came from


def joined(paragraphs: list[tuple[str, int]]) -> Converted:
    said = [(" ".join(text.split()), place) for text, place in paragraphs if text.strip()]
    return Converted(
        "\n\n".join(text for text, _ in said), [place for _, place in said for _ in "12"]
    )


def escaped(text: str) -> str:
    """Square brackets stay, since they are citation markers in any format."""
    return re.sub(r"[`*<|\\]", r"\\\g<0>", text)


def link(label: str, url: str) -> str:
    label = re.sub(r"[][]", r"\\\g<0>", label.replace("\n", " "))
    url = re.sub(r"[\s<>|\\]", lambda found: quote(found[0]), url.strip())
    return f"[{label}](<{url}>)"
