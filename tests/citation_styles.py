"""A work, given as BibTeX fields, written in the common styles of citation."""

from sift.references.records import Work


def _people(fields):
    """Each as its given names and its family name."""
    names = [name for name in fields["author"].split(" and ") if name != "others"]
    turned = (" ".join(reversed(name.split(", "))).rstrip(" 0123456789").split() for name in names)
    return [(words[:-1], words[-1]) for words in turned]


def _parts(fields):
    title = fields["title"].rstrip(".")
    venue = fields.get("journal") or fields.get("booktitle") or "arXiv"
    return _people(fields), title + "." * (title[-1] not in "?!"), venue, fields["year"]


def apa(fields):
    people, title, venue, year = _parts(fields)
    *names, last = [f"{family}, {' '.join(f'{n[0]}.' for n in given)}" for given, family in people]
    authors = ", ".join([*names[:19], f"& {last}"]) if names else last
    return f"{authors} ({year}). {title} *{venue}*, *12*(3), 101–119."


def mla(fields):
    ((given, family), *others), title, venue, year = _parts(fields)
    rest = ", et al" if others[1:] else "".join(f", and {' '.join(g)} {f}" for g, f in others)
    authors = f"{family}, {' '.join(given)}{rest}".rstrip(".")
    return f"{authors}. “{title}” *{venue}*, vol. 12, no. 3, {year}, pp. 101-19."


def vancouver(fields):
    people, title, venue, year = _parts(fields)
    names = [f"{family} {''.join(name[0] for name in given)}" for given, family in people]
    return (
        f"{', '.join(names[:6] + ['et al'] * (len(names) > 6))}. {title} {venue}. {year};12:101-19."
    )


def _first_author(people):
    return people[0][1] + " et al." * (len(people) > 1)


def short(fields):
    people, title, _, year = _parts(fields)
    return f"{_first_author(people)} ({year}). {title}"


def untitled(fields):
    people, _, venue, year = _parts(fields)
    return f"{_first_author(people)}, {venue} 12, 101 ({year})."


def author_and_year(fields):
    return f"{_first_author(_people(fields))} ({fields['year']})"


WITH_A_TITLE = [apa, mla, vancouver, short]
WITH_NO_TITLE = [untitled, author_and_year]


def record_of(fields):
    people, _, venue, year = _parts(fields)
    return Work(fields["title"], tuple(family for _, family in people), (int(year),), venue=venue)
