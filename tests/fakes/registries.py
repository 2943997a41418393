"""Crossref, DataCite and doi.org, with the shapes and the limits of their recorded replies."""

import time
from collections import defaultdict
from urllib.parse import unquote, urlsplit

_TEXT = {"content-type": "text/plain"}
_NO_DATACITE_RECORD = {"errors": [{"status": "404", "title": "No such resource."}]}


class Registries:
    """`works`, `datasets` and `elsewhere` hold the DOIs of Crossref, DataCite and the others."""

    def __init__(self):
        self.works, self.datasets, self.elsewhere = {}, {}, set()
        self.turned_away = 0
        self._times = defaultdict(list)

    def add(self, doi, title, authors, year, **more):
        self.works[doi.lower()] = {
            "DOI": doi.lower(),
            "type": "journal-article",
            "title": [title],
            "subtitle": [],
            "container-title": ["Marine Letters"],
            "issued": {"date-parts": [[year]]},
            **({"author": [{"given": "A.", "family": a} for a in authors]} if authors else {}),
            **more,
        }

    def add_dataset(self, doi, title, authors, year):
        self.datasets[doi.lower()] = {
            "doi": doi.lower(),
            "titles": [{"title": title}],
            "creators": [{"name": f"{author}, A.", "nameType": "Personal"} for author in authors],
            "publicationYear": year,
            "state": "findable",
        }

    def crossref(self, call):
        doi, is_polite = _doi(call, "/crossref/works"), "mailto" in call.params
        limit = (10 if is_polite else 5) if doi else (3 if is_polite else 1)
        headers = {"x-rate-limit-limit": str(limit), "x-rate-limit-interval": "1s"}
        (times := self._times[bool(doi)]).append(now := time.monotonic())
        if sum(now - then < 1 for then in times) > limit:
            self.turned_away += 1
            return 429, b"", headers
        if set(call.params) - {"mailto", *([] if doi else ["query.bibliographic", "rows"])}:
            return 400, {"status": "failed", "message-type": "validation-failure"}, headers
        if doi and doi not in self.works:
            return 404, b"Resource not found.", headers | _TEXT
        message = self.works[doi] if doi else {"items": self._nearest(call.params)}
        return 200, {"status": "ok", "message": message}, headers

    def _nearest(self, params):
        """Like the real search, it finds something however unlike the reference it is."""
        words = set(params["query.bibliographic"][0].lower().split())
        works = sorted(
            self.works.values(), key=lambda w: -len(words & set(w["title"][0].lower().split()))
        )
        return works[: int(params["rows"][0])]

    def datacite(self, call):
        if (doi := _doi(call, "/datacite/dois")) not in self.datasets:
            return 404, _NO_DATACITE_RECORD
        return 200, {"data": {"id": doi, "type": "dois", "attributes": self.datasets[doi]}}

    def handles(self, call):
        doi = _doi(call, "/doi/api/handles")
        if doi not in {*self.works, *self.datasets, *self.elsewhere}:
            return 404, {"responseCode": 100, "handle": doi}
        value = {"type": "URL", "data": {"value": "https://publisher.example/"}}
        return 200, {"responseCode": 1, "handle": doi, "values": [value]}


def _doi(call, route):
    return unquote(urlsplit(call.target).path).removeprefix(route).removeprefix("/").lower()
