"""Refuses a model's Java when it starts processes, touches files or the network, reflects, or loads native code.

The source is read as javac reads it, Unicode escapes first. What does not parse is refused, as it was not checked.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from autotest.java.syntax import errors_in, parts_of, text_of
from autotest.java.text import join_surrogates
from autotest.llm import safety_rules as rules
from autotest.llm.java_tree import (
    NAMES,
    Import,
    arguments_of,
    descendants,
    imports_of,
    name_of,
    package_of,
    parse,
    top_level_types,
)

MAX_SOURCE_LENGTH = 400_000
_MAX_QUOTED_LENGTH = 80  # of the line that a syntax error shows
SYNTAX = "a syntax error"
UNLISTED = "a library that is not on the list"
_UNICODE_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_DOTTED_NAMES = ("field_access", "scoped_type_identifier", "scoped_identifier")
_TEXT = ("string_fragment", "multiline_string_fragment", "character_literal", "line_comment", "block_comment")
_VARIABLES = ("variable_declarator", "formal_parameter", "catch_formal_parameter", "enhanced_for_statement")


@dataclass(frozen=True, slots=True)
class Violation:
    """One thing that a model's Java may not do, and where it does it."""

    kind: str
    name: str
    code: str  # the line, so that a violation is the same one after the lines moved
    line: int = field(compare=False)

    def __str__(self) -> str:
        return f"line {self.line}: {self.kind}: {self.name}"


@dataclass(frozen=True, slots=True)
class _Danger:
    """A violation that has no position yet."""

    kind: str
    name: str


def check_java(source: str, own_types: Collection[str] = (), *, before: str = "") -> list[Violation]:
    """What `source` does that it may not and that `before` did not. `own_types` are the project's qualified names."""
    if len(source) > MAX_SOURCE_LENGTH:
        return [Violation("a file too long to check", f"more than {MAX_SOURCE_LENGTH:,} characters", "", 1)]
    allowed = Counter(_SourceChecker(before, own_types).violations())
    new = []
    for violation in _SourceChecker(source, own_types).violations():
        if allowed[violation] > 0 and violation.kind != SYNTAX:
            allowed[violation] -= 1
        else:
            new.append(violation)
    return sorted(dict.fromkeys(new), key=lambda violation: violation.line)


def is_library_name(name: str) -> bool:
    """Tells whether a qualified name lies in the packages of a known library."""
    return _longest_prefix(name, rules.LIBRARY_TREES) is not None


