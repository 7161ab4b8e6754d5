"""Finds the files that a file refers to, from the names in its text. That is coarser than the call graph, and wider."""

import re
from collections.abc import Callable, Iterable

from autotest.graph.index import keys
from autotest.graph.index.store import Index, cached_across_edits
from autotest.graph.languages import is_kotlin
from autotest.graph.types.names import ancestry, resolve_class, subtypes
from autotest.graph.types.top_level import top_level_owners
from autotest.kotlin.members import getter_name
from autotest.model.source_facts import Annotation, Declaration

_COMMENT_OR_STRING = re.compile(r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.S)
_DOTTED_NAME = re.compile(r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*")
_WORD = re.compile(r"\w+")
_BEAN_IN_EXPRESSION = re.compile(r"@(\w+)\.\w+\(")  # as in @PreAuthorize("@owners.check(#id)")


def referenced_closure(index: Index, starts: Iterable[str], only: Callable[[str], bool] | None = None) -> set[str]:
    """The given files and all that they refer to, directly or not. `only` limits the files that are followed."""
    pending = [path for path in dict.fromkeys(starts) if path in index.files]
    found = set(pending)
    for path in pending:  # grows on the way
        for other in _references(index, path):
            if other not in found and (only is None or only(other)):
                found.add(other)
                pending.append(other)
    return found


def files_named_by_declarations(index: Index, path: str) -> list[str]:
    """The files of a file's supertypes, and of what its annotations name: constants, groups, composed annotations."""
    found = []
    for owner in index.classes_in(path).values():
        found += [each.file.path for each in ancestry(index, owner)]
        annotations = _annotations_in(owner.declaration)
        text = " ".join(f"{each.name} {each.arguments.decode('utf-8', 'replace')}" for each in annotations)
        found += _files_named(index, path, text)
    return found


def _annotations_in(declaration: Declaration) -> list[Annotation]:
    annotations = list(declaration.annotations)
    for method in declaration.methods:
        annotations += method.annotations
        for parameter in method.parameters:
            annotations += parameter.annotations
    return annotations


@cached_across_edits
def _references(index: Index, path: str) -> tuple[str, ...]:
    """The files of the classes that a file names, of their subclasses, and of the beans that its expressions name."""
    file = index.files[path]
    if file.found.role == "settings":
        return ()
    text = index.text_of(file).decode("utf-8", "replace")
    named = _files_named(index, path, text if is_kotlin(path) else _COMMENT_OR_STRING.sub(" ", text))  # "$NAME" counts
    found = set(named)
    # A subclass can take the place of a type that is used, but a sibling cannot take that of one's own base class.
    own_bases = {base for owner in index.classes_in(path).values() for base in ancestry(index, owner)[1:]}
    for other in named - {path}:
        for used in index.classes_in(other).values():
            if used not in own_bases:
                found.update(each.file.path for each in subtypes(index, used))
    for name in set(_BEAN_IN_EXPRESSION.findall(text)):
        found.update(_files_of_bean(index, name))
    return tuple(sorted(found))


def _files_named(index: Index, path: str, text: str) -> set[str]:
    """The files of the classes that a piece of the file's text names."""
    scope = next(iter(index.classes_in(path).values()), None)
    if scope is None:
        return set()
    found = set()
    for dotted_name in set(_DOTTED_NAME.findall(text)):
        class_name = _up_to_first_class(dotted_name)
        named = resolve_class(index, scope, class_name) if class_name else None
        if named:
            found.add(named.file.path)
    for word in set(_WORD.findall(text)) if is_kotlin(path) else ():
        for member in ("", getter_name(word)):
            found.update(owner.file.path for owner in top_level_owners(index, scope, word, member))
    return found


def _up_to_first_class(dotted_name: str) -> str | None:
    """Gives `com.shop.Order` for `com.shop.Order.MAX`."""
    parts = dotted_name.split(".")
    for position, part in enumerate(parts):
        if not part[0].islower():
            return ".".join(parts[: position + 1])
    return None


@cached_across_edits
def _files_of_bean(index: Index, name: str) -> tuple[str, ...]:
    """The files of the components that are given this name, and of the classes that have it by default."""
    quoted = f'"{name}"'.encode()
    found = []
    for stereotype in ("Component", "Service"):
        for candidate in index.classes(keys.annotated_with(stereotype)):
            if any(quoted in annotation.arguments for annotation in candidate.declaration.annotations):
                found.append(candidate.file.path)
    return (*found, *index.paths(keys.declaring(name[0].upper() + name[1:])))
