"""Reads from a test's source which classes its names stand for, and chooses among guesses at a new name."""

import difflib
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from autotest.java.syntax import SyntaxNode, parts_of
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo
from autotest.model.test_naming import declared_package, qualified_name
from autotest.render.merge.class_outline import read_outline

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


def class_written(catalog: Catalog, texts: Iterable[str], written: str) -> ClassInfo | None:
    """The class that a name means in the first file that knows it. In Kotlin that may be only its factory's file."""
    outer, dot, inner = written.partition(".")
    found = next(filter(None, (class_named(catalog, text, outer) for text in texts)), None)
    return find_class(catalog, f"{source_name(found.name)}.{inner}" if found else written) if dot else found


def package_in(text: str) -> str:
    return declared_package(read_outline(text).opening)


def arguments_of(call: SyntaxNode) -> list[SyntaxNode]:
    return parts_of(call.child_by_field_name("arguments"))
