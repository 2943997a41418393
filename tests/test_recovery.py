"""The local databases when they are old, damaged, locked, full or read-only."""

import contextlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sift.errors import Fault, InputError
from sift.settings import environment, load_settings
from sift.stores import overrides as override_limits
from sift.stores.counters import DailyCap
from sift.stores.sqlite import SqliteCounters
from sift.transport.deadline import Deadline
from sift.wiring import build_overrides, build_store
from tests.support import ROOT, SIFT, actions, classify, send

ENTRIES = {f" site{n:04}.example": "block\t\t" + "x" * 50 for n in range(500)}
FAR_OFF = 2**40
FIRST = ROOT / "tests" / "released"
SECOND = FIRST / "b5bd9a3"
RELEASED_OVERRIDES = {" spam.example", "team-a wiki.example/docs"}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


def stores():
    settings = load_settings(environment())
    return build_store(settings), build_overrides(settings)


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "data").mkdir()
    return path


@pytest.fixture
def database(folder):
    store, overrides = stores()
    store.edit_preset("a.example", "editorial")
    store.write_verdicts({"key": "{}"}, FAR_OFF)
    overrides.edit(ENTRIES)
    return folder / "sift.db"


def spoil(path, start, length=4096):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * length)


def finding(cli, part="stores"):
    return next(f for f in cli("doctor", "--json").json if f["part"] == part)


def rows(path, table):
    with contextlib.closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as database:
        return sorted(database.execute(f"SELECT * FROM {table}"))


DAMAGE = {
    "header": lambda path: spoil(path, 0, 100),
    "pages": lambda path: spoil(path, 4096, path.stat().st_size - 4096),
    "cut short": lambda path: os.truncate(path, 6000),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_thrown_away_and_no_edit_with_it(database, damage):
    DAMAGE[damage](database.with_name("cache.db"))
    store, overrides = stores()
    assert store.read_verdicts(["key"]) == {}
    store.write_verdicts({"new": "{}"}, FAR_OFF)
    assert store.read_verdicts(["new"]) == {"new": "{}"}
    assert overrides.read().entries == ENTRIES


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_edits_are_left_alone_and_the_advice_restores_them(database, cli, damage):
    DAMAGE[damage](database)
    damaged = database.read_bytes()
    status, body = send("POST", "/classify", {"results": ["https://site0001.example/"]})
    assert (status, body["error"]["code"]) == (503, "overrides_unavailable")
    for command in (["list"], ["add", "b.example", "--action", "block"]):
        done = cli("overrides", *command)
        assert done.code == 1 and "Rename it to sift.db.damaged" in " ".join(done.err.split())
    assert database.read_bytes() == damaged

    database.rename(f"{database}.damaged")
    store, overrides = stores()
    assert overrides.read().entries == ENTRIES
    assert store.read_presets().edits == {"a.example": "editorial"}


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: os.truncate(path, 0)])
def test_edits_that_are_gone_come_back_from_the_backup(database, lose):
    lose(database)
    assert stores()[1].read().entries == ENTRIES


def test_a_damaged_file_of_an_older_release_is_not_migrated(folder, cli):
    shutil.copytree(SECOND, folder, dirs_exist_ok=True)
    DAMAGE["pages"](database := folder / "sift.db")
    damaged = database.read_bytes()
    assert cli("overrides", "list").code == 1 and database.read_bytes() == damaged


def test_an_override_that_makes_no_sense_is_a_clear_error(folder, cli):
    stores()[1].edit({" spam.example": "blxck\t\t"})
    done = cli("classify", "-", stdin='["https://spam.example/"]')
    assert done.code == 1 and "spam.example is damaged" in done.err


@pytest.mark.parametrize("content", [b"", b"spoiled", b"\x1f\x8bspoiled"])
def test_a_damaged_backup_never_passes_for_no_overrides(database, content):
    database.unlink()
    database.with_name("sift.db.edits").write_bytes(content)
    with pytest.raises(Fault) as raised:
        stores()[1].read()
    assert "sift.db.edits is damaged" in raised.value.detail


def test_the_first_releases_file_is_migrated_whole(folder):
    shutil.copy(FIRST / "sift.db", folder)
    assert stores()[0].read_presets().edits == dict(rows(FIRST / "sift.db", "preset_edits")) != {}
    assert rows(folder / "cache.db", "verdicts") == rows(FIRST / "sift.db", "verdicts") != []


@pytest.mark.parametrize("names", [["sift.db", "sift.db.edits"], ["sift.db"], ["sift.db.edits"]])
def test_the_second_releases_files_are_migrated_whole(folder, cli, names):
    for name in names:
        shutil.copy(SECOND / name, folder)
    listed = cli("overrides", "list", "--json").json
    before = json.loads((SECOND / "overrides.json").read_text())
    assert [old | new for old, new in zip(before, listed, strict=True)] == listed
    assert [new | old for old, new in zip(before, listed, strict=True)] == listed
    assert actions(classify(["https://spam.example/"])) == ["block"]
    assert rows(folder / "sift.db", "preset_edits") == rows(SECOND / "sift.db", "preset_edits")
    if "sift.db" in names:
        for table in ("verdicts", "counters"):
            assert rows(folder / "cache.db", table) == rows(SECOND / "sift.db", table) != []


