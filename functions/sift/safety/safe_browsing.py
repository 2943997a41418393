"""Google Safe Browsing v5 `urls:search`."""

from urllib.parse import quote

from sift.errors import InvalidReply
from sift.safety.expressions import covers
from sift.safety.protobuf import read_fields, read_numbers
from sift.safety.provider import Lookup, Source, ask_google, threat_names, worst_threat
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse

MAX_URLS = 50
MAX_QUERY_BYTES = 7800
_THREAT_NAMES = {
    1: "MALWARE",
    2: "SOCIAL_ENGINEERING",
    3: "UNWANTED_SOFTWARE",
    4: "POTENTIALLY_HARMFUL_APPLICATION",
}

Hits = list[tuple[str, list[str]]]


class SafeBrowsing:
    source: Source = "gsb"

    def __init__(self, http: Http, base_url: str | None) -> None:
        self._http = http
        self._url = f"{base_url or 'https://safebrowsing.googleapis.com'}/v5/urls:search"

    def batches(self, urls: list[str]) -> list[list[str]]:
        batches: list[list[str]] = []
        size = 0
        for url in urls:
            length = len(_parameter(url)) + 1
            if not batches or len(batches[-1]) == MAX_URLS or size + length > MAX_QUERY_BYTES:
                batches.append([])
                size = 0
            batches[-1].append(url)
            size += length
        return batches

    def lookup(self, urls: list[str], key: str, deadline: Deadline) -> dict[str, Lookup]:
        query = "&".join(map(_parameter, urls))
        hits, seconds = decode(ask_google(self._http, f"{self._url}?{query}", key, deadline))
        found: dict[str, list[str]] = {url: [] for url in urls}
        stray_hit = False
        for hit, names in hits:
            covered = [url for url in urls if len(urls) == 1 or covers(hit, url)]
            stray_hit |= not covered
            for url in covered:
                found[url] += names
        answers = {url: Lookup(worst_threat(names), seconds) for url, names in found.items()}
        # A hit that maps to no URL could belong to any, so none of the batch is cleared.
        return {url: answer for url, answer in answers.items() if answer.threat or not stray_hit}


def _parameter(url: str) -> str:
    return "urls=" + quote(url, safe="")


def decode(reply: HttpResponse) -> tuple[Hits, float]:
    """The hits, and how long the answer holds. Even a clean reply carries that duration."""
    try:
        if "json" in reply.headers.get("content-type", ""):
            document = reply.json()
            hits = [(str(t["url"]), threat_names(t)) for t in document.get("threats", [])]
            return hits, float(document["cacheDuration"].removesuffix("s"))
        fields = read_fields(reply.body)
        seconds = read_numbers(read_fields(fields[2][-1])[1])
        return [_hit(message) for message in fields[1]], sum(seconds[-1:])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InvalidReply from error


def _hit(message: int | bytes) -> tuple[str, list[str]]:
    fields = read_fields(message)
    expression = fields[1][-1]
    if not isinstance(expression, bytes):
        raise ValueError("the URL is not text")
    return expression.decode(), [_THREAT_NAMES.get(n, "") for n in read_numbers(fields[2])]
