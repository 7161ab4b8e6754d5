"""The folder that the agents work in: a private copy of the Java sources, and nothing else of the project."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from autotest.java.text import decode
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.render.source_style import newline_of
from autotest.system.safe_files import write_file

MAX_FILES = 20_000


class Workspace:
    """Files are named relative to the project's root. Inside, all are UTF-8 with line feeds, as a model writes them."""

    def __init__(
        self, root: Path, folder: Path, source_folders: Sequence[str], test_folders: Sequence[str], encoding: str
    ) -> None:
        self.root = root
        self.folder = folder.resolve()
        self.source_folders = tuple(source_folders)
        self.test_folders = tuple(test_folders)
        self.original_bytes: dict[str, bytes] = {}
        self.originals: dict[str, str] = {}
        self._encoding = encoding
        self._locked: dict[str, str] | None = None
        for top in (*source_folders, *test_folders):
            (self.folder / top).mkdir(parents=True, exist_ok=True)
            for name in _files_under(root, top):
                if name.endswith(".java"):
                    self._copy_in(name)

    def files(self) -> dict[str, str]:
        names = _files_under(self.folder, ".")
        return {name: (self.folder / name).read_bytes().decode(errors="replace") for name in names}

    def put(self, name: str, text: str | None) -> None:
        if text is None:
            (self.folder / name).unlink(missing_ok=True)
        else:
            write_file(self.folder, name, text)

    def is_test(self, name: str) -> bool:
        return is_inside(name, *self.test_folders)

    def changes(self) -> dict[str, str]:
        return {name: text for name, text in self.files().items() if text != self.originals.get(name)}

    def new_tests(self) -> dict[str, str]:
        return {name: text for name, text in self.changes().items() if self.is_test(name)}

    def as_saved(self, name: str, text: str) -> bytes:
        """In the encoding and with the line endings that the user's file has. Raises UnicodeEncodeError."""
        original = self.original_bytes.get(name, b"")
        old_text, codec = decode(original, self._encoding)
        text = text.replace("\r\n", "\n").replace("\n", newline_of(old_text))
        return text.encode(self._encoding if original.isascii() else codec)

    @property
    def is_locked(self) -> bool:
        return self._locked is not None

    def lock_tests(self) -> None:
        self._locked = self._test_hashes()

    def tampered_tests(self) -> list[str]:
        """The test files that were changed, added or removed since the lock."""
        if self._locked is None:
            return []
        return sorted({name for name, _ in self._locked.items() ^ self._test_hashes().items()})

    def _test_hashes(self) -> dict[str, str]:
        names = (name for top in self.test_folders for name in _files_under(self.folder, top))
        return {name: hashlib.sha256((self.folder / name).read_bytes()).hexdigest() for name in names}

    def _copy_in(self, name: str) -> None:
        if len(self.originals) >= MAX_FILES:
            cause = f"{self.root} holds more than {MAX_FILES:,} Java files."
            raise AutotestError("too-many-files", cause, "Run the command in one module's folder.")
        data = self.original_bytes[name] = (self.root / name).read_bytes()
        self.originals[name] = decode(data, self._encoding)[0].replace("\r\n", "\n")
        self.put(name, self.originals[name])


def _files_under(root: Path, top: str) -> Iterator[str]:
    """Links are left out: they could lead anywhere."""
    for folder, subfolders, names in os.walk(root / top):
        subfolders.sort()
        paths = (Path(folder, name) for name in sorted(names))
        yield from (path.relative_to(root).as_posix() for path in paths if path.is_file() and not path.is_symlink())
