"""Git repositories around copies of the samples."""

from benchmarks.diff import commit_copy, git
from tests.conftest import REPOSITORY

RENTALS = "src/main/java/com/example/rentals"


def committed(source, tmp_path):
    return commit_copy(REPOSITORY / source, tmp_path / source.rpartition("/")[2])


def commit(root, *names):
    git(root, "add", *(names or ["--all"]))
    git(root, "commit", "--message=more")


def contents(folder):
    """Of every file, those of git too."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
