"""Reads from a test's source which classes its names stand for, and chooses among guesses at a new name."""

import difflib
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tree_sitter import Node

from autotest.java.syntax import field_text, parts_of
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo
from autotest.model.test_naming import qualified_name
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.editing import nodes_in

T = TypeVar("T")


@dataclass(slots=True)
class Guesses:
    """Picks the likeliest of several new names, unless an earlier attempt suggests another."""

    ranks: dict[Hashable, int] = field(default_factory=dict)  # which candidate to take, by what is renamed
    counts: dict[Hashable, int] = field(default_factory=dict)  # how many there were

    def pick(self, subject: Hashable, candidates: Sequence[T]) -> T | None:
        self.counts[subject] = len(candidates)
        return candidates[min(self.ranks.get(subject, 0), len(candidates) - 1)] if candidates else None


def likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one, other).ratio()


def most_alike_first(name: str, others: Iterable[str]) -> list[str]:
    return sorted(set(others), key=lambda other: (-likeness(name, other), other))


def source_name(binary_name: str) -> str:
    return binary_name.replace("$", ".")


def find_class(catalog: Catalog, name: str) -> ClassInfo | None:
    """Takes a qualified name as source spells it, in which a dot may also lead into a nested class."""
    outer = re.match(r"(?:[a-z_]\w*\.)*\w+", name)
    return catalog.find(outer[0] + name[outer.end() :].partition("<")[0].replace(".", "$")) if outer else None


def class_named(catalog: Catalog, text: str, simple: str) -> ClassInfo | None:
    """The class that a simple name means in this file."""
    outline = read_outline(text)
    imported = [each.name for each in outline.imports if each.simple_name == simple]
    packages = [package_in(text), *(each.owner for each in outline.imports if each.simple_name == "*")]
    names = imported or filter(catalog.owns, (qualified_name(package, simple) for package in packages))
    return next(filter(None, (find_class(catalog, name) for name in names)), None)


def package_in(text: str) -> str:
    package = re.search(r"^\s*package\s+([\w.]+)\s*;", read_outline(text).opening.lstrip("\ufeff"), re.MULTILINE)
    return package[1] if package else ""


def variable_types(root: Node) -> dict[str, str]:
    """The type of each variable that is declared in the node, as written and without type arguments."""
    types = {}
    for node in nodes_in(root, "local_variable_declaration", "field_declaration", "formal_parameter"):
        declarator = node.child_by_field_name("declarator") or node
        types[field_text(declarator, "name")] = field_text(node, "type").partition("<")[0]
    return types


def arguments_of(call: Node) -> list[Node]:
    return parts_of(call.child_by_field_name("arguments"))
