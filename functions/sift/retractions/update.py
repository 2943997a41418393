"""Building a new index, and storing it only if it is sound."""

import logging
import time
from collections import Counter
from collections.abc import Container
from pathlib import Path

from sift.errors import Fault, InputError, SiftError
from sift.retractions import downloads
from sift.retractions.index import DamagedIndex, Index
from sift.retractions.notices import Paper, papers_in
from sift.retractions.table import NATURES, read_rows
from sift.stores.blob import Blob

SMALLEST_SHARE = 0.8  # of the papers in the current index; the real list only grows

_UNCHANGED = "The index is unchanged."

log = logging.getLogger(__name__)


Summary = dict[str, str | int]


def update_from_file(blob: Blob, path: Path, force: bool = False) -> Summary:
    with path.open("rb") as file:
        data = file.read(downloads.MAX_CSV_BYTES + 1)
    try:
        return _update(blob, data, None, force)
    except InputError as error:
        raise InputError(f"{path} cannot be used. {error} {_UNCHANGED}") from error


def update_from_network(
    blob: Blob, csv_url: str | None, europe_pmc_url: str | None, force: bool = False
) -> Summary:
    """An operator who names a mirror may want no other service called, so none is by default."""
    if not csv_url:
        csv_url, europe_pmc_url = downloads.CSV_URL, europe_pmc_url or downloads.EUROPE_PMC_URL
    try:
        data = downloads.download_csv(csv_url)
    except Fault as fault:
        raise SiftError(
            f"The download failed: {fault.explain()}. {_UNCHANGED} Try again, set"
            " SIFT_RETRACTIONS_URL to a mirror, or give a copy with --file."
        ) from fault
    try:
        return _update(blob, data, europe_pmc_url, force)
    except InputError as error:
        raise SiftError(f"The download cannot be used. {error} {_UNCHANGED}") from error


def _update(blob: Blob, data: bytes, europe_pmc_url: str | None, force: bool) -> Summary:
    papers, previous = _papers(data), _stored(blob)
    if previous and not force and len(papers) < SMALLEST_SHARE * previous.papers:
        raise InputError(
            f"It names {len(papers):,} papers, and the current index {previous.papers:,}. If that"
            " is right, add --force."
        )
    retracted, concern = (
        frozenset(name for paper in papers if paper.notice == notice for name in paper.identifiers)
        for notice in ("retracted", "concern")
    )
    listed = retracted | concern
    known = previous.pmcids if previous else {}
    pmcids = {key: name for key, name in known.items() if name in listed}
    if europe_pmc_url:
        pmcids |= _fetch_pmcids(europe_pmc_url, listed)
    index = Index(
        built=int(time.time()),
        papers=len(papers),
        retracted=retracted,
        concern=concern,
        pmcids=pmcids,
    )
    blob.write(index.pack())
    counts = Counter(paper.notice for paper in papers)
    found = {"retracted": counts["retracted"], "concern": counts["concern"], "pmcids": len(pmcids)}
    return {"index": str(blob), **found}


def _papers(data: bytes) -> list[Paper]:
    if len(data) > downloads.MAX_CSV_BYTES:
        raise InputError(f"It is over the limit of {downloads.MAX_CSV_BYTES:,} bytes.")
    rows = read_rows(data)
    if not (papers := papers_in(rows)):
        raise InputError("It holds no notice on a paper with a DOI or a PMID.")
    if odd := [row for row in rows if row.nature not in NATURES and (row.doi or row.pmid)]:
        problem = f"{len(odd):,} rows, from line {odd[0].line:,}, have an unknown RetractionNature."
        if len(odd) > (1 - SMALLEST_SHARE) * len(rows) + 1:
            raise InputError(problem)
        log.warning("%s They were passed over.", problem)
    return papers


def _stored(blob: Blob) -> Index | None:
    try:
        return Index.unpack(blob.read()) if blob.version() else None
    except DamagedIndex:
        return None


def _fetch_pmcids(url: str, listed: Container[str]) -> dict[str, str]:
    pmcids = {}
    try:
        for key, name in downloads.list_pmcids(url):
            if name in listed:
                pmcids[key] = name
    except Fault as fault:
        log.warning("Europe PMC failed, so new PMCIDs may be missing: %s", fault.explain())
    return pmcids
