import os
from pathlib import Path

import pytest

from autotest.cli import main
from autotest.model.errors import AutotestError
from autotest.system.cache_folder import (
    FOLDER_VARIABLE,
    LIMIT_VARIABLE,
    RESULTS,
    cache_folder,
    project_slot,
    scratch_folder,
    trim_cache,
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def used_slot(name, used_at=1):
    with project_slot(Path(name)) as slot:
        (slot / "data").write_bytes(bytes(1000))
    os.utime(slot, (used_at, used_at))
    return slot


def test_a_slot_in_use_is_not_handed_out_and_a_free_one_is_reused():
    with project_slot(Path("shop")) as first, project_slot(Path("shop")) as second:
        assert first != second
    assert used_slot("shop") == first


def test_the_cap_removes_the_copies_used_longest_ago_but_none_in_use():
    slots = [used_slot(name, time) for time, name in enumerate(["busy", "old", "new"], 1)]
    with project_slot(Path("busy")):
        os.utime(slots[0], (1, 1))
        trim_cache(2500)
    assert [slot.exists() for slot in slots] == [True, False, True]


def test_results_count_towards_the_cap():
    slot, result = used_slot("shop", 2), cache_folder(RESULTS) / "old.entry"
    result.write_bytes(bytes(1000))
    os.utime(result, (1, 1))
    trim_cache(1500)
    assert (result.exists(), slot.exists()) == (False, True)


def test_the_scratch_folders_of_killed_runs_go_once_they_are_old():
    with scratch_folder(cache_folder("agents")) as old, scratch_folder(cache_folder("agents")) as recent:
        os.utime(old, (1, 1))
        used_slot("shop")
        assert (old.exists(), recent.exists()) == (False, True)


def test_the_cap_is_applied_when_a_slot_is_taken(cache, monkeypatch):
    old = used_slot("old")
    os.utime(cache / "projects/.trimmed", (1, 1))
    monkeypatch.setenv(LIMIT_VARIABLE, "0")
    assert used_slot("new").exists()
    assert not old.exists()


def test_clean_removes_one_project_or_all_that_is_ours(cache, capsys):
    shop, other, worker = used_slot("shop"), used_slot("other"), cache_folder("worker", "1")
    (cache / "photos").mkdir()
    assert main(["clean", "shop"]) == 0
    assert (shop.exists(), other.exists()) == (False, True)
    with project_slot(Path("other")):
        main(["clean"])
        assert other.exists() and worker.exists()
    assert "running audit" in capsys.readouterr().out
    main(["clean"])
    assert [path.exists() for path in (other, worker, cache / "photos")] == [False, False, True]


def test_a_cache_that_cannot_be_written_names_the_variable(cache):
    cache.write_text("a file is in the way")
    with pytest.raises(AutotestError, match=FOLDER_VARIABLE):
        used_slot("shop")


def test_a_limit_that_is_no_number(monkeypatch):
    monkeypatch.setenv(LIMIT_VARIABLE, "4 GB")
    with pytest.raises(AutotestError, match="not a number of megabytes"):
        used_slot("shop")
