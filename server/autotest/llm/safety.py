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
SYNTAX = "a syntax error"
UNLISTED = "a library that is not on the list"
_UNICODE_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_CHAINS = ("field_access", "scoped_type_identifier", "scoped_identifier")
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


def check_java(source: str, own_types: Collection[str] = (), *, before: str = "") -> list[Violation]:
    """What `source` does that it may not and that `before` did not. `own_types` are the project's qualified names."""
    if len(source) > MAX_SOURCE_LENGTH:
        return [Violation("a file too long to check", f"more than {MAX_SOURCE_LENGTH:,} characters", "", 1)]
    known = Counter(_Check(before, own_types).violations())
    new = []
    for violation in _Check(source, own_types).violations():
        known[violation] -= 1
        if known[violation] < 0 or violation.kind == SYNTAX:
            new.append(violation)
    return sorted(dict.fromkeys(new), key=lambda violation: violation.line)


def is_library_name(name: str) -> bool:
    return _enclosing(name, rules.LIBRARY_TREES) is not None


class _Check:
    def __init__(self, source: str, own_types: Collection[str]) -> None:
        self._source = _as_javac_reads(source)
        self._lines = self._source.split("\n")
        self._root = parse(self._source)
        self._own_types = own_types
        self._own_packages = {name.rpartition(".")[0] for name in own_types}
        self._package = package_of(self._root)
        self._imports = imports_of(self._root)
        self._imported = {i.simple_name: i.name for i in self._imports if not i.is_wildcard}
        self._declared = {name_of(node) for node in top_level_types(self._root)}
        self._variables = {name_of(node) for node in descendants(self._root) if node.type in _VARIABLES}

    def violations(self) -> Iterator[Violation]:
        if broken := next(errors_in(self._root), None):
            yield self._at(broken, SYNTAX, self._lines[broken.start_point.row].strip()[:80])
        if is_library_name(self._package) and self._package not in self._own_packages:
            yield Violation("a library's package", self._package, "", 1)
        yield from self._hidden_characters()
        for declaration in self._imports:
            if kind := self._import_danger(declaration):
                yield self._at(declaration.node, kind, declaration.name)
        for part in self._root.named_children:
            if part.type not in ("import_declaration", "package_declaration"):
                for node in descendants(part):
                    if found := self._danger(node):
                        yield self._at(node, *found)

    def _at(self, node: Node, kind: str, name: str) -> Violation:
        row = node.start_point.row
        code = text_of(node) if node.type == "static_initializer" else self._lines[row]
        return Violation(kind, name, " ".join(code.split()), row + 1)

    def _hidden_characters(self) -> Iterator[Violation]:
        """javac skips these inside a name."""
        offset = 0
        for character in self._source:
            if character not in "\n\t\f" and unicodedata.category(character) in ("Cc", "Cf"):
                node = self._root.descendant_for_byte_range(offset, offset + 1) or self._root
                if node.type not in _TEXT:
                    yield self._at(node, "an invisible character", f"U+{ord(character):04X}")
            offset += len(character.encode())

    def _import_danger(self, declaration: Import) -> str | None:
        name = declaration.name
        if declaration.is_wildcard and (name in self._own_packages or name in rules.OPEN_PACKAGES):
            return None
        if declaration.is_static and name.startswith("java.lang.System"):
            return _system_danger("" if declaration.is_wildcard else declaration.simple_name)
        return self._qualified_danger(name)

    def _qualified_danger(self, name: str) -> str | None:
        if _enclosing(name, self._own_types):
            return None
        segments = name.split(".")
        if kind := next((rules.DANGEROUS_TYPES[s] for s in segments if s in rules.DANGEROUS_TYPES), None):
            return kind
        first_type = next((at for at, segment in enumerate(segments) if segment[:1].isupper()), len(segments))
        if ".".join(segments[:first_type]) in rules.OPEN_PACKAGES or _enclosing(name, rules.OPEN_TREES):
            return None
        return rules.DANGEROUS_TREES.get(_enclosing(name, rules.DANGEROUS_TREES) or "", UNLISTED)

    def _danger(self, node: Node) -> tuple[str, str] | None:
        if node.type == "static_initializer":
            return "a static initializer", "static { }"
        if node.type == "modifiers" and any(child.type == "native" for child in node.children):
            return rules.NATIVE, "native"
        if node.type == "module_declaration":
            return UNLISTED, "module"
        if node.type in ("method_invocation", "method_reference"):
            return _call_danger(node)
        if node.type in _CHAINS and node.parent is not None and node.parent.type not in _CHAINS:
            return self._chain_danger(_segments(node))
        return self._name_danger(node) if node.type in NAMES else None

    def _chain_danger(self, segments: list[str]) -> tuple[str, str] | None:
        if not segments or not segments[0][:1].islower() or not any(s[:1].isupper() for s in segments):
            return None
        if segments[0] in self._variables and segments[0] not in rules.PACKAGE_ROOTS:
            return None
        name = ".".join(segments)
        return (kind, name) if (kind := self._qualified_danger(name)) else None

    def _name_danger(self, node: Node) -> tuple[str, str] | None:
        name = text_of(node)
        chain = _segments(node.parent) if node.parent is not None and node.parent.type in _CHAINS else []
        is_qualified = chain[-1:] == [name]
        if is_qualified:
            if _enclosing(".".join(chain), self._own_types):
                return None
        elif name in self._imported and name != "System":
            kind = self._qualified_danger(self._imported[name])
            return (kind, name) if kind and kind != UNLISTED else None  # the import answers for an unlisted one
        elif name in self._declared or f"{self._package}.{name}".lstrip(".") in self._own_types:
            return None
        if name == "System":
            member = _member_after(node.parent if is_qualified and node.parent else node)
            return (kind, f"System.{member}".rstrip(".")) if (kind := _system_danger(member)) else None
        return (rules.DANGEROUS_TYPES[name], name) if name in rules.DANGEROUS_TYPES else None


