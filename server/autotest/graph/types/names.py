"""Which class a name means, by Java's scoping rules."""

from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, passing
from autotest.model.layout import Module
from autotest.model.source_facts import MAX_NESTING


def file_declaring(index: Index, name: str, module: Module | None) -> str | None:
    """Of several classes with one binary name, the module's own wins, then that of its nearest dependency."""
    paths = [
        path for path in index.paths(f"name:{simple_name(name)}") if name in index.files[path].summary.classes.split()
    ]
    if len(paths) > 1 and module:
        order = (module.name, *module.dependencies)
        ranks = {path: order.index(owner) for path in paths if (owner := index.files[path].module.name) in order}
        return min(paths, key=lambda path: ranks.get(path, len(order)))
    return paths[0] if paths else None


def class_named(index: Index, name: str, module: Module | None) -> JavaClass | None:
    path = file_declaring(index, name, module)
    return index.classes_in(path).get(name) if path else None


@passing
def resolve_class(index: Index, scope: JavaClass, name: str) -> JavaClass | None:
    """None for a class that the project does not declare."""
    return _resolve(index, scope, name, inherits=True)


def library_name(scope: JavaClass, name: str) -> str:
    """As qualified as the imports make it."""
    first, dot, rest = name.partition(".")
    return scope.file.facts.imports.get(first, first) + dot + rest


@passing
def ancestry(index: Index, start: JavaClass) -> tuple[JavaClass, ...]:
    """The class and its supertypes in the project, in Spring's search order: interfaces before the superclass."""
    found: list[JavaClass] = []
    pending = [start]
    while pending and len(found) < MAX_NESTING:
        current = pending.pop()
        if current not in found:
            found.append(current)
            parents = [resolve_supertype(index, current, each.name) for each in current.declaration.supertypes]
            pending += sorted(filter(None, reversed(parents)), key=lambda each: each.declaration.kind == "interface")
    return tuple(found)


@passing
def resolve_supertype(index: Index, subtype: JavaClass, name: str) -> JavaClass | None:
    # Inherited member classes are left out here, or a class's supertypes would depend on themselves.
    found = _resolve(index, subtype, name, inherits=False)
    return None if found is subtype else found


@passing
def subtypes(index: Index, base: JavaClass) -> tuple[JavaClass, ...]:
    found = [base]
    for current in found:
        for candidate in index.classes(f"extends:{current.declaration.simple_name}"):
            if candidate not in found and current in ancestry(index, candidate):
                found.append(candidate)
    return tuple(found[1:])


def static_import_owners(index: Index, scope: JavaClass, member: str) -> list[JavaClass]:
    imports = scope.file.facts.static_imports
    names = [owner for wanted in (member, "*") for owner, imported in imports if imported == wanted]
    return [found for name in names if (found := _qualified(index, name, scope.file.module))]


def _resolve(index: Index, scope: JavaClass, name: str, *, inherits: bool) -> JavaClass | None:
    index.classes_in(scope.file.path)  # its imports decide
    first, *rest = name.split(".")
    found = _simple(index, scope, first, inherits)
    if found is None:
        return _qualified(index, name, scope.file.module) if rest else None
    for part in rest:
        found = found and _member_class(index, found, part, inherits)
    return found


def _simple(index: Index, scope: JavaClass, name: str, inherits: bool) -> JavaClass | None:
    facts, module = scope.file.facts, scope.file.module
    in_package = f"{facts.package}.{name}".lstrip(".")
    if not index.paths(f"name:{name}") and scope.file.found.role == "main":
        return None
    for enclosing in scope.enclosing():
        if found := _member_class(index, enclosing, name, inherits):
            return found
    if in_package in scope.file.classes:
        return scope.file.classes[in_package]
    if name in facts.imports:
        return _qualified(index, facts.imports[name], module)
    candidates = [f"{owner}.{name}" for owner, member in facts.static_imports if member == name]
    candidates += [in_package, *(f"{wildcard}.{name}" for wildcard in facts.wildcards)]
    candidates += [f"{owner}.{name}" for owner, member in facts.static_imports if member == "*"]
    return next(filter(None, (_qualified(index, candidate, module) for candidate in candidates)), None)


def _member_class(index: Index, owner: JavaClass, name: str, inherits: bool) -> JavaClass | None:
    for holder in ancestry(index, owner) if inherits else (owner,):
        if found := holder.file.classes.get(f"{holder.name}${name}"):
            return found
    return None


def _qualified(index: Index, name: str, module: Module) -> JavaClass | None:
    """Tries `a.b.C.D`, then `a.b.C$D` and so on."""
    if not index.paths(f"name:{simple_name(name)}"):
        return None
    while not (found := class_named(index, name, module)) and "." in name:
        name = "$".join(name.rsplit(".", 1))
    return found
