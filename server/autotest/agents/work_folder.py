"""The folder that the agents work in: a private copy of the sources, and nothing else of the project."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from autotest.graph.languages import is_source_file
from autotest.java.text import decode
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.model.test_naming import is_generated_test, is_in_generated_package
from autotest.render.source_style import newline_of
from autotest.system.safe_files import write_file

_MAX_FILES = 20_000  # all are held in memory, and read again around every tool call


class WorkFolder:
    """Holds the agents' copy of the sources and tests, and remembers what the user's files held.

    Files are named relative to the project's root. In the copy all are UTF-8 with line feeds, as a model writes them.
    """

    def __init__(
        self, root: Path, path: Path, source_folders: Sequence[str], test_folders: Sequence[str], encoding: str
    ) -> None:
        """Copies the sources of the project at `root` to `path`."""
        self.root = root
        self.path = path.resolve()
        self.source_folders = tuple(source_folders)
        self.test_folders = tuple(test_folders)
        self.original_bytes: dict[str, bytes] = {}
        self.originals: dict[str, str] = {}
        self.encoding = encoding
        self._locked_hashes: dict[str, str] | None = None
        for folder in (*source_folders, *test_folders):
            (self.path / folder).mkdir(parents=True, exist_ok=True)
            for name in _files_under(root, folder):
                if is_source_file(name):
                    self._copy_in(name)

    def files(self) -> dict[str, str]:
        """Reads every file that the copy holds now."""
        names = _files_under(self.path, ".")
        return {name: (self.path / name).read_bytes().decode(errors="replace") for name in names}

    def put(self, name: str, text: str | None) -> None:
        """Writes a file, or deletes it if `text` is None."""
        if text is None:
            (self.path / name).unlink(missing_ok=True)
        else:
            write_file(self.path, name, text)

    def is_test(self, name: str) -> bool:
        return is_inside(name, *self.test_folders)

    def changes(self) -> dict[str, str]:
        """Gives the files that are new, or differ from the user's."""
        return {name: text for name, text in self.files().items() if text != self.originals.get(name)}

    def new_tests(self) -> dict[str, str]:
        return {name: text for name, text in self.changes().items() if self.is_test(name)}

    def generated_and_changed_tests(self, changes: Mapping[str, str]) -> dict[str, str]:
        """Gives the test files among `changes`, and the generated ones with their support classes."""
        tests = {}
        for name, text in {**self.originals, **changes}.items():
            is_generated = is_in_generated_package(name) or is_generated_test(name)
            if self.is_test(name) and (name in changes or is_generated):
                tests[name] = text
        return tests

    def as_saved(self, name: str, text: str) -> bytes:
        """Encodes a text as the user's file is, with the same line endings.

        Raises UnicodeEncodeError, and `source-unreadable` where saving would garble what the user wrote.
        """
        original = self.original_bytes.get(name, b"")
        original_text, original_encoding = decode(original, self.encoding)
        try:
            original.decode(original_encoding)
        except UnicodeError:
            cause = f"{name} is not saved as {original_encoding}, the encoding of its module."
            remedy = f"Save it as {original_encoding}, or declare its encoding in the build."
            raise AutotestError("source-unreadable", cause, remedy) from None
        text = text.replace("\r\n", "\n").replace("\n", newline_of(original_text))
        return text.encode(original_encoding)

    @property
    def is_locked(self) -> bool:
        return self._locked_hashes is not None

    def lock_tests(self) -> None:
        """Remembers the tests as they are now, so that any later change to them is noticed."""
        self._locked_hashes = self._test_hashes()

    def tampered_tests(self) -> list[str]:
        """Lists the test files that were changed, added or removed since the lock."""
        if self._locked_hashes is None:
            return []
        return differing_files(self._locked_hashes, self._test_hashes())

    def _test_hashes(self) -> dict[str, str]:
        hashes = {}
        for folder in self.test_folders:
            for name in _files_under(self.path, folder):
                hashes[name] = hashlib.sha256((self.path / name).read_bytes()).hexdigest()
        return hashes

    def _copy_in(self, name: str) -> None:
        if len(self.originals) >= _MAX_FILES:
            cause = f"{self.root} holds more than {_MAX_FILES:,} Java files."
            raise AutotestError("too-many-files", cause, "Run the command in one module's folder.")
        content = (self.root / name).read_bytes()
        text, _ = decode(content, self.encoding)
        self.original_bytes[name] = content
        self.originals[name] = text.replace("\r\n", "\n")
        self.put(name, self.originals[name])


def differing_files(one: Mapping[str, object], other: Mapping[str, object]) -> list[str]:
    """Lists, in order, the files that only one side has or whose contents differ."""
    return sorted(name for name in {*one, *other} if one.get(name) != other.get(name))


def _files_under(root: Path, top: str) -> Iterator[str]:
    """Links are left out, because they could lead anywhere."""
    for folder, subfolders, names in os.walk(root / top):
        subfolders.sort()
        for name in sorted(names):
            path = Path(folder, name)
            if path.is_file() and not path.is_symlink():
                yield path.relative_to(root).as_posix()
