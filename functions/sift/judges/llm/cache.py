"""The LLM's verdicts, kept so that a page is paid for once. A failing store only costs calls."""

import contextlib
import hashlib
import json
import logging
import time
from collections.abc import Collection, Mapping

from pydantic import ValidationError

from sift.errors import Fault
from sift.judges.llm.judge import LlmJudge
from sift.judges.llm.prompt import user_message
from sift.models.results import SearchResult
from sift.models.verdicts import Verdict
from sift.stores.store import FORMAT_VERSION, Store
from sift.transport.deadline import Deadline, Task, Workers

TTL_SECONDS = 30 * 24 * 3600

log = logging.getLogger(__name__)


def verdict_key(judge: LlmJudge, result: SearchResult, callers_text: bool) -> str:
    """The cache key. It covers a caller's own text, so one caller cannot poison a URL for all."""
    assert result.address
    identity = [FORMAT_VERSION, judge.backend.provider, judge.backend.model, judge.prompt.version]
    text: list[str | None] = [result.title, result.description] if callers_text else []
    if result.content:  # a page that has changed is judged again
        text = [judge.prompt.text_for(result), user_message(result)]
    return hashlib.sha256(
        json.dumps([*identity, result.address.canonical, *text]).encode()
    ).hexdigest()


class VerdictCache:
    def __init__(self, store: Store, read_seconds: float) -> None:
        self._store = store
        self._read_seconds = read_seconds
        self._workers = Workers()

    def read(self, keys: Collection[str], deadline: Deadline) -> dict[str, Verdict]:
        limit = deadline.within(self._read_seconds)
        try:
            stored = self._workers.start(lambda: self._store.read_verdicts(keys), limit).result()
        except Fault as fault:
            log.warning("Cached verdicts could not be read: %s", fault.explain())
            return {}
        verdicts = {}
        for key, value in stored.items():
            with contextlib.suppress(ValidationError):  # a damaged entry is a miss
                verdicts[key] = Verdict.model_validate_json(value)
        return verdicts

    def start_write(self, verdicts: Mapping[str, Verdict], deadline: Deadline) -> Task[None]:
        values = {key: verdict.model_dump_json() for key, verdict in verdicts.items()}
        expires_at = int(time.time()) + TTL_SECONDS
        return self._workers.start(lambda: self._store.write_verdicts(values, expires_at), deadline)
