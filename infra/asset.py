"""Building the Lambda asset without Docker, from pinned wheels."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from infra.config import OWN_MODEL, OWN_PROMPT, Config
from sift.judges.embedded.page_model import page_model_path

PYTHON_VERSION = "3.13"
ROOT = Path(__file__).parent.parent
REQUIREMENTS = ROOT / "infra" / "requirements.txt"

_PLATFORMS = {"arm64": "aarch64-manylinux_2_34", "x86_64": "x86_64-manylinux_2_34"}
_NOT_AT_RUN_TIME = (
    "cli doctor documents manage references training web __main__.py __pycache__".split()
)
# botocore describes 400 services. The function calls five, and credentials may need the rest.
_SERVICES = "bedrock-runtime dynamodb firehose s3 secretsmanager sts sso sso-oidc".split()


def build_asset(config: Config) -> Path:
    """Dependencies are built again only when their pins change; sift itself every time."""
    folder = ROOT / "build" / f"lambda-{config.architecture}"
    stamp = folder.with_suffix(".stamp")
    python = runtime_python()
    digest = hashlib.sha256(REQUIREMENTS.read_bytes() + Path(__file__).read_bytes()).hexdigest()
    pins = f"{digest} {'with' if python else 'without'} bytecode"
    if stale := not (folder.exists() and stamp.exists() and stamp.read_text() == pins):
        stamp.unlink(missing_ok=True)
        _install_dependencies(folder, _PLATFORMS[config.architecture])
    package = folder / "sift"
    shutil.rmtree(package, ignore_errors=True)
    ignored = shutil.ignore_patterns(*_NOT_AT_RUN_TIME)
    shutil.copytree(ROOT / "functions" / "sift", package, ignore=ignored)
    for name, source in ((OWN_MODEL, config.embedded_model), (OWN_PROMPT, config.llm_prompt)):
        if source:
            shutil.copyfile(source, package / name)
    if config.embedded_model and (pages := page_model_path(config.embedded_model)).exists():
        shutil.copyfile(pages, page_model_path(package / OWN_MODEL))
    _compile(python, folder, folder if stale else package)
    stamp.write_text(pins)
    _make_readable(folder)
    return folder


def runtime_python() -> str | None:
    """An interpreter of the runtime's version, which uv installs if there is none."""
    for command in ("find", "install", "find"):
        done = subprocess.run(
            [find_uv_bin(), "python", command, PYTHON_VERSION], capture_output=True, text=True
        )
        if command == "find" and done.returncode == 0:
            return done.stdout.strip()
    return None


def _install_dependencies(folder: Path, platform: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    target = ["--target", str(folder), "--python-platform", platform]
    versions = ["--python", sys.executable, "--python-version", PYTHON_VERSION]
    exactly = ["--only-binary", ":all:", "--require-hashes", "-r", str(REQUIREMENTS)]
    copied = ["--link-mode", "copy"]  # a link would share its mode with uv's cache
    subprocess.run(
        [find_uv_bin(), "pip", "install", "-q", *target, *versions, *exactly, *copied], check=True
    )
    shutil.rmtree(folder / "bin", ignore_errors=True)
    for service in (folder / "botocore" / "data").iterdir():
        if service.is_dir() and service.name not in _SERVICES:
            shutil.rmtree(service)


def _compile(python: str | None, asset: Path, part: Path) -> None:
    if not python:
        print(
            f"Python {PYTHON_VERSION} could not be found or installed, so the asset has no"
            " bytecode. It works, but every cold start takes about twice as long.",
            file=sys.stderr,
        )
        return
    # Ordinary bytecode goes stale when zipping changes the files' times.
    options = ["-q", "-j0", "--invalidation-mode", "unchecked-hash"]
    as_on_lambda = ["-s", str(asset), "-p", "/var/task"]
    subprocess.run([python, "-m", "compileall", *options, *as_on_lambda, str(part)], check=True)


def _make_readable(folder: Path) -> None:
    """The zip keeps each file's mode, and Lambda runs the code as a user who does not own it."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
