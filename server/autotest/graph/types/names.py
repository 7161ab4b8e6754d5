"""Finds the class of the project that a name means, by Java's scoping rules."""

from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, cached_until_edit
from autotest.model.layout import Module
from autotest.model.source_facts import MAX_NESTING


def file_declaring(index: Index, name: str, module: Module | None) -> str | None:
    """The file of the class with a binary name. Of several, the module's own wins, then its nearest dependency's."""
    candidates = index.paths(keys.declaring(simple_name(name)))
    paths = [path for path in candidates if name in index.files[path].summary.class_names]
    if not paths:
        return None
    if len(paths) == 1 or module is None:
        return paths[0]
    nearest_first = (module.name, *module.dependencies)

    def distance(path: str) -> int:
        owner = index.files[path].module.name
        return nearest_first.index(owner) if owner in nearest_first else len(nearest_first)

    return min(paths, key=distance)


def class_named(index: Index, name: str, module: Module | None) -> JavaClass | None:
    """The class with a binary name, as the module sees it."""
    path = file_declaring(index, name, module)
    return index.classes_in(path).get(name) if path else None


@cached_until_edit
def resolve_class(index: Index, scope: JavaClass, name: str) -> JavaClass | None:
    """The class that a name written inside `scope` means. None for one that the project does not declare."""
    return _resolve(index, scope, name, with_inherited=True)


def library_name(scope: JavaClass, name: str) -> str:
    """The name of a library's type, as qualified as the file's imports make it."""
    first, dot, rest = name.partition(".")
    return scope.file.facts.imports.get(first, first) + dot + rest


@cached_until_edit
def ancestry(index: Index, start: JavaClass) -> tuple[JavaClass, ...]:
    """The class and its supertypes in the project, in Spring's search order: interfaces before the superclass."""
    found: list[JavaClass] = []
    stack = [start]
    while stack and len(found) < MAX_NESTING:
        current = stack.pop()
        if current in found:
            continue
        found.append(current)
        resolved = [resolve_supertype(index, current, each.name) for each in current.declaration.supertypes]
        parents = [parent for parent in reversed(resolved) if parent]
        stack += sorted(parents, key=lambda parent: parent.is_interface)
    return tuple(found)


@cached_until_edit
def resolve_supertype(index: Index, subtype: JavaClass, name: str) -> JavaClass | None:
    """The class that a name in an `extends` or `implements` clause means."""
    # Inherited member classes are left out here, or a class's supertypes would depend on themselves.
    found = _resolve(index, subtype, name, with_inherited=False)
    return None if found is subtype else found


@cached_until_edit
def subtypes(index: Index, base: JavaClass) -> tuple[JavaClass, ...]:
    """Every class that extends or implements the base, directly or not."""
    found = [base]
    for current in found:  # grows on the way
        for candidate in index.classes(keys.extending(current.simple_name)):
            if candidate not in found and current in ancestry(index, candidate):
                found.append(candidate)
    return tuple(found[1:])


def static_import_owners(index: Index, scope: JavaClass, member: str) -> list[JavaClass]:
    """The classes from which the file may import a static member: those that name it first, then the wildcards."""
    facts = scope.file.facts
    names = facts.static_owners(member) + facts.static_owners("*")
    owners = [_resolve_qualified(index, name, scope.file.module) for name in names]
    return [owner for owner in owners if owner]


def _resolve(index: Index, scope: JavaClass, name: str, *, with_inherited: bool) -> JavaClass | None:
    index.classes_in(scope.file.path)  # makes the result depend on the file's imports
    first, *rest = name.split(".")
    found = _resolve_simple(index, scope, first, with_inherited)
    if found is None:
        return _resolve_qualified(index, name, scope.file.module) if rest else None
    for part in rest:
        found = _member_class(index, found, part, with_inherited)
        if found is None:
            return None
    return found


def _resolve_simple(index: Index, scope: JavaClass, name: str, with_inherited: bool) -> JavaClass | None:
    file = scope.file
    # A test's own classes are not in the index, so only a main source can take this short cut.
    declared_as = simple_name(file.facts.imports.get(name, name))  # an import may rename it
    if not index.paths(keys.declaring(declared_as)) and file.found.role == "main":
        return None
    for enclosing in scope.enclosing():
        if found := _member_class(index, enclosing, name, with_inherited):
            return found
    facts = file.facts
    in_own_package = f"{facts.package}.{name}".lstrip(".")
    if in_own_package in file.classes:
        return file.classes[in_own_package]
    if name in facts.imports:
        return _resolve_qualified(index, facts.imports[name], file.module)
    candidates = [f"{owner}.{name}" for owner in facts.static_owners(name)]
    candidates.append(in_own_package)
    candidates += [f"{owner}.{name}" for owner in facts.wildcards + facts.static_owners("*")]
    for candidate in candidates:
        if found := _resolve_qualified(index, candidate, file.module):
            return found
    return None


def _member_class(index: Index, owner: JavaClass, name: str, with_inherited: bool) -> JavaClass | None:
    holders = ancestry(index, owner) if with_inherited else (owner,)
    for holder in holders:
        if found := holder.file.classes.get(f"{holder.name}${name}"):
            return found
    return None


def _resolve_qualified(index: Index, name: str, module: Module) -> JavaClass | None:
    """Tries `a.b.C.D`, then `a.b.C$D` and so on."""
    if not index.paths(keys.declaring(simple_name(name))):
        return None
    while True:
        found = class_named(index, name, module)
        if found or "." not in name:
            return found
        name = "$".join(name.rsplit(".", 1))
