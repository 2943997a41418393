"""The doctor's check on sift.db, which it rebuilds if it is damaged."""

from sift.doctor.checks import Diagnosis, check_stores
from sift.errors import Fault
from sift.settings import Settings
from sift.stores.sqlite_file import SqliteFile
from sift.wiring import build_store

_MENDS = {
    "newer release": "Upgrade sift, or give this release another SIFT_DATA_DIR.",
    "is locked": "Another program is holding the file. Close it, and run this again.",
    "is damaged": "Make the file and its folder writable, so that sift can rebuild it.",
    "is full": "Free some space on the disk.",
}


def check_database(settings: Settings) -> Diagnosis:
    try:
        return _examine(settings)
    except Fault as fault:
        for words, mend in _MENDS.items():
            if words in fault.detail:
                return Diagnosis("fail", fault.explain(), mend)
        raise


def _examine(settings: Settings) -> Diagnosis:
    file = SqliteFile(path := settings.folder / "sift.db")
    file.check()
    if file.recovery.loss_note.exists():
        detail = f"{path} was damaged, and some overrides or preset edits may be lost."
        mend = f"Delete {file.recovery.loss_note} to use those that were saved, and add the others."
        return Diagnosis("fail", detail, mend)
    if file.is_read_only():
        build_store(settings).read_presets()
        detail = f"{path} or its folder is read-only, so nothing can be cached, counted or edited."
        return Diagnosis("fail", detail, "Make both writable, or change SIFT_DATA_DIR.")
    diagnosis = check_stores(settings)
    if damaged := file.recovery.damaged_files():
        detail = f"{path} was damaged and has been rebuilt. It works now."
        return Diagnosis("warn", detail, f"Check the disk, then delete {damaged[0]}.")
    return diagnosis
