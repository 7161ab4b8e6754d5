"""Finds the base commit, and writes its files into the cache folder. The repository itself is only read."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autotest.audit.cache.fingerprints import is_input
from autotest.audit.cache.result_cache import digest
from autotest.audit.git_diff import GIT_TIMEOUT_SECONDS
from autotest.model.build_file_names import GRADLE, GRADLE_FILES, MAVEN_FOLDER, POM_FILE
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout
from autotest.system.cache_folder import project_slot
from autotest.system.safe_files import confined, explaining_write_errors, write_file

_KEY_FILE = "base.json"  # cleaning a slot removes such files first
_SUBMODULE_MODE = "160000"
_FETCH_HISTORY = "Run 'git fetch --unshallow'. In CI, set fetch-depth: 0, or GIT_DEPTH: 0."
# Whatever the user's settings say, a temporary index must leave nothing in the repository and start none of its hooks.
_SETTINGS = (
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    f"core.hooksPath={os.devnull}",
)


@dataclass(frozen=True, slots=True)
class Checkout:
    """The project as the base has it."""

    root: Path
    files: frozenset[str]  # relative to `root`
    key: str  # the same for two commits that differ only in what cannot affect the application


def find_base(root: Path, reference: str) -> str:
    """Returns the commit at which `reference` and HEAD parted, as a pull request does."""
    if _git(root, "rev-parse", "--git-dir") is None:
        message = f"git finds no repository that it may read at {root}."
        raise AutotestError("no-base", message, "Commit the version to compare with first.")
    is_shallow = _git(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{reference}^{{commit}}")
    base = commit and _git(root, "merge-base", commit.decode().strip(), "HEAD")
    if base:
        return base.decode().strip()
    if is_shallow:
        message = f"This clone is shallow, and lacks the commit at which '{reference}' and HEAD parted."
        raise AutotestError("shallow-clone", message, _FETCH_HISTORY)
    if commit is None:
        remedy = "Check the name, and fetch it if it is a remote's branch. A new repository needs a first commit."
        raise AutotestError("no-base", f"git knows no commit '{reference}'.", remedy)
    raise AutotestError("no-base", f"'{reference}' and HEAD share no commit.", "Name an ancestor of HEAD with --base.")


@contextlib.contextmanager
def checked_out(layout: Layout, commit: str, digests: Mapping[str, str]) -> Iterator[Checkout]:
    """`digests` are those of the working tree's files. What git ignores, such as local settings, is taken over."""
    root = layout.root
    prefix = os.fsdecode(_git_or_raise(root, "rev-parse", "--show-prefix")).removesuffix("\n")
    top = root.parents[prefix.count("/") - 1] if prefix else root
    folders = [root, *((root / module.name).resolve() for module in layout.modules)]
    folders += {
        (root / name).resolve().parent for name in digests if name.startswith("../") and name.endswith(GRADLE_FILES)
    }
    blobs = {path: blob for path, blob in _blobs(top, commit) if _is_needed(top / path, folders)}
    names = {Path(os.path.relpath(top / path, root)).as_posix(): blob for path, blob in blobs.items()}
    build_files = GRADLE_FILES if layout.build_tool == GRADLE else (POM_FILE,)
    if names.keys().isdisjoint(build_files):
        message = f"The commit {commit[:10]} has no {prefix}{build_files[0]}."
        raise AutotestError("no-base", message, "Name a commit that holds the project with --base.")
    versioned = _names(_git_or_raise(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    unversioned = digests.keys() - {*versioned, *names}
    local = {name: digests[name] for name in unversioned if is_input(layout, name) and not name.startswith("../")}
    key = digest(prefix, sorted(item for item in (names | local).items() if is_input(layout, item[0])))
    with project_slot(root) as slot:
        tree = slot / "base" / "repository"
        if not (slot / _KEY_FILE).is_file() or (slot / _KEY_FILE).read_text() != f'"{key}"':
            (slot / _KEY_FILE).unlink(missing_ok=True)
            _export(top, commit, blobs, tree)
            with explaining_write_errors(tree):
                for name in local:
                    write_file(tree, confined(tree, prefix + name), (root / name).read_bytes())
            write_file(slot, _KEY_FILE, f'"{key}"')
        yield Checkout(tree / prefix, frozenset(names | local), key)


def changed_submodules(root: Path, commit: str) -> list[str]:
    """The base takes a submodule's files from the working tree, so what differs in one cannot show."""
    listing = _git_or_raise(root, "diff-index", "-z", "--relative", "--ignore-submodules=none", commit, "--")
    words = _names(listing)
    return [path for facts, path in zip(words[::2], words[1::2], strict=True) if _SUBMODULE_MODE in facts[:14]]


def _blobs(top: Path, commit: str) -> Iterator[tuple[str, str]]:
    for entry in _names(_git_or_raise(top, "ls-tree", "-r", "-z", commit)):
        facts, _, path = entry.partition("\t")
        if " blob " in facts:
            yield path, facts


def _is_needed(path: Path, folders: Collection[Path]) -> bool:
    """Of the rest of a large repository, a build reads only what its modules inherit."""
    is_inherited = path.name == POM_FILE or MAVEN_FOLDER in PurePosixPath(path).parts
    return is_inherited or any(path.is_relative_to(each) or each.is_relative_to(path.parent) for each in folders)


def _export(top: Path, commit: str, paths: Collection[str], tree: Path) -> None:
    """Goes through an index of its own, so that files get the line ends and filters of a real checkout."""
    shutil.rmtree(tree.parent, ignore_errors=True)
    with explaining_write_errors(tree):
        tree.mkdir(parents=True)
    index = tree.parent / "index"
    _git_or_raise(top, "read-tree", commit, index=index)
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    _git_or_raise(top, "checkout-index", f"--prefix={tree.as_posix()}/", "-z", "--stdin", index=index, given=listed)


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def _git_or_raise(folder: Path, *arguments: str, index: Path | None = None, given: bytes = b"") -> bytes:
    output = _git(folder, *arguments, index=index, given=given)
    if output is None:
        raise AutotestError("no-base", f"'git {arguments[0]}' failed in {folder}.", "Run 'git fsck' there to see why.")
    return output


def _git(folder: Path, *arguments: str, index: Path | None = None, given: bytes = b"") -> bytes | None:
    """Returns git's output, or None if it fails."""
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *settings, *arguments],
            cwd=folder,
            env={**os.environ, "GIT_INDEX_FILE": str(index)} if index else None,
            input=given,
            capture_output=True,
            timeout=GIT_TIMEOUT_SECONDS,
        )
    except FileNotFoundError:
        raise AutotestError("no-base", "A diff needs git, which is not on the PATH.", "Install git.") from None
    except (subprocess.TimeoutExpired, ValueError):  # the latter: a NUL in the name
        return None
    return done.stdout if done.returncode == 0 else None
