"""The private copy of a project, in which the build tool runs."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from autotest.build.project_files import FileStamp, ProjectFiles, stamp_of
from autotest.graph.languages import is_source_file
from autotest.system.cache_folder import plain_name
from autotest.system.safe_files import confined, explaining_write_errors, write_file

_RECORD_VERSION = 1
_RECORD_FILE = "mirror.json"
_PENDING_FILE = "mirror-announced.json"
_MAX_SETTINGS_FILE_BYTES = 1 << 20  # a larger file is taken for data


class _CopiedFile(NamedTuple):
    digest: str
    original: FileStamp | None  # None where the content came from an overlay
    copy: FileStamp | None


class PrivateCopy:
    """Keeps a copy in a folder of the cache (the slot) equal to the project, by content.

    Names are relative to the project's root, with forward slashes; that of a file above the root starts with `../`.
    A record in the slot says what the copy holds, so that a later process reads only the files that have changed.
    """

    def __init__(self, slot: Path, project: ProjectFiles) -> None:
        self._slot = slot
        self._tree = slot / "tree"
        self._project = project
        top = project.common_folder
        # No build file can refer to the top folder's name, and a test JVM does not start under every character.
        self.root = self._tree / plain_name(top.name) / project.root.relative_to(top)
        self._files: dict[str, _CopiedFile] = {}
        self._pending: set[str] = set()  # files that may be in the copy without being in the record
        if not self._load():
            shutil.rmtree(self._tree, ignore_errors=True)  # nobody knows what is in it

    @property
    def digests(self) -> dict[str, str]:
        return {name: file.digest for name, file in self._files.items()}

    def path(self, name: str) -> Path:
        return confined(self._tree, self.root / name)

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def read(self, name: str) -> bytes | None:
        path = self.path(name)
        return path.read_bytes() if path.is_file() else None

    def sync(self, overlays: Mapping[str, bytes]) -> None:
        """Makes the copy equal to the project, with `overlays` in place of the files of those names."""
        originals = self._project.scan(cache_folder=self._slot.parent.parent)
        self._note_pending([*originals, *overlays])
        files: dict[str, _CopiedFile] = {}
        with explaining_write_errors(self._tree):
            for name in self._pending.union(self._files) - originals.keys() - overlays.keys():
                self._remove(name)
            for name, stamp in originals.items():
                if name in overlays:
                    continue
                if self._is_up_to_date(name, stamp):
                    files[name] = self._files[name]
                    continue
                content = self._read_original(name)
                if content is not None:
                    files[name] = self._put(name, content, stamp)
            for name, content in overlays.items():
                files[name] = self._put(name, content, None)
        self._save(files)
        self._pending = set()
        (self._slot / _PENDING_FILE).unlink(missing_ok=True)

    def refresh(self, contents: Mapping[str, bytes]) -> None:
        """Takes over files that we have just written to the project, and leaves all others as last synced."""
        files = dict(self._files)
        with explaining_write_errors(self._tree):
            for name, content in contents.items():
                files[name] = self._put(name, content, stamp_of(self._project.root / name))
        self._save(files)

    def edited_since_sync(self) -> list[str]:
        """Lists the copied files that the user has since changed or deleted."""
        edited = []
        for name, file in self._files.items():
            if file.original is None or file.original == stamp_of(self._project.root / name):
                continue
            if file.digest != _digest(self._read_original(name) or b""):
                edited.append(name)
        return sorted(edited)

    @contextlib.contextmanager
    def replaced(self, contents: Mapping[str, bytes | None]) -> Iterator[None]:
        """Gives files other content for a while; None hides one. After a kill, the next sync puts them back."""
        self._note_pending(name for name, content in contents.items() if content is not None)
        with contextlib.ExitStack() as restore:
            for name, content in contents.items():
                path = self.path(name)
                before = self.read(name)
                if before != content:
                    modified_ns = None if before is None else path.stat().st_mtime_ns
                    restore.callback(self._set_content, path, before, modified_ns)
                    self._set_content(path, content, None)
            yield

    def copy_without_sources(self, folder: Path) -> Path:
        """Copies the build files and settings into `folder`, and returns the project's root there."""
        root = folder / self.root.relative_to(self._tree)
        with explaining_write_errors(folder):
            for name, file in self._files.items():
                if file.copy and file.copy.size < _MAX_SETTINGS_FILE_BYTES and not is_source_file(name):
                    target = Path(os.path.normpath(root / name))
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(self.root / name, target)
        return root

    def _is_up_to_date(self, name: str, original: FileStamp) -> bool:
        known = self._files.get(name)
        return known is not None and known.original == original and known.copy == _copy_stamp(f"{self.root}/{name}")

    def _set_content(self, path: Path, content: bytes | None, modified_ns: int | None) -> None:
        if content is None:
            path.unlink(missing_ok=True)
            return
        write_file(self._tree, path, content)
        if modified_ns is not None:
            os.utime(path, ns=(modified_ns, modified_ns))

    def _put(self, name: str, content: bytes, original: FileStamp | None) -> _CopiedFile:
        path = self.path(name)
        if path.is_dir():  # a folder became a file
            shutil.rmtree(path)
        if self.read(name) != content:  # an unchanged file keeps its time, so that it is not compiled again
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if original and os.access(self._project.root / name, os.X_OK):
            path.chmod(0o755)
        return _CopiedFile(_digest(content), original, _copy_stamp(path))

    def _remove(self, name: str) -> None:
        path = self.path(name)
        if path.is_file():
            path.unlink()

    def _note_pending(self, names: Iterable[str]) -> None:
        """Notes new files before they are made, so that a sync removes those that a killed run left."""
        new = set(names) - self._files.keys() - self._pending
        if new:
            self._pending |= new
            write_file(self._slot, _PENDING_FILE, json.dumps(sorted(self._pending)))

    def _read_original(self, name: str) -> bytes | None:
        try:
            return (self._project.root / name).read_bytes()
        except OSError:  # deleted meanwhile, or a database's private file; the build says so if it needs it
            return None

    def _save(self, files: dict[str, _CopiedFile]) -> None:
        if files != self._files:
            self._files = files
            record = {"version": _RECORD_VERSION, "root": str(self.root), "files": files}
            write_file(self._slot, _RECORD_FILE, json.dumps(record))

    def _load(self) -> bool:
        """Returns False if the record is missing, damaged or about another copy."""
        try:
            record = json.loads((self._slot / _RECORD_FILE).read_bytes())
            if record["version"] != _RECORD_VERSION or record["root"] != str(self.root):
                return False
            files = {}
            for name, (digest, original, copy) in record["files"].items():
                files[name] = _CopiedFile(digest, _stored_stamp(original), _stored_stamp(copy))
            pending_file = self._slot / _PENDING_FILE
            pending = set(json.loads(pending_file.read_bytes()) if pending_file.exists() else ())
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return False
        self._files = files
        self._pending = pending
        return True


def _copy_stamp(path: str | Path) -> FileStamp | None:
    """Leaves out the time of the last status change, which `replaced` cannot put back."""
    stamp = stamp_of(path)
    return None if stamp is None else FileStamp(stamp.size, stamp.modified_ns)


def _stored_stamp(numbers: list[int] | None) -> FileStamp | None:
    return FileStamp(*numbers) if numbers else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]