# Kills itself at the given call into SQLite, or into the file system.
KILLED = """
import os, pathlib, signal, sys
from sift.stores.sqlite import SqliteOverrides
left = int(sys.argv[2])
def watch(frame, event, function):
    global left
    if event == "c_call" and function.__name__ in ("execute", "backup", "commit", "replace"):
        if (left := left - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.setprofile(watch)
SqliteOverrides(pathlib.Path(sys.argv[1])).read()
"""


@posix
def test_a_kill_at_any_point_of_a_migration_loses_nothing(tmp_path, env):
    for step in range(0, 200, 3):
        env(SIFT_DATA_DIR=(copy := shutil.copytree(SECOND, tmp_path / str(step))))
        ended = subprocess.run([sys.executable, "-c", KILLED, copy, str(step)]).returncode
        store, overrides = stores()
        assert overrides.read().entries.keys() == RELEASED_OVERRIDES
        assert store.read_presets().edits == dict(rows(SECOND / "sift.db", "preset_edits"))
        assert rows(copy / "cache.db", "counters") == rows(SECOND / "sift.db", "counters")
        if ended != -signal.SIGKILL:
            break
    assert ended == 0 and step > 20


def test_several_processes_migrate_once_and_lose_no_edit(folder):
    shutil.copytree(SECOND, folder, dirs_exist_ok=True)
    script = (
        "import sys, pathlib; from sift.stores.sqlite import SqliteOverrides\n"
        "store = SqliteOverrides(pathlib.Path(sys.argv[1])); print(flush=True); input()\n"
        "store.edit({sys.argv[2]: 'block'})"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    children = [
        subprocess.Popen([sys.executable, "-c", script, folder, name], **pipes) for name in "bcde"
    ]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.stdin.write(b"\n")
    assert [(child.communicate(), child.returncode)[1] for child in children] == [0] * 4
    (folder / "sift.db").unlink()  # the backup must be as complete
    assert stores()[1].read().entries.keys() == {*RELEASED_OVERRIDES, *"bcde"}


def test_a_locked_or_newer_file_is_not_called_damaged(database, cli, upstreams, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **k: connect(path, **k | {"timeout": 0}))
    with contextlib.closing(connect(database, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "Another program" in finding(cli)["detail"]
        other.executescript("PRAGMA user_version = 99")
    newer = database.read_bytes()
    assert "Upgrade sift" in finding(cli)["detail"]
    assert database.read_bytes() == newer


@posix
@pytest.mark.parametrize("released", [False, True])
def test_overrides_apply_with_no_room_to_write(folder, released):
    import resource

    shutil.copytree(SECOND, folder, dirs_exist_ok=True)
    if not released:
        stores()[1].read()
    done = subprocess.run(
        [*SIFT, "classify", "-", "--json"],
        input='["https://spam.example/"]',
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert actions(json.loads(done.stdout)) == ["block"], done.stderr


READER = """
import os, pathlib, sys
from sift.errors import Fault
from sift.stores.sqlite import SqliteOverrides, SqliteStore
path = pathlib.Path(sys.argv[1])
path.as_uri()
if os.getuid() == 0:  # root can write anything
    os.setuid(65534)
print(len(SqliteOverrides(path).read().entries))
try:
    SqliteStore(path).edit_preset("b.example", "editorial")
except Fault:
    print("refused")
"""


@posix
@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_database_is_read(database, released, file_mode, folder_mode):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(SECOND / "sift.db" if released else database, folder))
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        said = subprocess.check_output([sys.executable, "-c", READER, folder], text=True)
        assert said.split() == ["2" if released else "500", "refused"]


def test_a_cap_grants_all_that_it_allows_to_many_callers_and_counts_no_refusal(folder):
    cap = DailyCap(SqliteCounters(folder), "searches", 150)
    with pytest.raises(Fault):
        cap.reserve(1, Deadline.after(0))
    with ThreadPoolExecutor(50) as callers:
        granted = callers.map(lambda _: cap.reserve(1, Deadline.after(600)), range(200))
    assert sum(granted) == rows(folder / "cache.db", "counters")[0][2] == 150


@pytest.mark.parametrize("deployed", [False, True])
def test_too_many_overrides_are_refused_and_nothing_changes(request, monkeypatch, deployed):
    if deployed:
        request.getfixturevalue("stack")
    monkeypatch.setattr(override_limits, "MAX_OVERRIDES", len(ENTRIES))
    (overrides := stores()[1]).edit(ENTRIES)
    with pytest.raises(InputError, match="the limit is 500"):
        overrides.edit({" one-more.example": "block"})
    assert overrides.read().entries == ENTRIES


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
