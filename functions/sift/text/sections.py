"""The format of sift's word and domain lists: `[section]` headers, entries and `#` comments."""

import re


def read_sections(text: str) -> dict[str, list[str]]:
    parts = re.split(r"\[(\w+)\]", re.sub(r"#.*", "", text))
    sections: dict[str, list[str]] = {}
    for name, entries in zip(parts[1::2], parts[2::2], strict=True):
        sections.setdefault(name, []).extend(entries.split())
    return sections


def section_of_each(text: str) -> dict[str, str]:
    return {entry: name for name, entries in read_sections(text).items() for entry in entries}
