"""One version of sift: its source, its `sift` command, and the stack that it synthesizes."""

import json
import os
import platform
import shlex
import subprocess
import sys

import pytest

from e2e.processes import ISOLATED, run
from tests.support import ROOT

FIRST_RELEASE, SECOND_RELEASE = "3ae6e50", "b5bd9a3"
CDK = [ROOT / "node_modules" / ".bin" / "cdk", "--no-notices"]
# The emulator runs the functions on this machine.
ARCHITECTURE = "arm64" if platform.machine() in ("arm64", "aarch64") else "x86_64"


class Release:
    def __init__(self, source, folder):
        self.source = source
        self.folder = folder
        self.assembly = folder / "cdk.out"
        paths = [ISOLATED["PYTHONPATH"], str(source / "functions"), str(source)]
        self.variables = {"PYTHONPATH": os.pathsep.join(paths)}

    def synthesize(self, context):
        """Uses the release's own cdk.json, with `context` added as an operator would add it."""
        settings = json.loads((self.source / "cdk.json").read_text())
        settings["context"] |= context | {"architecture": ARCHITECTURE}
        settings["app"] = shlex.join([sys.executable, "-m", "infra.app"])  # make would install
        (self.folder / "cdk.json").write_text(json.dumps(settings))
        # uv downloads the asset's pinned wheels, so it needs this shell's index and certificates.
        env = {**os.environ, **ISOLATED, **self.variables}
        del env["AWS_ACCESS_KEY_ID"]  # with a key, CDK would ask AWS whose it is
        run([*CDK, "synth", "--quiet", "--no-lookups"], env, self.folder)


def extract(commit, folder):
    """The source as it was at that commit."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(
            f"The upgrade test deploys commit {commit}, which this checkout does not have. In a"
            " shallow clone, run `git fetch --unshallow`."
        )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