class _SourceChecker:
    """Finds the violations in one Java file."""

    def __init__(self, source: str, own_types: Collection[str]) -> None:
        self._source = _as_javac_reads(source)
        self._lines = self._source.split("\n")
        self._root = parse(self._source)
        self._own_types = own_types
        self._own_packages = {name.rpartition(".")[0] for name in own_types}
        self._package = package_of(self._root)
        self._imports = imports_of(self._root)
        self._imported = {each.simple_name: each.name for each in self._imports if not each.is_wildcard}
        self._declared = {name_of(node) for node in top_level_types(self._root)}
        self._variables = {name_of(node) for node in descendants(self._root) if node.type in _VARIABLES}

    def violations(self) -> Iterator[Violation]:
        broken = next(errors_in(self._root), None)
        if broken is not None:
            line = self._lines[broken.start_point.row].strip()
            yield self._violation_at(broken, SYNTAX, line[:_MAX_QUOTED_LENGTH])
        if is_library_name(self._package) and self._package not in self._own_packages:
            yield Violation("a library's package", self._package, code="", line=1)
        yield from self._invisible_characters()
        yield from self._violations_in_imports()
        yield from self._violations_in_code()

    def _violations_in_imports(self) -> Iterator[Violation]:
        for declaration in self._imports:
            kind = self._kind_of_import(declaration)
            if kind:
                yield self._violation_at(declaration.node, kind, declaration.name)

    def _violations_in_code(self) -> Iterator[Violation]:
        for part in self._root.named_children:
            if part.type in ("import_declaration", "package_declaration"):
                continue
            for node in descendants(part):
                danger = self._danger_of(node)
                if danger is not None:
                    yield self._violation_at(node, danger.kind, danger.name)

    def _violation_at(self, node: Node, kind: str, name: str) -> Violation:
        row = node.start_point.row
        code = text_of(node) if node.type == "static_initializer" else self._lines[row]
        return Violation(kind, name, " ".join(code.split()), row + 1)

    def _invisible_characters(self) -> Iterator[Violation]:
        """Finds control and format characters in code, since javac skips them inside a name."""
        offset = 0
        for character in self._source:
            if character not in "\n\t\f" and unicodedata.category(character) in ("Cc", "Cf"):
                node = self._root.descendant_for_byte_range(offset, offset + 1) or self._root
                if node.type not in _TEXT:
                    yield self._violation_at(node, "an invisible character", f"U+{ord(character):04X}")
            offset += len(character.encode())

    def _kind_of_import(self, declaration: Import) -> str | None:
        """Gives the kind of violation that an import is, or None if it is allowed."""
        name = declaration.name
        if declaration.is_wildcard and (name in self._own_packages or name in rules.OPEN_PACKAGES):
            return None
        if declaration.is_static and name.startswith("java.lang.System"):
            member = "" if declaration.is_wildcard else declaration.simple_name
            return _kind_of_system_member(member)
        return self._kind_of_qualified_name(name)

    def _kind_of_qualified_name(self, name: str) -> str | None:
        """Gives the kind of violation that using a qualified name is, or None if it is allowed."""
        if _longest_prefix(name, self._own_types):
            return None
        for segment in name.split("."):
            if segment in rules.DANGEROUS_TYPES:
                return rules.DANGEROUS_TYPES[segment]
        if _package_part(name) in rules.OPEN_PACKAGES or _longest_prefix(name, rules.OPEN_TREES):
            return None
        dangerous_tree = _longest_prefix(name, rules.DANGEROUS_TREES)
        return UNLISTED if dangerous_tree is None else rules.DANGEROUS_TREES[dangerous_tree]

    def _danger_of(self, node: Node) -> _Danger | None:
        if node.type == "static_initializer":
            return _Danger("a static initializer", "static { }")
        if node.type == "modifiers" and any(child.type == "native" for child in node.children):
            return _Danger(rules.NATIVE, "native")
        if node.type == "module_declaration":
            return _Danger(UNLISTED, "module")
        if node.type in ("method_invocation", "method_reference"):
            return _danger_of_call(node)
        if _is_whole_dotted_name(node):
            return self._danger_of_dotted_name(_segments(node))
        if node.type in NAMES:
            return self._danger_of_simple_name(node)
        return None

    def _danger_of_dotted_name(self, segments: list[str]) -> _Danger | None:
        """Checks only what reads as a package followed by a type, such as `java.io.File`."""
        if not segments:
            return None
        first = segments[0]
        names_a_type = any(segment[:1].isupper() for segment in segments)
        if not first[:1].islower() or not names_a_type:
            return None
        if first in self._variables and first not in rules.PACKAGE_ROOTS:
            return None
        name = ".".join(segments)
        kind = self._kind_of_qualified_name(name)
        return _Danger(kind, name) if kind else None

    def _danger_of_simple_name(self, node: Node) -> _Danger | None:
        name = text_of(node)
        parent = node.parent
        if parent is not None and parent.type in _DOTTED_NAMES:
            segments = _segments(parent)
            if segments and segments[-1] == name:
                if _longest_prefix(".".join(segments), self._own_types):
                    return None
                return _danger_of_library_type(name, parent)
        if name in self._imported and name != "System":
            kind = self._kind_of_qualified_name(self._imported[name])
            if kind is None or kind == UNLISTED:  # an unlisted type is reported once, at its import
                return None
            return _Danger(kind, name)
        name_in_this_package = f"{self._package}.{name}".lstrip(".")
        if name in self._declared or name_in_this_package in self._own_types:
            return None
        return _danger_of_library_type(name, node)


