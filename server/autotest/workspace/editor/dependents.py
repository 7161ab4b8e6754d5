"""Finds the sources that must be compiled again with an edited one. It goes by names, so it finds a few too many."""

import re
from collections.abc import Collection

from autotest.graph.index.sources import simple_name
from autotest.graph.project import ProjectGraph

_CONSTANT_TYPES = ("String", "boolean", "byte", "char", "double", "float", "int", "long", "short")


def with_users_of_constants(graph: ProjectGraph, changed: Collection[str], sources: Collection[str]) -> list[str]:
    """javac copies a constant's value into each class that uses it, and there it may make up another constant."""
    found = list(changed)
    names: set[str] = set()
    newest = found
    while new_names := {name for file in newest for name in _shared_constants(graph, file)} - names:
        names |= new_names
        newest = [file for file in _mentioning(graph, new_names, sources) if file not in found]
        found = [*found, *newest]
    return found


def users_of_classes(graph: ProjectGraph, classes: Collection[str], sources: Collection[str]) -> list[str]:
    names = {simple_name(name.partition("$")[0]) for name in classes}
    return _mentioning(graph, names, sources) if names else []


def _shared_constants(graph: ProjectGraph, file: str) -> list[str]:
    return [
        field.name
        for owner in graph.index.classes_in(file).values()
        for field in owner.declaration.fields.values()
        if field.initializer and field.type.name.rpartition(".")[2] in _CONSTANT_TYPES
        if "private" not in field.modifiers and ("final" in field.modifiers or owner.is_interface)
    ]


def _mentioning(graph: ProjectGraph, names: Collection[str], sources: Collection[str]) -> list[str]:
    word = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b".encode())
    return [file for file in sources if word.search(graph.index.files[file].source)]
