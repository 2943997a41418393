"""Fetching the Retraction Watch CSV, and from Europe PMC the PMCIDs that it lacks."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urlencode, urljoin

from sift.errors import Fault, InvalidReply
from sift.retractions.identifiers import doi, pmcid, pmid
from sift.transport.deadline import Deadline, retry_once
from sift.transport.http import Http, HttpResponse

CSV_URL = "https://gitlab.com/crossref/retraction-watch-data/-/raw/main/retraction_watch.csv"
EUROPE_PMC_URL = "https://www.ebi.ac.uk/europepmc/webservices/rest"
MAX_CSV_BYTES = 250_000_000
DOWNLOAD_SECONDS = 360  # for each of the two; together they fit in one run of a Lambda function

_MAX_REDIRECTS = 5
_MAX_PAGES = 200
_MAX_PAGE_BYTES = 20_000_000
_PAGE_SECONDS = 60
_SEARCH = {
    "query": 'PUB_TYPE:"Retracted Publication"',
    "format": "json",
    "resultType": "lite",
    "pageSize": "1000",
}


def download_csv(url: str) -> bytes:
    deadline = Deadline.after(DOWNLOAD_SECONDS)
    return retry_once(partial(_get, Http(max_bytes=MAX_CSV_BYTES), url, deadline), deadline).body


def list_pmcids(base_url: str) -> Iterator[tuple[str, str]]:
    """Each retracted paper's PMCID, paired with its DOI and then with its PMID."""
    http, deadline, cursor = Http(max_bytes=_MAX_PAGE_BYTES), Deadline.after(DOWNLOAD_SECONDS), "*"
    for _ in range(_MAX_PAGES):
        page_ends, params = deadline.within(_PAGE_SECONDS), _SEARCH | {"cursorMark": cursor}
        get = partial(_get, http, f"{base_url}/search?{urlencode(params)}", page_ends)
        page = retry_once(get, page_ends).json()
        records = _records(page)
        for record in records:
            names = doi(str(record.get("doi"))), pmid(str(record.get("pmid")))
            if key := pmcid(str(record.get("pmcid"))):
                yield from ((key, name) for name in names if name)
        previous, cursor = cursor, str(page.get("nextCursorMark") or cursor)
        if not records or cursor == previous:
            return
    raise InvalidReply("the list does not end")


def _records(page: dict[str, Any]) -> list[dict[str, Any]]:
    match page:
        case {"resultList": {"result": list(records)}}:
            return [record for record in records if isinstance(record, dict)]
    raise InvalidReply("no resultList")


def _get(http: Http, url: str, deadline: Deadline) -> HttpResponse:
    for _ in range(_MAX_REDIRECTS):
        reply = http.fetch("GET", url, deadline)
        if reply.status == 200:
            return reply
        if reply.status // 100 != 3 or "location" not in reply.headers:
            raise reply.fault()
        url = _redirected(url, reply.headers["location"])
    raise Fault("too many redirects")


def _redirected(url: str, location: str) -> str:
    try:
        target = urljoin(url, location)
    except ValueError as error:
        raise InvalidReply("a bad redirect") from error
    if not target.startswith(("https://", url.partition(":")[0] + "://")):
        raise Fault("a redirect to a less secure address")
    return target
