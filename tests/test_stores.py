"""One contract, on SQLite and on DynamoDB."""

import os
import sqlite3
import time

import pytest

from sift.errors import Fault
from sift.settings import environment, load_settings
from sift.wiring import build_store


@pytest.fixture(params=["sqlite", "dynamodb"])
def store(request):
    if request.param == "dynamodb":
        request.getfixturevalue("stack")
    return build_store(load_settings(environment()))


def test_verdicts_round_trip_past_the_batch_limits_with_repeated_keys(store):
    values = {f"key{n}": f'{{"reason": "é{n}"}}' for n in range(130)}
    assert store.read_verdicts([]) == store.read_verdicts(["key1"]) == {}
    store.write_verdicts(values, int(time.time()) + 60)
    assert store.read_verdicts(["key1", "absent", *values]) == values


def test_an_expired_verdict_is_a_miss_and_can_be_replaced(store):
    store.write_verdicts({"key": "old"}, int(time.time()) - 1)
    assert store.read_verdicts(["key"]) == {}
    store.write_verdicts({"key": "new"}, int(time.time()) + 60)
    assert store.read_verdicts(["key"]) == {"key": "new"}


def test_preset_edits(store):
    for pattern, bucket in [("a.example", "x"), ("b.example", "x"), ("a.example", "y")]:
        store.edit_preset(pattern, bucket)
    assert store.read_presets() == (None, {"a.example": "y", "b.example": "x"})


def write_database(folder, version):
    """Format 1 as it was released. Later releases must keep opening it."""
    folder.mkdir()
    database = sqlite3.connect(folder / "sift.db")
    database.executescript(f"""
        CREATE TABLE verdicts (key TEXT PRIMARY KEY, value TEXT, expires_at INTEGER);
        CREATE TABLE preset_edits (pattern TEXT PRIMARY KEY, bucket TEXT);
        INSERT INTO preset_edits VALUES ('a.example', 'editorial');
        PRAGMA user_version = {version};
    """)
    database.close()
    assert os.environ["SIFT_DATA_DIR"] == str(folder)
    return build_store(load_settings(environment()))


def test_format_1_opens(tmp_path):
    assert write_database(tmp_path / "data", 1).read_presets().edits == {"a.example": "editorial"}


def test_a_newer_format_is_left_alone(tmp_path):
    with pytest.raises(Fault) as raised:
        write_database(tmp_path / "data", 99).edit_preset("a.example", "journal")
    assert "newer release" in raised.value.explain()
