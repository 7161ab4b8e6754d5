import errno
import os
from pathlib import Path

import pytest

from autotest.errors import AutotestError
from autotest.safe_files import write_file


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


@pytest.mark.parametrize(("number", "code"), [(errno.ENOSPC, "disk-full"), (errno.EROFS, "cannot-write")])
def test_a_write_that_fails_halfway_leaves_the_old_file_and_no_other(tmp_path, monkeypatch, number, code):
    write_file(tmp_path, "file", "old")

    def write_half(path, data):
        path.write_text("ha")
        raise OSError(number, "refused")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(AutotestError) as failure:
        write_file(tmp_path, "file", "half of it")
    assert failure.value.code == code
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}
