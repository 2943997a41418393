"""The doctor's check on the local databases."""

import os

from sift.doctor.checks import Diagnosis, check_stores
from sift.settings import Settings
from sift.stores.sqlite_cache import CacheFile
from sift.stores.sqlite_edits import EditsFile
from sift.stores.sqlite_file import check


def check_database(settings: Settings) -> Diagnosis:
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
