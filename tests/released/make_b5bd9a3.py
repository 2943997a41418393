"""Makes the folder b5bd9a3 with the code of that commit. README.md says how to run it."""

import os
import shutil
import tempfile
from pathlib import Path

from make import HERE, SEARCHED, sift, use

from tests.fakes.server import KEYS, Upstreams
from tests.support import OFFLINE

if __name__ == "__main__":
    with Upstreams() as upstreams, tempfile.TemporaryDirectory() as scratch:
        upstreams.brave.results = SEARCHED
        os.environ.update(OFFLINE | KEYS | upstreams.variables(), SIFT_DATA_DIR=scratch)
        os.environ.update(SIFT_LLM_PROVIDER="openai", SIFT_LLM_MODEL="test-model")
        use(Path(scratch), SIFT_DAILY_SEARCHES="2", SIFT_JUDGE="llm")
        sift("overrides", "add", "spam.example", "--action", "block", "--note", "Café “spam”")
        sift("overrides", "add", "wiki.example/docs", "--tier", "ugc", "--caller", "team-a")
        sift("overrides", "add", "gone.example", "--action", "hide")
        sift("overrides", "remove", "gone.example")
        (HERE / "b5bd9a3" / "overrides.json").write_bytes(sift("overrides", "list", "--json"))
        for name in ("sift.db", "sift.db.edits"):
            shutil.copy(Path(scratch, name), HERE / "b5bd9a3")
