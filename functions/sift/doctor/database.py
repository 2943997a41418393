"""The doctor's check on the local databases."""

import os

from sift.doctor.checks import Diagnosis, check_stores
from sift.errors import Fault
from sift.settings import Settings
from sift.stores.sqlite_cache import CacheFile
from sift.stores.sqlite_edits import EditsFile
from sift.stores.sqlite_file import check

_MENDS = {
    "newer release": "Upgrade sift, or give this release another SIFT_DATA_DIR.",
    "is locked": "Another program is holding the file. Close it, and run this again.",
    "is full": "Free some space on the disk.",
}


def check_database(settings: Settings) -> Diagnosis:
    try:
        return _examine(settings)
    except Fault as fault:
        for words, mend in _MENDS.items():
            if words in fault.detail:
                return Diagnosis("fail", fault.explain(), mend)
        problem, _, mend = fault.detail.rpartition("). ")
        if "is damaged" in problem:
            return Diagnosis("fail", f"{problem}).", f"{mend}.")
        raise


def _examine(settings: Settings) -> Diagnosis:
    edits, cache = EditsFile(settings.folder), CacheFile(settings.folder)
    with edits.reading() as database:
        check(database)
    for place in (settings.folder, edits.path, cache.path):
        if place.exists() and not os.access(place, os.W_OK):
            detail = f"{place} is read-only, so sift cannot cache, count or edit there."
            return Diagnosis("fail", detail, "Make it writable, or change SIFT_DATA_DIR.")
    if edits.path.exists():
        with edits.editing():
            pass  # an edit that changes nothing still renews the backup
    cache.run(check)
    return check_stores(settings)
