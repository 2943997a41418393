"""A paper's DOI, PMID and PMCID, spelt as the index has them: `10.1/a`, `123` and `pmc123`."""

import re
from urllib.parse import unquote

from sift.models.results import SearchResult
from sift.urls.address import Address

# These stay strings until they are needed, since compiling them would slow every cold start.
_DOI = r"(?<![\d.])10\.\d{4,9}/\S{1,250}"
_DOI_ENDING = (
    r"(\.(pdf(\+html)?|epdf|epub|xml|html?|full(-text)?|abstract|short|long|article-\w+"
    r"|supplementary-material)|(?<=\d)v\d{1,2}|;jsessionid=.*|[.,;)])$"
)
_PMCID = (
    r"((pmc\.)?ncbi\.nlm\.nih\.gov(/labs)?(/pmc)?|europepmc\.org)"
    r"/(articles?|abstract)/(pmc/)?(pmc)?(?P<number>\d{1,9})\b"
)
_PMID = (
    r"(pubmed\.ncbi\.nlm\.nih\.gov|pubmed\.gov|ncbi\.nlm\.nih\.gov(/m)?/pubmed"
    r"|(pmc\.)?ncbi\.nlm\.nih\.gov(/pmc)?/articles/pmid"
    r"|europepmc\.org/(article|abstract)/med)/(?P<number>\d{1,9})\b"
)


def doi(text: str) -> str | None:
    found = re.search(_DOI, unquote(text).lower())
    return found[0] if found else None


def pmid(text: str) -> str | None:
    """A spreadsheet may have added decimals or thousands separators. Zero means none."""
    digits = re.sub(r"[.,]0{1,2}$|[.,'’\s]", "", text.strip())
    return digits.lstrip("0") or None if re.fullmatch(r"[0-9]{1,12}", digits) else None


def pmcid(text: str) -> str | None:
    number = pmid(text.lower().removeprefix("pmc"))
    return number and f"pmc{number}"


def identifiers(result: SearchResult) -> list[str]:
    """All that the result may be known by, with each place where a DOI in its URL may end."""
    found: list[str | None] = list(_in_address(result.address)) if result.address else []
    if result.content:
        page = result.content.evidence
        found += [*_readings(page.doi or "")[:2], pmid(page.pmid or ""), pmcid(page.pmcid or "")]
    return list(filter(None, found))


def _in_address(address: Address) -> list[str]:
    place = f"{address.host}/{'/'.join(address.segments)}"
    if "ncbi" in address.host or address.host in ("europepmc.org", "pubmed.gov"):
        if match := re.match(_PMCID, place):
            return [f"pmc{int(match['number'])}"]
        if match := re.match(_PMID, place):
            return [str(int(match["number"]))]
    if place.startswith("nature.com/articles/"):
        return _readings(place.replace("nature.com/articles", "10.1038", 1))
    pairs = address.canonical.partition("?")[2].split("&")
    query = [pair for pair in pairs if not pair.startswith(("q=", "s=", "query=", "search="))]
    parts = [part for part in (address.path, *map(unquote, query)) if "10." in part]
    return [reading for part in parts[:5] for reading in _readings(part)]


def _readings(text: str) -> list[str]:
    """The DOI in the text, and then what is left as each ending and folder is taken off."""
    readings, rest = [], doi(text) or ""
    while "/" in rest:
        readings.append(rest)
        shorter = re.sub(_DOI_ENDING, "", rest)
        rest = shorter if shorter != rest else rest.rpartition("/")[0]
    return readings
