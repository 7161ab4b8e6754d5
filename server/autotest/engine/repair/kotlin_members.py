"""Follows the properties, functions and constants that Kotlin tests name to their new names.

Kotlin's compiler does not say in which class it missed a name, so the class is worked out from the test's source.
"""

import functools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from autotest.engine.repair.java_names import Guesses, arguments_of, class_written, most_alike_first
from autotest.engine.repair.written_types import factory_types, type_of, variable_types
from autotest.java.syntax import SyntaxNode, field_text, text_of
from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import PRIVATE, STATIC, ClassInfo, Method
from autotest.jvm.workbench import CompileError
from autotest.kotlin.names import escaped
from autotest.render.merge.editing import TextEdit, nodes_in, syntax_of

# As the compilers before and from Kotlin 2 word it.
MISSING_NAME = re.compile(r"(?i)(?:unresolved reference|parameter with (?:this )?name):? '?(\w+)")
_OF_THE_COMPILER = re.compile(r"equals|hashCode|toString|copy|component\d+|Companion|INSTANCE|.*[$-].*")


@dataclass(frozen=True, slots=True)
class _Use:
    """A place at which a test names a member of a class."""

    file: str
    name: SyntaxNode
    owner: ClassInfo
    arity: int | None  # None for a property, a constant or a named argument


def as_kotlin_calls(info: ClassInfo) -> ClassInfo:
    """The class with its methods as Kotlin calls them, without what the compiler adds to them."""

    def in_source(method: Method) -> Method:
        parameters = method.parameters[:-1] if kotlin.is_suspending(method) else method.parameters
        return replace(method, name=kotlin.source_name(method.name), parameters=parameters)

    return replace(info, methods=tuple(map(in_source, info.methods)))


def kotlin_member_edits(
    catalog: Catalog,
    files: Mapping[str, str],
    errors: Sequence[CompileError],
    mocks: Collection[str],
    guesses: Guesses,
) -> Iterator[tuple[str, TextEdit]]:
    """Each edit with its file."""
    missing = {(each.file, each.line, found[1]) for each in errors if (found := MISSING_NAME.search(each.message))}
    uses = list(_uses(catalog, files, mocks)) if missing else []
    for use in uses:
        old = text_of(use.name).strip("`")
        if (use.file, use.name.start_point[0] + 1, old) not in missing or old in (present := _members(catalog, use)):
            continue
        # Another file may have the new name already, from the repair of another controller's tests.
        alike = (each for each in uses if (each.file, each.owner.name) == (use.file, use.owner.name))
        used = {text_of(each.name).strip("`") for each in alike}
        if new := guesses.pick((use.owner.name, old), most_alike_first(old, present - used)):
            yield use.file, TextEdit.replacing(use.name, escaped(new))


def _members(catalog: Catalog, use: _Use) -> set[str]:
    if use.arity is None:
        is_constant = text_of(use.name)[:1].isupper()
        names = {each.name for each in use.owner.fields if bool(each.modifiers & STATIC) == is_constant}
    else:
        methods = (each for each in as_kotlin_calls(use.owner).methods if catalog.owns(each.owner))
        names = {each.name for each in methods if len(each.parameters) == use.arity and not each.modifiers & PRIVATE}
    return {name for name in names if not _OF_THE_COMPILER.fullmatch(name)}


def _uses(catalog: Catalog, files: Mapping[str, str], mocks: Collection[str]) -> Iterator[_Use]:
    factories = factory_types(files.values())
    named = functools.cache(lambda file, written: class_written(catalog, [files[file], *files.values()], written))

    def class_of(node: SyntaxNode | None, file: str, variables: Mapping[str, str]) -> ClassInfo | None:
        if written := type_of(node, variables, factories):
            return named(file, written)
        if node is None or node.type != "field_access":
            return None
        outer = class_of(node.child_by_field_name("object"), file, variables)
        fields = (each for each in (outer.fields if outer else ()) if each.name == field_text(node, "field"))
        return next((catalog.find(each.type.name) for each in fields), None)

    for file, text in files.items():
        root = syntax_of(text)
        everywhere = variable_types(root, factories)
        for member in nodes_in(root, "method_declaration", "field_declaration"):
            variables = everywhere | {name: known for name, known in variable_types(member, factories).items() if known}
            for node in nodes_in(member, "method_invocation", "field_access", "named_argument", "expression_statement"):
                name, receiver = _name_and_receiver(node)
                owner = None if text_of(receiver) in mocks else class_of(receiver, file, variables)
                if name and owner and catalog.owns(owner.name):
                    yield _Use(file, name, owner, len(arguments_of(node)) if node.type == "method_invocation" else None)


def _name_and_receiver(node: SyntaxNode) -> tuple[SyntaxNode | None, SyntaxNode | None]:
    """A member's name, and an expression of its class."""
    if node.type == "named_argument":  # of a constructor or of `copy`
        call = node.parent.parent if node.parent else None
        is_of_class = call and (call.type == "object_creation_expression" or field_text(call, "name") == "copy")
        return node.child_by_field_name("name"), call if is_of_class else None
    if node.type == "expression_statement":  # an assignment in `apply`
        call = node.parent.parent if node.parent else None
        is_applied = call and field_text(call, "name") == "apply" and re.match(r"[\w`]+ *= ", text_of(node))
        return (node.named_children[0], call) if is_applied else (None, None)
    return node.child_by_field_name("name") or node.child_by_field_name("field"), node.child_by_field_name("object")
