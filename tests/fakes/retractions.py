"""The Retraction Watch download and Europe PMC's search, with invented papers."""

import csv
import io

HEADER = (
    "Record ID,Title,Author,RetractionDate,RetractionDOI,RetractionPubMedID,OriginalPaperDate,"
    "OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,Reason,Paywalled,Notes,"
).split(",")


def notice(doi, pmid=0, nature="Retraction", date="7/12/2023 0:00"):
    about = ['On "tea", and\nmemory', "Zoë Author"]
    return [*about, date, "10.5555/notice", 999, "1/2/2020 0:00", doi, pmid, nature, "+Data;", "No"]


def table(notices, **dialect):
    rows = [[number, *row, "", ""] for number, row in enumerate(notices, start=1)]
    csv.writer(text := io.StringIO(), **dialect).writerows([HEADER, *rows])
    return text.getvalue().encode()


class Sources:
    """Plays both on the fake server, and points sift at them."""

    def __init__(self, upstreams, env, notices, records=()):
        self.download = (200, table(notices))
        self.records = list(records)
        self.failing_page = None
        self.variables = {
            "SIFT_RETRACTIONS_URL": f"{upstreams.url}/moved.csv",
            "SIFT_EUROPE_PMC_URL": f"{upstreams.url}/epmc",
        }
        upstreams.faults["mirror"] = self._answer
        env(**self.variables)

    def _answer(self, call):
        if call.target.startswith("/epmc/search?"):
            return self._search(call.params)
        moved = (302, b"", {"Location": "/notices.csv"})
        return {"/moved.csv": moved, "/notices.csv": self.download}.get(call.target)

    def _search(self, params):
        assert params["query"] == ['PUB_TYPE:"Retracted Publication"']
        assert params["format"] == ["json"]
        page = int(params["cursorMark"][0].replace("*", "0"))
        if page == self.failing_page:
            return 200, {"errCode": 404}
        more = {"nextCursorMark": str(page + 1)} if page + 1 < len(self.records) else {}
        return 200, {"resultList": {"result": self.records[page : page + 1]}, **more}
