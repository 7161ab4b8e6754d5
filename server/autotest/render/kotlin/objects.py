"""Reads how a tree makes an object of a Kotlin class, so that it can be written with named arguments or with `copy`."""

from dataclasses import dataclass, replace

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.model import expressions as tree
from autotest.model.expressions import Expression
from autotest.model.java_types import capitalized
from autotest.render.junit.helper_methods import Factories


@dataclass(frozen=True, slots=True)
class Construction:
    """A call of a primary constructor, or of `copy` on the `original`, and the changes that follow it."""

    class_name: str
    arguments: dict[str, Expression]
    edits: tuple[tree.Edit, ...]
    original: tree.Factory | None = None


def construction_of(node: Expression, catalog: Catalog, factories: Factories) -> Construction | None:
    """None where the tree is best written as it is."""
    base, edits = (node.base, node.edits) if isinstance(node, tree.Edited) else (node, ())
    if isinstance(base, tree.Factory):
        return _changed_copy(base, edits, catalog, factories)
    made = _constructed(node, catalog)
    if made is None:
        return None
    for name, (java_type, value) in factories.items():
        if java_type.name == made.class_name and value is not node and _is_data_class(made.class_name, catalog):
            usual = _constructed(value, catalog)
            changed = {key: each for key, each in made.arguments.items() if usual and usual.arguments[key] != each}
            if changed and len(changed) < len(made.arguments):
                return replace(made, arguments=changed, original=tree.Factory(name, java_type))
    return made


def _constructed(node: Expression, catalog: Catalog) -> Construction | None:
    base, edits = (node.base, node.edits) if isinstance(node, tree.Edited) else (node, ())
    match base:
        case tree.New(owner, arguments):
            names = _parameters_of(owner, catalog)
            if not names or len(names) != len(arguments):
                return None
            return Construction(owner, dict(zip(names, arguments, strict=True)), edits)
        # Java cannot call a constructor that takes a value class, so the search has set each field of an empty object.
        case tree.Call(tree.New(), "newInstance", (tree.ClassOf(owner),)) if names := _parameters_of(owner, catalog):
            given, others = _split(edits, names)
            return Construction(owner, {name: given.get(name) for name in names}, others)
    return None


def _changed_copy(
    original: tree.Factory, edits: tuple[tree.Edit, ...], catalog: Catalog, factories: Factories
) -> Construction | None:
    """A data class's `val` is changed with `copy`, which leaves out the properties of the class's body."""
    class_name = original.type.name
    usual = _constructed(factories[original.name][1], catalog) if original.name in factories else None
    if usual is None or usual.edits or not _is_data_class(class_name, catalog):
        return None
    given, others = _split(edits, list(usual.arguments))
    is_needed = any(edit.way == "reflect" and edit.member in given for edit in edits)
    return Construction(class_name, given, others, original) if is_needed else None


def _split(edits: tuple[tree.Edit, ...], names: list[str]) -> tuple[dict[str, Expression], tuple[tree.Edit, ...]]:
    """The values that the edits give to these properties, and the other edits."""
    setters = {f"set{capitalized(name.removeprefix('is') if name[2:3].isupper() else name)}": name for name in names}
    given, others = {}, []
    for edit in edits:
        name = setters.get(edit.member) if edit.way == "call" else edit.member
        if name in names and edit.way != "add":
            given[str(name)] = edit.values[0]
        else:
            others.append(edit)
    return given, tuple(others)


def _parameters_of(class_name: str, catalog: Catalog) -> list[str]:
    info = catalog.find(class_name)
    names = info.annotations.text(kotlin.CONSTRUCTOR) if info else ""
    return names.split(",") if names else []


def _is_data_class(class_name: str, catalog: Catalog) -> bool:
    info = catalog.find(class_name)
    return info is not None and info.annotations.has(kotlin.DATA)
