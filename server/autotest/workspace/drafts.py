"""Holds generated test files in memory until they are written to the user's project."""

from collections.abc import Mapping

from autotest.build.source_encoding import encode_source, file_encoding
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout
from autotest.model.test_naming import is_generated_test
from autotest.render.merge import merging
from autotest.render.merge.class_outline import read_outline


class Drafts:
    """The new text of each test file, beside what the file held when it was first read.

    That lets delivery tell whether the user has changed a file since.
    `buffers` are an editor's unsaved texts; they count as what the user has.
    """

    def __init__(self, layout: Layout, buffers: Mapping[str, str] | None = None) -> None:
        self._layout = layout
        self._buffers = buffers or {}
        self._originals: dict[str, str | None] = {}
        self.files: dict[str, str] = {}  # every test and support file of the audit, changed or not
        self.moves: dict[str, str] = {}  # for a new file, the user's file that it replaces

    def read(self, file: str) -> str | None:
        """Returns the draft, else what the user has, else None."""
        return self.files[file] if file in self.files else self.original(file)

    def original(self, file: str) -> str | None:
        """Returns what the user had when the file was first read."""
        if file not in self._originals:
            self._originals[file] = self._buffers[file] if file in self._buffers else self.on_disk(file)
        return self._originals[file]

    def before(self, file: str) -> str | None:
        """Returns what the user had of this class, under whichever name."""
        return self.original(self.moves.get(file, file))

    @property
    def replaced(self) -> dict[str, str]:
        """The user's files that are to go, each with the draft that takes its place."""
        return {former: file for file, former in self.moves.items() if file in self.files}

    def on_disk(self, file: str) -> str | None:
        """Reads the file as it is saved now."""
        path = self._layout.root / file
        encoding = self._encoding(file)
        try:
            return path.read_bytes().decode(encoding) if path.is_file() else None
        except UnicodeError:  # a guess would garble the user's text when the file is written again
            message = f"{file} is not saved as {encoding}, the encoding of its module."
            raise AutotestError("test-file-unreadable", message, f"Save it as {encoding}.") from None

    def is_on_disk(self, file: str) -> bool:
        """Whether the saved file already equals the draft."""
        path = self._layout.root / file
        return path.is_file() and path.read_bytes() == self.encoded(file)

    def put(self, file: str, text: str | None) -> None:
        """Sets a file's draft. None removes the draft."""
        self.original(file)
        if text is None:
            self.files.pop(file, None)
        else:
            self.files[file] = text

    @property
    def changed(self) -> dict[str, str]:
        """The drafts that differ from what the user has."""
        return {file: text for file, text in sorted(self.files.items()) if text != self.original(file)}

    def module_of(self, file: str) -> str:
        module = self._layout.module_of(file)
        return module.name if module else "."

    def encoded(self, file: str) -> bytes:
        return encode_source(self.files[file], self._encoding(file))

    def _encoding(self, file: str) -> str:
        module = self._layout.module_of(file)
        return file_encoding(file, module.encoding) if module else "utf-8"


def is_test_class(file: str) -> bool:
    """Whether a draft is a test class. Any other is a support class, which several test classes share."""
    return is_generated_test(file)


def listed_tests(text: str | None) -> set[str]:
    """Returns the names of a class's test methods. Templates do not count: they are not tests yet."""
    try:
        return {test.name for test in merging.test_methods(text) if not test.is_template} if text else set()
    except AutotestError:
        return set()


def joined_support(first: str, second: str) -> str | None:
    """Joins two versions of a support class. Returns None unless both only added to it, and agree where both did."""

    def members(text: str) -> set[tuple[str, str]]:
        return {(member.key, member.tokens) for member in read_outline(text).declarations}

    try:
        joined = merging.merge(first, second).text
    except AutotestError:
        return None
    return joined if members(joined) == members(first) | members(second) else None