def _as_javac_reads(source: str) -> str:
    translated = join_surrogates(_UNICODE_ESCAPE.sub(_unescape, source))
    with_plain_newlines = re.sub(r"\r\n?", "\n", translated)
    return with_plain_newlines.replace("\0", "\x01")  # the parser takes NUL for the end


def _unescape(escape: re.Match[str]) -> str:
    hex_digits = escape[1]
    if hex_digits is None:  # two backslashes, of which the second starts no escape
        return escape[0]
    return chr(int(hex_digits, 16))


def _is_whole_dotted_name(node: Node) -> bool:
    """Tells `a.b.C` from the `a.b` inside it."""
    if node.type not in _DOTTED_NAMES or node.parent is None:
        return False
    return node.parent.type not in _DOTTED_NAMES


def _package_part(qualified_name: str) -> str:
    """Gives the segments before the first that starts with a capital."""
    package = []
    for segment in qualified_name.split("."):
        if segment[:1].isupper():
            break
        package.append(segment)
    return ".".join(package)


def _danger_of_library_type(simple_name: str, mention: Node) -> _Danger | None:
    """Checks a name that is not one of the project's types. `mention` is the name with its qualifier, if any."""
    if simple_name == "System":
        member = _member_after(mention)
        kind = _kind_of_system_member(member)
        return _Danger(kind, f"System.{member}".rstrip(".")) if kind else None
    if simple_name in rules.DANGEROUS_TYPES:
        return _Danger(rules.DANGEROUS_TYPES[simple_name], simple_name)
    return None


def _danger_of_call(call: Node) -> _Danger | None:
    if call.type == "method_reference":
        name = text_of(call.children[-1])
        receiver = text_of(call.children[0])
        may_pass_arguments = receiver != "FieldError"
    else:
        name = name_of(call)
        receiver = text_of(call.child_by_field_name("object"))
        may_pass_arguments = bool(arguments_of(call))
    if f"{receiver}.{name}" in rules.HARMLESS_CALLS:
        return None
    if name in rules.DANGEROUS_METHODS:
        return _Danger(rules.DANGEROUS_METHODS[name], name)
    if may_pass_arguments and name in rules.DANGEROUS_WITH_ARGUMENTS:
        return _Danger(rules.DANGEROUS_WITH_ARGUMENTS[name], name)
    return None


def _kind_of_system_member(member: str) -> str | None:
    if member in rules.OPEN_SYSTEM_MEMBERS:
        return None
    return rules.SYSTEM_DANGERS.get(member, "the JVM's own state")


def _member_after(node: Node) -> str:
    """Gives the name of the field or method that is used on a node, or "" if none is."""
    parent = node.parent
    if parent is None or parent.named_children[0] != node:
        return ""
    if parent.type == "method_reference":
        return text_of(parent.children[-1])
    return text_of(parent.child_by_field_name("field")) or name_of(parent)


def _segments(chain: Node) -> list[str]:
    """Splits a dotted name. There are no segments if it starts with something else than a name, such as a call."""
    segments: list[str] = []
    while chain.type in _DOTTED_NAMES:
        parts = [part for part in parts_of(chain) if not part.type.endswith("annotation")]
        segments.append(text_of(parts[-1]))
        chain = parts[0]
    if chain.type not in NAMES:
        return []
    return [text_of(chain), *reversed(segments)]


def _longest_prefix(name: str, names: Collection[str]) -> str | None:
    """Finds the longest of `names` that is `name` itself, or a package or class around it."""
    while name and name not in names:
        name = name.rpartition(".")[0]
    return name or None
