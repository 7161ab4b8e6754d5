"""The interface through which the code graph reads the source files of one programming language."""

from collections.abc import Mapping
from typing import Protocol

from autotest.model.code_tree import Code
from autotest.model.source_facts import FileFacts, Method, Outline, Span


class SourceLanguage(Protocol):
    """Turns one file's text into facts. No method does I/O, and none raises on broken source.

    Every `source` is UTF-8 without a byte-order mark, and each of its lines ends in a line feed.
    """

    @property
    def name(self) -> str:
        """The language's name as messages show it."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The endings of its files' names, with the dot."""

    def reason_to_refuse(self, source: bytes) -> str | None:
        """Says why the file must not be parsed, such as that parsing would take too long. None if it may be."""

    def read_outline(self, source: bytes, file_name: str) -> Outline:
        """Reads the little that the index keeps of every file."""

    def read_facts(self, source: bytes, file_name: str) -> FileFacts:
        """Reads the imports, classes and members, without the method bodies. The file's name has no folder."""

    def read_body(self, source: bytes, method: Method) -> Code:
        """Reads the calls and other code in a method that `read_facts` found in the same source."""

    def read_expression(self, source: bytes) -> Code:
        """Reads one expression, such as a `Variable.initializer`."""

    def read_attributes(self, arguments: bytes) -> Mapping[str, Code]:
        """Reads an `Annotation.arguments` into the annotation's attributes, by name."""

    def read_tokens(self, source: bytes) -> list[tuple[int, bytes]] | None:
        """Lists what the compiler reads, each piece with its line. None where that is not certain."""

    def running_spans(self, source: bytes) -> list[Span]:
        """Lists the pieces of code of which each has run if one of its lines has."""

    def hidden_branches(self, source: bytes) -> list[Span]:
        """Lists the conditions of which one outcome can be missed although every line has run."""
