"""The lines that differ between a git revision and the working tree."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from autotest.model.errors import AutotestError

GIT_TIMEOUT_SECONDS = 120
_HUNK = re.compile(rb"@@ -\S+ \+(\d+)(?:,(\d+))? @@")
_PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--relative", "--ignore-cr-at-eol")


@dataclass(slots=True)
class FileChange:
    """Line numbers are those of the working tree. A file that is gone or binary has none."""

    lines: set[int] = field(default_factory=set)
    beside_deletions: set[int] = field(default_factory=set)


def changes_since(root: Path, reference: str) -> dict[str, FileChange]:
    """As in a pull request: from where `reference` and HEAD parted. Uncommitted and new files count."""
    if _git(root, "rev-parse", "--git-dir") is None:
        raise _refusal(f"git finds no repository that it may read at {root}.", "Run without --changed.")
    base = None if reference.startswith("-") or not reference else _git(root, "merge-base", reference, "HEAD")
    if base is None:
        raise _refusal(
            f"git finds no commit that '{reference}' and HEAD share.",
            "Check the name. In CI, fetch the whole history first (fetch-depth: 0, or GIT_DEPTH: 0).",
        )
    diff = ("diff", *_PLAIN_DIFF, base.decode().strip())
    changes = {name: FileChange() for name in _names(_required(root, *diff, "--name-only", "-z", "--"))}
    patch = ("--unified=0", "--inter-hunk-context=0", "--no-prefix", "--text", "--", "*.java")
    changes.update(_read_patch(_required(root, *diff, *patch)))
    for name in _names(_required(root, "ls-files", "--others", "--exclude-standard", "-z")):
        is_source = name.endswith(".java") and (root / name).is_file()
        count = (root / name).read_bytes().count(b"\n") + 1 if is_source else 0
        changes[name] = FileChange(set(range(1, count + 1)))
    return changes


def _read_patch(patch: bytes) -> dict[str, FileChange]:
    changes: dict[str, FileChange] = {}
    change, is_header = FileChange(), False
    for line in patch.split(b"\n"):
        if line.startswith(b"diff --git "):
            change, is_header = FileChange(), True
        elif is_header and line.startswith(b"+++ ") and line != b"+++ /dev/null":
            changes[_unquoted(line[4:].removesuffix(b"\t"))] = change
        elif hunk := _HUNK.match(line):
            is_header = False
            first, count = int(hunk[1]), int(hunk[2] or 1)
            change.lines.update(range(first, first + count))
            if not count:
                change.beside_deletions.update((first, first + 1))
    return changes


def _unquoted(name: bytes) -> str:
    """git writes an unusual name as a C string."""
    return os.fsdecode(name[1:-1].decode("unicode_escape").encode("latin-1") if name.startswith(b'"') else name)


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def _required(root: Path, *words: str) -> bytes:
    output = _git(root, *words)
    if output is None:
        raise _refusal(f"'git {words[0]}' failed in {root}.", "Run 'git status' there to see why.")
    return output


def _git(root: Path, *words: str) -> bytes | None:
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *words],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=GIT_TIMEOUT_SECONDS,
        )
    except FileNotFoundError:
        raise _refusal("--changed needs git, which is not on the PATH.", "Install git.") from None
    except subprocess.TimeoutExpired:
        return None
    return done.stdout if done.returncode == 0 else None


def _refusal(message: str, remedy: str) -> AutotestError:
    return AutotestError("no-git-diff", message, remedy)
