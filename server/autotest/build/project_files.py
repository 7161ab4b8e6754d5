"""Lists the files of a project that its private copy must hold."""

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autotest.model.errors import AutotestError

# Past these limits the folder most likely holds data, which must not fill the cache.
MAX_FILES = 200_000
MAX_BYTES = 4 << 30
_NEVER_COPIED = {".git", ".hg", ".svn", ".idea", ".vscode", ".autotest", ".gradle", ".kotlin", ".venv", "node_modules"}
_SETTINGS_SUFFIXES = (".xml", ".properties", ".config", ".txt")
_OUR_REPORT_FILES = {"report.json", "report.md"}


class FileStamp(NamedTuple):
    """What shows cheaply that a file has not changed."""

    size: int
    modified_ns: int
    status_changed_ns: int = 0


def stamp_of(path: str | Path) -> FileStamp | None:
    """Returns None for a file that does not exist or cannot be reached."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each of 100,000 files is slow
    except OSError:
        return None
    return FileStamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(frozen=True, slots=True, kw_only=True)
class ProjectFiles:
    """Where a build tool looks for a project's files. Some of the folders may lie outside the root."""

    root: Path
    module_folders: tuple[Path, ...]  # the root is one of them
    parent_folders: tuple[Path, ...]  # folders that the build only inherits settings from
    output_folders: Mapping[str, Collection[str]]  # each is never copied where it lies beside one of these names
    settings_folder: str  # the build tool's own, beside a build file

    @property
    def common_folder(self) -> Path:
        """The innermost folder that holds all the others."""
        return Path(os.path.commonpath([*self.module_folders, *self.parent_folders]))

    def scan(self, cache_folder: Path) -> dict[str, FileStamp]:
        """Returns each file's stamp by its name relative to the root. Our cache is skipped if the project holds it."""
        stamps: dict[str, FileStamp] = {}
        total_bytes = 0
        for path in self._paths(cache_folder):
            name = Path(os.path.relpath(path, self.root)).as_posix()
            stamp = None if name in stamps else stamp_of(path)
            if stamp is None:
                continue
            stamps[name] = stamp
            total_bytes += stamp.size
            if len(stamps) > MAX_FILES or total_bytes > MAX_BYTES:
                raise AutotestError(
                    "project-too-large",
                    f"{self.root} holds more than {MAX_FILES:,} files or {MAX_BYTES >> 30} GB (reached at {name}).",
                    "Move large data, or the link to it, out of the project's folder.",
                )
        return stamps

    def _paths(self, cache_folder: Path) -> Iterator[str]:
        yield from self._files_under(str(self.root), skipped=(str(cache_folder),))
        for folder in self.module_folders:
            if not folder.is_relative_to(self.root) and not self.root.is_relative_to(folder):
                yield from self._files_under(str(folder))
        for folder in (*self.module_folders, *self.parent_folders):
            if not folder.is_relative_to(self.root):
                yield from self._settings_in(folder)

    def _settings_in(self, folder: Path) -> Iterator[str]:
        for file in folder.iterdir():
            if file.suffix in _SETTINGS_SUFFIXES and file.is_file():
                yield str(file)
        yield from self._files_under(str(folder / self.settings_folder))

    def _files_under(self, top: str, skipped: tuple[str, ...] = ()) -> Iterator[str]:
        """Follows symbolic links, so that the copy holds none, but not those that lead back up."""
        pending = [(top, skipped)]
        while pending:
            folder, not_to_enter = pending.pop()
            real_folder = os.path.realpath(folder)
            is_top = folder == top
            if real_folder in not_to_enter or (not is_top and Path(top).is_relative_to(real_folder)):
                continue
            try:
                with os.scandir(folder) as listing:
                    entries = list(listing)
            except OSError:
                continue
            names = {entry.name for entry in entries}
            if not is_top and names >= _OUR_REPORT_FILES:
                continue
            for entry in entries:
                is_build_output = not names.isdisjoint(self.output_folders.get(entry.name, ()))
                if is_build_output or entry.name in _NEVER_COPIED:
                    continue
                with contextlib.suppress(OSError):
                    if entry.is_dir():
                        pending.append((entry.path, (*not_to_enter, real_folder)))
                    elif entry.is_file():
                        yield entry.path
