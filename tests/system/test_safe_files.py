import errno
import os
import shutil
from pathlib import Path

import pytest

from autotest.model.errors import AutotestError
from autotest.system.safe_files import check_disk_space, write_file, write_files


def test_writes_once_and_keeps_the_mode(tmp_path):
    assert write_file(tmp_path, "a/b.sh", "one\r\n")
    (tmp_path / "a/b.sh").chmod(0o750)
    assert not write_file(tmp_path, "a/b.sh", b"one\r\n")
    assert write_file(tmp_path, "a/b.sh", "two")
    assert (tmp_path / "a/b.sh").stat().st_mode & 0o777 == 0o750


def test_the_draft_of_a_killed_run_goes_with_the_next_write(tmp_path):
    (tmp_path / ".autotest-1.tmp").touch()
    os.utime(tmp_path / ".autotest-1.tmp", (1, 1))
    write_file(tmp_path, "file", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("name", ["../outside/file", "folder-link/file", "file-link"])
def test_nothing_leads_out_of_the_root(tmp_path, name):
    root, outside = tmp_path / "root", tmp_path / "outside"
    root.mkdir()
    outside.mkdir()
    (root / "folder-link").symlink_to(outside)
    (root / "file-link").symlink_to(outside / "file")
    with pytest.raises(AutotestError, match="outside"):
        write_file(root, name, "text")
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (OSError(errno.ENOSPC, ""), "is full"),
        (OSError(errno.EROFS, ""), "Cannot write"),
        (KeyboardInterrupt("^C"), "C"),
    ],
)
def test_a_write_that_fails_halfway_changes_none_of_its_files(tmp_path, monkeypatch, failure, words):
    write_files(tmp_path, {"first": "old", "second": "old"})

    def write_half(path, data):
        path.write_text("ha")
        if data == b"half of it":
            raise failure

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises((AutotestError, KeyboardInterrupt), match=words):
        write_files(tmp_path, {"first": "ha", "second": "half of it"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"first": "old", "second": "old"}


def test_half_a_surrogate_pair_is_written_as_an_escape(tmp_path):
    write_file(tmp_path, "file", "\ud83d")
    assert (tmp_path / "file").read_bytes() == rb"\ud83d"


def test_a_disk_is_full_when_it_has_a_size_and_next_to_no_room(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(total=0, free=0))
    check_disk_space(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=4096))
    with pytest.raises(AutotestError, match="is full"):
        check_disk_space(tmp_path)
