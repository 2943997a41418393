"""`make bench`, or `make bench ONLY="soak fuzz"`. It exits 1 if a target is missed."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from bench.common import MISSED
from sift.api.telemetry import logger
from tests.support import OFFLINE

QUICK = "latency reading thorough verify cold_start embedded overrides report".split()
ON_REQUEST = """
    audit overload replay soak fuzz extraction passages claims references copies review
""".split()

if __name__ == "__main__":
    names = sys.argv[1:] or QUICK
    if set(names) - {*QUICK, *ON_REQUEST}:
        sys.exit(f"The benchmarks are {', '.join(QUICK + ON_REQUEST)}.")
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("SIFT_", "AWS_"))}
    clean = {k: v for k, v in clean.items() if not k.endswith("_API_KEY")}
    quiet = {"POWERTOOLS_METRICS_DISABLED": "true"}
    logger.registered_handler.setStream(Path(os.devnull).open("w"))  # noqa: SIM115
    for name in names:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            os.environ.clear()
            os.environ.update(clean | OFFLINE | quiet | {"SIFT_DATA_DIR": folder})
            importlib.import_module(f"bench.{name}").run(Path(folder))
    sys.exit(f"\nMissed: {'; '.join(MISSED)}" if MISSED else 0)
