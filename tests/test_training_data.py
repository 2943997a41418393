"""What eval and train make of a log, and what training may not spoil."""

import errno
import json
import os

import pytest

from sift.training.comparison import HARD_CASES
from tests.fakes.brave import result
from tests.support import classify, read_lines, write_lines


def logged(url, tier="ugc", decided_by="llm", **more):
    fields = result(url, tier=tier, decided_by=decided_by, **more)
    return {"kind": "result", "search_id": "1", "caller": "local", **fields}


def two_tiers(sites=60, **more):
    tiers = enumerate(["ugc", "vendor_primary"] * 30)
    return [logged(f"https://s{n % sites}.example/{t}/{n}", t, **more) for n, t in tiers]


@pytest.mark.parametrize("rows", [two_tiers(decided_by="preset"), two_tiers(sites=2)])
def test_labels_that_teach_nothing_are_refused(cli, tmp_path, rows):
    done = cli("train", write_lines(tmp_path / "log", rows), "-o", tmp_path / "m.bin")
    assert done.code == 2 and "no preset decides" in done.err
    assert not (tmp_path / "m.bin").exists()


def test_a_worse_model_is_not_recommended(cli, tmp_path):
    log = write_lines(tmp_path / "log", [*two_tiers(), logged(read_lines(HARD_CASES)[0]["url"])])
    done = cli("train", log, "-o", tmp_path / "m.bin")
    assert "worse than the shipped" in done.err and "To use it" not in done.out
    comparison = cli("train", log, "-o", tmp_path / "m.bin", "--json").json["comparison"]
    assert comparison["left_out"] == 1 and "affiliates_found" in comparison["worse"]


def test_a_model_is_replaced_whole_or_not_at_all(cli, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    log, model, link = write_lines(tmp_path / "log", two_tiers()), tmp_path / "m", tmp_path / "link"
    model.write_bytes(b"old")
    model.chmod(0o640)
    link.symlink_to(model)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "link: No space" in cli("train", log, "-o", link).err
    assert model.read_bytes() == b"old" and not list(tmp_path.glob(".*"))
    assert cli("train", log, "-o", link).code == 0 and model.read_bytes() != b"old"
    assert link.is_symlink() and model.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "damage",
    [
        b"\0" * 200_000 + b"\n",
        b"\0" * 9,
        b'{"kind":"res',
        b'{"kind":"\xc3\n',
        b'\0ail"}\n',
        b"x}\n",
    ],
    ids=range(6),
)
def test_what_a_crash_leaves_in_a_log_is_skipped(cli, tmp_path, damage):
    first, second = (json.dumps(row).encode() + b"\n" for row in two_tiers()[:2])
    (tmp_path / "log").write_bytes(first + damage + second)
    done = cli("eval", tmp_path / "log", "--json")
    assert done.json["results"] == 2 and "Passed over 1 " in done.err


def test_corrections_label_old_and_new_results(cli, log_file):
    classify([result("https://a.example/old"), result("https://b.example/")])
    cli("overrides", "add", "a.example", "--tier", "content_farm")
    cli("overrides", "add", "b.example", "--tier", "content_farm", "--caller", "another")
    rows = [
        logged("https://wrap.example/1", target_url="https://a.example/wrapped"),
        logged("https://c.example/", "content_farm", "override"),
    ]
    more = write_lines(log_file.with_name("more"), rows)
    done = cli("eval", log_file, more, "--json")
    assert done.json["corrections"] == done.json["per_tier"]["content_farm"]["labelled"] == 3
    assert "corrections: 3 of 4" in done.err
