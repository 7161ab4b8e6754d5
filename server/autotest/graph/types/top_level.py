"""Finds Kotlin's top-level functions and properties, which the facts keep in one class for each file."""

from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.languages import is_kotlin
from autotest.model.source_facts import FACADE


def top_level_owners(index: Index, scope: JavaClass, name: str, member: str = "") -> list[JavaClass]:
    """The classes that hold what a name, plain or qualified, can mean in `scope`. Its own file's comes first.

    `member` is what those classes call it where that differs, as with a property's getter.
    """
    if not is_kotlin(scope.file.path):
        return []
    facts = scope.file.facts
    package, _, simple = facts.imports.get(name, name).rpartition(".")
    member = member or simple
    packages = [package] if package else [facts.package, *facts.wildcards]
    modules = (scope.file.module.name, *scope.file.module.dependencies)
    owners = [each for each in scope.file.classes.values() if _has(each, member, with_private=True) and "." not in name]
    for each in index.classes(keys.top_level(member)):
        is_visible = each.file.facts.package in packages and each.file.module.name in modules
        if is_visible and each not in owners and _has(each, member, with_private=False):
            owners.append(each)
    return owners


def declared_name(scope: JavaClass, name: str) -> str:
    """Undoes `import a.b as name`."""
    return scope.file.facts.imports.get(name, name).rpartition(".")[2]


def _has(owner: JavaClass, name: str, *, with_private: bool) -> bool:
    if FACADE not in owner.declaration.modifiers:
        return False
    modifiers = [method.modifiers for method in owner.methods.get(name, ())]
    if field := owner.declaration.fields.get(name):
        modifiers.append(field.modifiers)
    return any(with_private or "private" not in each for each in modifiers)
