"""The doctor's check on the retraction index. It downloads nothing."""

from sift.doctor.checks import Diagnosis, attempt
from sift.retractions.index import Index
from sift.settings import Settings
from sift.stores.blob import Blob
from sift.wiring import build_index_store

STALE_DAYS = 7


def check_retractions(settings: Settings, stack_name: str | None) -> Diagnosis:
    if stack_name and not settings.bucket:
        return Diagnosis("skip", "The stack keeps no index, so only titles are checked.")
    mend = "Run `sift retractions update`."
    if stack_name:
        mend = (
            f"Run `sift retractions update --stack {stack_name}`. The log of the Refresher function"
            " says why the daily update failed."
        )
    return attempt(lambda: _examine(build_index_store(settings), mend), mend)


def _examine(store: Blob, mend: str) -> Diagnosis:
    if not store.version():
        return Diagnosis("warn", "There is no index, so only titles are checked.", mend)
    index = Index.unpack(store.read())
    days = index.age_in_days
    age = f"{days:,} day{'s' * (days > 1)}" if days else "less than a day"
    detail = (
        f"The index is {age} old. It covers {index.papers:,} papers, and knows the PMCIDs of"
        f" {len(index.pmcids):,}."
    )
    return Diagnosis("warn", detail, mend) if days >= STALE_DAYS else Diagnosis("ok", detail)
