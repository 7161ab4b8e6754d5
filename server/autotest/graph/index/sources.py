"""The project's files and classes. A file is read and parsed in full only when a query needs it."""

from collections.abc import Iterator
from functools import cached_property

from autotest.graph.index import keys
from autotest.graph.index.discovery import FoundFile, default_encoding, is_loaded_by_default
from autotest.graph.index.summaries import Summary, digest_of, read_file
from autotest.graph.languages import language_of
from autotest.java.text import to_utf8
from autotest.model.code_tree import Code
from autotest.model.layout import Module, Problem
from autotest.model.source_facts import COMPANION, Declaration, FileFacts, Method
from autotest.model.source_language import SourceLanguage


def simple_name(name: str) -> str:
    """Gives `Line` for `com.shop.Order$Line`."""
    return name.rpartition(".")[2].rpartition("$")[2]


class SourceFile:
    """One version of one source file or settings file."""

    def __init__(self, path: str, found: FoundFile, summary: Summary, data: bytes | None = None) -> None:
        self.path = path
        self.found = found
        self.summary = summary
        self._data = data
        self.differs_from_summary = False  # the disk had changed by the time the file was read in full

    @property
    def module(self) -> Module:
        return self.found.module

    @cached_property
    def language(self) -> SourceLanguage:
        """The language of a source file. A settings file has none."""
        return language_of(self.path)

    @property
    def keys(self) -> list[str]:
        """All the keys under which the index lists the file."""
        summary = self.summary
        found = summary.keys.split()
        found += [keys.declaring(simple_name(name)) for name in summary.class_names]
        if summary.error_line or summary.refusal:
            found.append(keys.HAS_PROBLEM)
        return found

    @cached_property
    def source(self) -> bytes:
        """The content as UTF-8. It is empty for a file that was refused or is gone."""
        if self.summary.refusal:
            return b""
        try:
            data = read_file(self.found.location) if self._data is None else self._data
        except OSError:
            data = b""
        self.differs_from_summary = digest_of(data) != self.summary.digest
        return to_utf8(data, default_encoding(self.path, self.found))

    @cached_property
    def facts(self) -> FileFacts:
        if self.found.role == "settings" or self.language.reason_to_refuse(self.source):
            return FileFacts()
        return self.language.read_facts(self.source, self.path.rpartition("/")[2])

    @cached_property
    def classes(self) -> dict[str, "JavaClass"]:
        """The top-level and member classes, by binary name."""
        return {declaration.name: JavaClass(self, declaration) for declaration in self.facts.declarations}

    def body_of(self, method: Method) -> Code:
        return self.language.read_body(self.source, method)

    def keep_content(self, data: bytes) -> None:
        """Holds on to the content that was summarised, so that the disk is no longer asked for it."""
        self._data = data

    def declares_the_same_as(self, earlier: "SourceFile") -> bool:
        """Whether only method bodies and positions differ. False if the earlier version can no longer be read."""
        return earlier.facts == self.facts and not earlier.differs_from_summary

    def problem(self) -> Problem | None:
        """What kept the file from being read whole, if anything."""
        if self.found.role == "settings" and not is_loaded_by_default(self.path, self.module):
            return None  # most such resources are no settings at all
        if refusal := self.summary.refusal:
            remedy = "Its classes and settings are left out until that changes."
            return Problem("unreadable-file", f"The file was not read: {refusal}.", remedy, self.path)
        if line := self.summary.error_line:
            message = f"This is not {self.language.name} that we can parse."
            remedy = "What could be read is used; fix the line to get the rest."
            return Problem("syntax-error", message, remedy, self.path, line)
        return None


class JavaClass:
    """A class, interface, enum or record of the project.

    It is compared by identity, which holds as long as its file is unchanged.
    """

    def __init__(self, file: SourceFile, declaration: Declaration) -> None:
        self.file = file
        self.declaration = declaration
        self.name = declaration.name

    @property
    def simple_name(self) -> str:
        return self.declaration.simple_name

    @property
    def is_interface(self) -> bool:
        return self.declaration.kind == "interface"

    @property
    def is_enum(self) -> bool:
        return self.declaration.kind == "enum"

    @property
    def outer(self) -> "JavaClass | None":
        return self.file.classes.get(self.declaration.outer or "")

    @cached_property
    def companion(self) -> "JavaClass | None":
        members = (each for each in self.file.classes.values() if each.declaration.outer == self.name)
        return next((each for each in members if COMPANION in each.declaration.modifiers), None)

    @property
    def is_concrete(self) -> bool:
        return self.declaration.kind in ("class", "record", "enum") and "abstract" not in self.declaration.modifiers

    @cached_property
    def methods(self) -> dict[str, list[Method]]:
        """The methods that the class itself declares, by name."""
        by_name: dict[str, list[Method]] = {}
        for method in self.declaration.methods:
            by_name.setdefault(method.name, []).append(method)
        return by_name

    def enclosing(self) -> Iterator["JavaClass"]:
        """Yields this class, then each class around it."""
        current: JavaClass | None = self
        while current:
            yield current
            current = current.outer
