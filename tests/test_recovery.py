"""A damaged or read-only sift.db, clearing the cache, and misspelt variables."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from sift.errors import Fault
from sift.settings import environment, load_settings
from sift.wiring import build_overrides, build_store
from tests.support import ROOT

ENTRIES = {f"site{n:04}.example": "x" * 50 for n in range(500)}
FAR_OFF = 2**40


def stores():
    settings = load_settings(environment())
    return build_store(settings), build_overrides(settings)


@pytest.fixture
def database(tmp_path):
    store, overrides = stores()
    store.edit_preset("a.example", "editorial")
    store.write_verdicts({"key": "{}"}, FAR_OFF)
    overrides.edit(ENTRIES)
    with SqliteFile(path := tmp_path / "data" / "sift.db").transaction() as connection:
        connection.execute("INSERT INTO counters VALUES ('searches', 'today', 7)")
    return path


def spoil(path, start, length=4096):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * length)


def finding(cli, part="stores"):
    return next(f for f in cli("doctor", "--json").json if f["part"] == part)


DAMAGE = {
    "header": lambda path: spoil(path, 0, 100),
    "last page": lambda path: spoil(path, path.stat().st_size - 4096),
    "cut short": lambda path: os.truncate(path, 9000),
    "emptied": lambda path: os.truncate(path, 0),
    "one letter": lambda path: path.write_bytes(path.read_bytes().replace(b"0499.e", b"0499.f")),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_every_edit_survives(database, damage):
    DAMAGE[damage](database)
    store, overrides = stores()
    assert overrides.read().entries == ENTRIES
    assert store.read_presets().edits == {"a.example": "editorial"}
    store.write_verdicts({"new": "{}"}, FAR_OFF)


def test_an_edit_does_not_copy_damage(database):
    DAMAGE["one letter"](database)
    with pytest.raises(Fault):
        stores()[0].edit_preset("b.example", "editorial")
    assert stores()[1].read().entries == ENTRIES


def test_doctor_rebuilds_and_keeps_the_damaged_file_and_the_counters(database, cli, upstreams):
    spoil(database, 4096)
    damaged = database.read_bytes()
    assert "has been rebuilt" in finding(cli)["detail"]
    assert [p.read_bytes() for p in database.parent.glob("*.damaged-*")] == [damaged]
    assert SqliteFile(database).pairs("SELECT name, count FROM counters") == {"searches": 7}


def test_lost_overrides_never_pass_for_all_of_them(database, cli, upstreams):
    DAMAGE["last page"](database)
    database.with_name("sift.db.edits").write_bytes(b"spoiled")
    for _ in range(2):
        with pytest.raises(Fault) as raised:
            stores()[1].read()
        assert "may be lost" in raised.value.detail
    assert finding(cli)["status"] == "fail"
    database.with_name("sift.db.lost").unlink()
    assert set() < stores()[1].read().entries.items() < ENTRIES.items()


def test_several_processes_rebuild_once_and_lose_no_edit(database):
    DAMAGE["header"](database)
    script = (
        "import sys, pathlib; from sift.stores.sqlite import SqliteStore\n"
        "store = SqliteStore(pathlib.Path(sys.argv[1])); print(flush=True); input()\n"
        "store.edit_preset(sys.argv[2], 'editorial')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    children = [
        subprocess.Popen([sys.executable, "-c", script, database, name], **pipes) for name in "bcde"
    ]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.stdin.write(b"\n")
    assert [(child.communicate(), child.returncode)[1] for child in children] == [0] * 4
    assert len(list(database.parent.glob("*.damaged-*"))) == 1
    database.unlink()
    assert stores()[0].read_presets().edits.keys() == {"a.example", *"bcde"}


def test_a_locked_or_newer_file_is_never_rebuilt(database, cli, upstreams, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path: connect(path, timeout=0))
    with contextlib.closing(connect(database, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "Another program" in finding(cli)["mend"]
        other.executescript("PRAGMA user_version = 2")
    DAMAGE["cut short"](database)
    assert "Upgrade sift" in finding(cli)["mend"]
    assert not list(database.parent.glob("*.damaged-*"))


READER = """
import os, pathlib, sys
from sift.errors import Fault
from sift.stores.sqlite import SqliteStore
from sift.stores.sqlite_overrides import SqliteOverrides
path = pathlib.Path(sys.argv[1])
path.as_uri()
if os.getuid() == 0:  # root can write anything
    os.setuid(65534)
print(len(SqliteStore(path).read_presets().edits), len(SqliteOverrides(path).read().entries))
try:
    SqliteStore(path).edit_preset("b.example", "editorial")
except Fault as fault:
    print(fault.detail)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_database_is_read(database, released, file_mode, folder_mode):
    with tempfile.TemporaryDirectory() as folder:
        source = ROOT / "tests" / "released" / "sift.db" if released else database
        path = Path(shutil.copy(source, folder))
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        said = subprocess.check_output([sys.executable, "-c", READER, path], text=True)
        assert said.startswith("2 0" if released else "1 500") and "read-only" in said
        assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("deployed", [False, True])
def test_clearing_the_cache_deletes_only_verdicts(cli, request, deployed):
    if deployed:
        request.getfixturevalue("stack")
    store, overrides = stores()
    store.write_verdicts(verdicts := {f"key{n}": "{}" for n in range(60)}, FAR_OFF)
    store.edit_preset("a.example", "editorial")
    overrides.edit(ENTRIES)
    assert "Deleted 60 cached verdicts" in cli("cache", "clear").out
    assert not store.read_verdicts(verdicts)
    assert store.read_presets().edits and overrides.read().entries == ENTRIES


def test_doctor_names_a_misspelt_variable_but_not_its_value(cli, upstreams, env):
    env(SIFT_LLM_APIKEY="hush", SIFT_API_KEY="hush", SIFT_URL="http://127.0.0.1:1")
    done = cli("doctor", "--json")
    (found,) = (f for f in done.json if f["part"] == "variables")
    assert "SIFT_LLM_APIKEY" in found["detail"] and "SIFT_LLM_API_KEY" in found["mend"]
    assert "hush" not in done.out + done.err
