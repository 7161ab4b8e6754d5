"""Finds the lines that differ between a git revision and the working tree."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from autotest.graph.languages import SOURCE_PATTERNS, is_source_file
from autotest.model.errors import AutotestError

GIT_TIMEOUT_SECONDS = 120
_HUNK = re.compile(rb"@@ -\S+ \+(\d+)(?:,(\d+))? @@")
_PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--relative", "--ignore-cr-at-eol")


@dataclass(slots=True)
class FileChange:
    """The changed lines of one file, numbered as in the working tree. A file that is gone or no source has none."""

    lines: set[int] = field(default_factory=set)
    beside_deletions: set[int] = field(default_factory=set)


def changes_since(root: Path, reference: str) -> dict[str, FileChange]:
    """Lists the changes since `reference` and HEAD parted, as a pull request does. Uncommitted and new files count."""
    if _git(root, "rev-parse", "--git-dir") is None:
        raise _no_diff_error(f"git finds no repository that it may read at {root}.", "Run without --changed.")
    can_be_a_revision = bool(reference) and not reference.startswith("-")  # git would read an option
    base = _git(root, "merge-base", reference, "HEAD") if can_be_a_revision else None
    if base is None:
        raise _no_diff_error(
            f"git finds no commit that '{reference}' and HEAD share.",
            "Check the name. In CI, fetch the whole history first (fetch-depth: 0, or GIT_DEPTH: 0).",
        )
    diff = ("diff", *_PLAIN_DIFF, base.decode().strip())
    changes = {name: FileChange() for name in _file_names(_git_or_raise(root, *diff, "--name-only", "-z", "--"))}
    patch = ("--unified=0", "--inter-hunk-context=0", "--no-prefix", "--text", "--", *SOURCE_PATTERNS)
    changes.update(_read_patch(_git_or_raise(root, *diff, *patch)))
    for name in _file_names(_git_or_raise(root, "ls-files", "--others", "--exclude-standard", "-z")):
        is_source = is_source_file(name) and (root / name).is_file()
        count = (root / name).read_bytes().count(b"\n") + 1 if is_source else 0
        changes[name] = FileChange(set(range(1, count + 1)))
    return changes


def _read_patch(patch: bytes) -> dict[str, FileChange]:
    changes: dict[str, FileChange] = {}
    change = FileChange()
    is_header = False  # in a hunk, an added line can look like a header's
    for line in patch.split(b"\n"):
        if line.startswith(b"diff --git "):
            change = FileChange()
            is_header = True
        elif is_header and line.startswith(b"+++ ") and line != b"+++ /dev/null":
            changes[_unquoted(line[4:].removesuffix(b"\t"))] = change
        elif hunk := _HUNK.match(line):
            is_header = False
            first = int(hunk[1])
            count = int(hunk[2] or 1)
            change.lines.update(range(first, first + count))
            if not count:
                change.beside_deletions.update((first, first + 1))
    return changes


def _unquoted(name: bytes) -> str:
    """git writes an unusual name as a C string."""
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(name)


def _file_names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def _git_or_raise(root: Path, *arguments: str) -> bytes:
    output = _git(root, *arguments)
    if output is None:
        raise _no_diff_error(f"'git {arguments[0]}' failed in {root}.", "Run 'git status' there to see why.")
    return output


def _git(root: Path, *arguments: str) -> bytes | None:
    """Returns git's output, or None if it fails."""
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *arguments],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=GIT_TIMEOUT_SECONDS,
        )
    except FileNotFoundError:
        raise _no_diff_error("--changed needs git, which is not on the PATH.", "Install git.") from None
    except subprocess.TimeoutExpired:
        return None
    return done.stdout if done.returncode == 0 else None


def _no_diff_error(message: str, remedy: str) -> AutotestError:
    return AutotestError("no-git-diff", message, remedy)
