"""Test files in the making, between the user's tree and the step that delivers them."""

import re
from collections.abc import Mapping

from autotest.build.source_encoding import encode_source
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, is_generated_test
from autotest.render.merge import merging
from autotest.render.merge.class_outline import read_outline


class Drafts:
    """Remembers what each file held when first read, so that delivery can tell whether the user changed it since.

    `buffers` are an editor's unsaved texts; they count as what the user has.
    """

    def __init__(self, layout: Layout, buffers: Mapping[str, str] | None = None) -> None:
        self._layout = layout
        self._buffers = buffers or {}
        self._originals: dict[str, str | None] = {}
        self.files: dict[str, str] = {}  # every test and support file of the audit, changed or not

    def read(self, file: str) -> str | None:
        return self.files[file] if file in self.files else self.original(file)

    def original(self, file: str) -> str | None:
        if file not in self._originals:
            self._originals[file] = self._buffers[file] if file in self._buffers else self.on_disk(file)
        return self._originals[file]

    def on_disk(self, file: str) -> str | None:
        path, encoding = self._layout.root / file, self._encoding(file)
        try:
            return path.read_bytes().decode(encoding) if path.is_file() else None
        except UnicodeError:  # a guess would garble the user's text when the file is written again
            message = f"{file} is not saved as {encoding}, the encoding of its module."
            raise AutotestError("test-file-unreadable", message, f"Save it as {encoding}.") from None

    def is_on_disk(self, file: str) -> bool:
        path = self._layout.root / file
        return path.is_file() and path.read_bytes() == self.encoded(file)

    def put(self, file: str, text: str | None) -> None:
        """None takes a new file out again."""
        self.original(file)
        if text is None:
            self.files.pop(file, None)
        else:
            self.files[file] = text

    @property
    def changed(self) -> dict[str, str]:
        return {file: text for file, text in sorted(self.files.items()) if text != self.original(file)}

    def module_of(self, file: str) -> str:
        module = self._layout.module_of(file)
        return module.name if module else "."

    def encoded(self, file: str) -> bytes:
        return encode_source(self.files[file], self._encoding(file))

    def _encoding(self, file: str) -> str:
        module = self._layout.module_of(file)
        return module.encoding if module else "utf-8"


def is_test_class(file: str) -> bool:
    """Otherwise it is a support class, which several test classes share."""
    return is_generated_test(file)


def class_of(file: str) -> str:
    return file.rpartition("/")[2].removesuffix(".java")


def qualified_name(file: str, text: str) -> str:
    package = re.search(r"^\s*package\s+([^;\s]+)", text, re.MULTILINE)
    return f"{package[1]}.{class_of(file)}" if package else class_of(file)


def listed_tests(text: str | None) -> set[str]:
    """Templates do not count: they are not tests yet."""
    try:
        return {test.name for test in merging.test_methods(text) if not test.is_template} if text else set()
    except AutotestError:
        return set()


def joined_support(first: str, second: str) -> str | None:
    """Two versions of a support class as one. None unless they only added to it, and agree where both did."""

    def members(text: str) -> set[tuple[str, str]]:
        outline = read_outline(text)
        return {(each.key, each.tokens) for each in (outline.header, *outline.members) if each.kind != "loose"}

    try:
        joined = merging.merge(first, second).text
    except AutotestError:
        return None
    return joined if members(joined) == members(first) | members(second) else None
