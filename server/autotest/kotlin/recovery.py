"""Keeps a half-typed member from swallowing the members around it.

Indentation still tells the members apart, so each is tried alone and the broken ones are blanked. No byte moves.
"""

import re
from itertools import pairwise

import tree_sitter_kotlin
from tree_sitter import Language, Node, Parser

from autotest.kotlin.lexing import blanked

_KOTLIN = Language(tree_sitter_kotlin.language())
_DECLARATION = re.compile(
    rb"^(?P<indent>[ \t]*)(?:[a-z]+ +){0,5}?"
    rb"(?P<keyword>class|interface|object|fun(?! +interface)|val|var|init|constructor|typealias|import|package)\b",
    re.MULTILINE,
)
_CLASSES = (b"class", b"interface", b"object")
_BRACKET_OR_EQUALS = re.compile(rb"[(){=]")
_MAX_DEPTH = 5  # of classes in classes


def parse(source: bytes) -> Node:
    return Parser(_KOTLIN).parse(source + b"\n").root_node


def without_broken_members(shown: bytes, code: bytes) -> tuple[bytes, int | None]:
    """Gives the repaired text, and the offset of the first broken member."""
    repair = _Repair(shown, code)
    repair.members(0, len(shown), depth=0)
    return bytes(repair.edited), min(repair.broken, default=None)


class _Repair:
    def __init__(self, shown: bytes, code: bytes) -> None:
        self.edited = bytearray(shown + b"\n" * _MAX_DEPTH)  # room for closing braces
        self.broken: list[int] = []
        self._code = code

    def members(self, start: int, end: int, depth: int) -> None:
        declarations = list(_DECLARATION.finditer(self._code, start, end))
        starts = []
        indent = None
        for found in declarations:
            # An annotation on the same line, now blank, looks like a deeper indent. So functions are taken anywhere.
            indent = min(indent or found["indent"], found["indent"], key=len) if depth else b""
            if found["indent"] == indent or (depth and found["keyword"] == b"fun"):
                starts.append(found)
        keywords = {found.start(): found["keyword"] for found in starts}
        for first, last in pairwise([*keywords, end]):
            if self._is_sound(first, last, depth):
                continue
            if keywords[first] in _CLASSES and depth < _MAX_DEPTH:
                self._class(first, last, depth)
            else:
                self.broken.append(first)
                self._blank(self._body_start(first, last), last)
                if not self._is_sound(first, last, depth):
                    self._blank(first, last)

    def _class(self, start: int, end: int, depth: int) -> None:
        opening = self._body_start(start, end)
        head = self._code[start:opening]
        indent = head[: len(head) - len(head.lstrip())]
        closing = self._code.rfind(b"\n" + indent + b"}", opening, end)
        self.members(min(opening + 1, end), end if closing < 0 else closing, depth + 1)
        if closing < 0 and opening < end:
            at = len(self._code) + _MAX_DEPTH - 1 - depth if end == len(self._code) else end - 1
            self.edited[at] = ord("}")

    def _body_start(self, start: int, end: int) -> int:
        """The first brace or equals sign outside parentheses."""
        depth = 0
        for mark in _BRACKET_OR_EQUALS.finditer(self._code, start, end):
            if mark[0] in b"()":
                depth += 1 if mark[0] == b"(" else -1
            elif not depth:
                return mark.start()
        return end

    def _is_sound(self, start: int, end: int, depth: int) -> bool:
        member = bytes(self.edited[start:end])
        return not parse(b"class A {\n" + member + b"\n}" if depth else member).has_error

    def _blank(self, start: int, end: int) -> None:
        self.edited[start:end] = blanked(self.edited[start:end])
