"""The private copy of a project, kept equal to it by content."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from autotest.build.maven.reactor import Reactor
from autotest.model.errors import AutotestError
from autotest.system.cache_folder import plain_name
from autotest.system.safe_files import confined, explaining_write_errors, write_file

MAX_FILES = 200_000
MAX_BYTES = 4 << 30
_VERSION = 1
_RECORD_FILE = "mirror.json"
_ANNOUNCED_FILE = "mirror-announced.json"
_NEVER_COPIED = {".git", ".hg", ".svn", ".idea", ".vscode", ".autotest", ".gradle", ".venv", "node_modules"}
_BUILD_SETTINGS = (".xml", ".properties", ".config", ".txt")

Stamp = list[int]  # size, and the times of the last change
Entry = tuple[str, Stamp, Stamp]  # the content's digest, the original's stamp, the copy's stamp


class Mirror:
    """Names are relative to the project's root, with forward slashes; a parent pom's starts with `../`."""

    def __init__(self, slot: Path, reactor: Reactor) -> None:
        self._slot = slot
        self._tree = slot / "tree"
        self._reactor = reactor
        top = Path(os.path.commonpath([pom.parent for pom in (*reactor.modules, *reactor.parents)]))
        # A plain name where no pom can refer to it: Surefire's fork does not survive every character in a path.
        self.root = self._tree / plain_name(top.name) / reactor.root.relative_to(top)
        self._entries, self._announced = self._load()

    @property
    def digests(self) -> dict[str, str]:
        return {name: entry[0] for name, entry in self._entries.items()}

    def path(self, name: str) -> Path:
        return confined(self._tree, self.root / name)

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def read(self, name: str) -> bytes | None:
        path = self.path(name)
        return path.read_bytes() if path.is_file() else None

    def sync(self, overlays: Mapping[str, bytes]) -> None:
        """Make the copy equal to the project, with `overlays` in place of the files of those names."""
        originals = self._originals()
        entries: dict[str, Entry] = {}
        self._announce([*originals, *overlays])
        with explaining_write_errors(self._tree):
            for name in self._announced.union(self._entries) - originals.keys() - overlays.keys():
                self._remove(self.path(name))
            for name, stamp in originals.items():
                known = self._entries.get(name)
                if name in overlays:
                    continue
                if known and known[1] == stamp and known[2] == _stamp(f"{self.root}/{name}")[:2]:
                    entries[name] = known
                elif (content := self._read_original(name)) is not None:
                    entries[name] = self._put(name, content, stamp)
            for name, content in overlays.items():
                entries[name] = self._put(name, content, [])
        self._save(entries)
        self._announced = set()
        (self._slot / _ANNOUNCED_FILE).unlink(missing_ok=True)

    def refresh(self, files: Mapping[str, bytes]) -> None:
        """Take over files that we have just written to the project, and leave the rest of the snapshot."""
        with explaining_write_errors(self._tree):
            new = {name: self._put(name, data, _stamp(self._reactor.root / name)) for name, data in files.items()}
        self._save(self._entries | new)

    def edited_since_sync(self) -> list[str]:
        """The copied files that the user has since changed or deleted."""
        return sorted(
            name
            for name, (digest, stamp, _) in self._entries.items()
            if stamp
            and stamp != _stamp(self._reactor.root / name)
            and digest != _digest(self._read_original(name) or b"")
        )

    @contextlib.contextmanager
    def replaced(self, files: Mapping[str, bytes | None]) -> Iterator[None]:
        """Give files other content for a while; None hides one. After a kill, the next sync puts them back."""
        self._announce(name for name, content in files.items() if content is not None)
        with contextlib.ExitStack() as restore:
            for name, content in files.items():
                path = self.path(name)
                before = self.read(name)
                if before != content:
                    restore.callback(self._set, path, before, path.stat().st_mtime_ns if before is not None else None)
                    self._set(path, content, None)
            yield

    def copy_without_sources(self, folder: Path) -> Path:
        """Copy the poms and settings files into `folder`, and return the project's root there."""
        root = folder / self.root.relative_to(self._tree)
        with explaining_write_errors(folder):
            for name, (_, _, stamp) in self._entries.items():
                if not name.endswith(".java") and stamp[0] < 1 << 20:
                    target = Path(os.path.normpath(root / name))
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(self.root / name, target)
        return root

    def _set(self, path: Path, content: bytes | None, modified_ns: int | None) -> None:
        if content is None:
            path.unlink(missing_ok=True)
            return
        write_file(self._tree, path, content)
        if modified_ns is not None:
            os.utime(path, ns=(modified_ns, modified_ns))

    def _put(self, name: str, content: bytes, original: Stamp) -> Entry:
        path = self.path(name)
        if path.is_dir():  # a folder became a file
            shutil.rmtree(path)
        if self.read(name) != content:  # an unchanged file keeps its time, so that Maven does not compile it again
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if original and os.access(self._reactor.root / name, os.X_OK):
            path.chmod(0o755)
        return _digest(content), original, _stamp(path)[:2]

    def _remove(self, path: Path) -> None:
        if path.is_file():
            path.unlink()

    def _announce(self, names: Iterable[str]) -> None:
        """Notes new files before they are made, so that a sync removes those that a killed run left."""
        if new := set(names) - self._entries.keys() - self._announced:
            self._announced |= new
            write_file(self._slot, _ANNOUNCED_FILE, json.dumps(sorted(self._announced)))

    def _read_original(self, name: str) -> bytes | None:
        try:
            return (self._reactor.root / name).read_bytes()
        except OSError:  # deleted meanwhile, or a database's private file; Maven says so if it needs it
            return None

    def _originals(self) -> dict[str, Stamp]:
        root = self._reactor.root
        found: dict[str, Stamp] = {}
        size = 0
        for path in self._original_paths():
            name = Path(os.path.relpath(path, root)).as_posix()
            if name not in found and (stamp := _stamp(path)):
                found[name] = stamp
                size += stamp[0]
            if len(found) > MAX_FILES or size > MAX_BYTES:
                raise AutotestError(
                    "project-too-large",
                    f"{root} holds more than {MAX_FILES:,} files or {MAX_BYTES >> 30} GB (reached at {name}).",
                    "Move large data, or the link to it, out of the project's folder.",
                )
        return found

    def _original_paths(self) -> Iterator[str]:
        root = self._reactor.root
        yield from _files_under(str(root), (str(self._slot.parent.parent),))
        for pom in self._reactor.modules:
            if not pom.is_relative_to(root) and not root.is_relative_to(pom.parent):
                yield from _files_under(str(pom.parent), ())
        for pom in (*self._reactor.modules, *self._reactor.parents):
            if not pom.is_relative_to(root):
                yield from (str(f) for f in pom.parent.iterdir() if f.suffix in _BUILD_SETTINGS and f.is_file())
                yield from _files_under(str(pom.parent / ".mvn"), ())

    def _save(self, entries: dict[str, Entry]) -> None:
        if entries != self._entries:
            self._entries = entries
            record = {"version": _VERSION, "root": str(self.root), "files": entries}
            write_file(self._slot, _RECORD_FILE, json.dumps(record))

    def _load(self) -> tuple[dict[str, Entry], set[str]]:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            record = json.loads((self._slot / _RECORD_FILE).read_bytes())
            if record["version"] == _VERSION and record["root"] == str(self.root):
                entries = {name: (digest, original, copy) for name, (digest, original, copy) in record["files"].items()}
                announced = self._slot / _ANNOUNCED_FILE
                return entries, set(json.loads(announced.read_bytes()) if announced.exists() else ())
        shutil.rmtree(self._tree, ignore_errors=True)  # nobody knows what is in it
        return {}, set()


def _files_under(top: str, excluded: tuple[str, ...]) -> Iterator[str]:
    """Symbolic links are followed, except round in a circle, so the copy holds none."""
    pending = [(top, excluded)]
    while pending:
        folder, above = pending.pop()
        real = os.path.realpath(folder)
        if real in above or (folder != top and Path(top).is_relative_to(real)):
            continue
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError:
            continue
        names = {entry.name for entry in entries}
        if folder != top and {"report.json", "report.md"} <= names:  # our own reports
            continue
        for entry in entries:
            if entry.name in _NEVER_COPIED or (entry.name == "target" and "pom.xml" in names):
                continue
            with contextlib.suppress(OSError):
                if entry.is_dir():
                    pending.append((entry.path, (*above, real)))
                elif entry.is_file():
                    yield entry.path


def _stamp(path: str | Path) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each of 100,000 files is slow
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]