def _as_javac_reads(source: str) -> str:
    translated = _UNICODE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[0], source)
    return re.sub(r"\r\n?", "\n", join_surrogates(translated)).replace("\0", "\x01")  # the parser takes NUL for the end


def _call_danger(call: Node) -> tuple[str, str] | None:
    is_reference = call.type == "method_reference"
    name = text_of(call.children[-1]) if is_reference else name_of(call)
    receiver = text_of(call.children[0] if is_reference else call.child_by_field_name("object"))
    if f"{receiver}.{name}" in rules.HARMLESS_CALLS:
        return None
    kind = rules.DANGEROUS_METHODS.get(name)
    if arguments_of(call) or (is_reference and receiver != "FieldError"):
        kind = kind or rules.DANGEROUS_WITH_ARGUMENTS.get(name)
    return (kind, name) if kind else None


def _system_danger(member: str) -> str | None:
    return None if member in rules.OPEN_SYSTEM_MEMBERS else rules.SYSTEM_DANGERS.get(member, "the JVM's own state")


def _member_after(node: Node) -> str:
    parent = node.parent
    if parent is None or parent.named_children[0] != node:
        return ""
    if parent.type == "method_reference":
        return text_of(parent.children[-1])
    return text_of(parent.child_by_field_name("field")) or name_of(parent)


def _segments(chain: Node) -> list[str]:
    """Empty where the chain starts with something other than a name, such as a call."""
    segments: list[str] = []
    while chain.type in _CHAINS:
        parts = [part for part in parts_of(chain) if not part.type.endswith("annotation")]
        segments.append(text_of(parts[-1]))
        chain = parts[0]
    return [text_of(chain), *reversed(segments)] if chain.type in NAMES else []


def _enclosing(name: str, names: Collection[str]) -> str | None:
    """The longest of `names` that is `name` or holds it."""
    while name and name not in names:
        name = name.rpartition(".")[0]
    return name or None
