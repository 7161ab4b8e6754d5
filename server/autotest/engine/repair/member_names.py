"""Follows the methods, fields and constants of the project's data classes to their new names."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from autotest.engine.repair.java_names import (
    Guesses,
    arguments_of,
    class_written,
    find_class,
    most_alike_first,
)
from autotest.engine.repair.kotlin_members import kotlin_member_edits
from autotest.engine.repair.mock_uses import mock_uses
from autotest.engine.repair.written_types import factory_types, variable_types
from autotest.java.syntax import field_text, text_of
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import PRIVATE, STATIC, ClassInfo, Method
from autotest.jvm.workbench import CompileError
from autotest.model.java_types import BOXES, PRIMITIVES, JavaType
from autotest.render.merge.editing import TextEdit, edited, enclosing, nodes_in, syntax_of

_MISSING = re.compile(
    r"symbol:\s+(?:method (?P<method>\w+)\((?P<arguments>.*)\)|variable (?P<field>\w+))\s+"
    r"location: (?:variable \w+ of type|class|interface|enum|record) (?P<owner>[\w.]+)"
)
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_OF_EVERY_OBJECT = frozenset({"equals", "hashCode", "toString", "canEqual"})


def with_todays_members(
    catalog: Catalog,
    files: Mapping[str, str],
    errors: Sequence[CompileError],
    mocks: Mapping[str, JavaType],
    guesses: Guesses,
) -> dict[str, str]:
    """The calls of `mocks` are left alone: another name there may be another query."""
    repaired = {}
    in_kotlin = list(kotlin_member_edits(catalog, files, errors, mocks, guesses))
    for file, text in files.items():
        own_errors = [error for error in errors if error.file == file]
        edits = [edit for place, edit in in_kotlin if place == file]
        edits += _compiled_names(catalog, text, own_errors, mocks, guesses)
        edits += _reflected_names(catalog, text, files.values(), guesses)
        repaired[file] = edited(text, edits)
    return repaired


def _compiled_names(
    catalog: Catalog, text: str, errors: Sequence[CompileError], mocks: Mapping[str, JavaType], guesses: Guesses
) -> Iterator[TextEdit]:
    names = [
        name
        for node in nodes_in(syntax_of(text), "method_invocation", "field_access")
        if node.child_by_field_name("object")
        and (name := node.child_by_field_name("name") or node.child_by_field_name("field"))
    ]
    used = set(map(text_of, names))
    on_mocks = [use.name for use in mock_uses(text) if use.mock in mocks]
    for error in errors:
        missing = _MISSING.search(error.message)
        owner = find_class(catalog, missing["owner"]) if missing else None
        if missing is None or owner is None or not catalog.owns(owner.name):
            continue
        old = missing["method"] or missing["field"]
        places = [each for each in names if text_of(each) == old and each.start_point[0] + 1 == error.line]
        if not places or any(place in on_mocks for place in places):
            continue
        if missing["method"]:
            present = _methods_like(catalog, owner, old, missing["arguments"])
        else:
            present = {each.name for each in owner.fields if not each.modifiers & PRIVATE}
        if new := guesses.pick((owner.name, old), most_alike_first(old, present - used)):
            yield from (TextEdit.replacing(place, new) for place in places)


def _methods_like(catalog: Catalog, owner: ClassInfo, old: str, arguments: str) -> set[str]:
    while _TYPE_ARGUMENTS.search(arguments):
        arguments = _TYPE_ARGUMENTS.sub("", arguments)
    passed = list(filter(None, arguments.split(",")))
    return {
        method.name
        for method in owner.methods
        if catalog.owns(method.owner) and method.name not in _OF_EVERY_OBJECT and not method.modifiers & PRIVATE
        if _takes(catalog, method, passed)
        if not old.startswith(("get", "is")) or method.returns.name != "void"
    }


def _takes(catalog: Catalog, method: Method, passed: Sequence[str]) -> bool:
    def fits(given: str, wanted: str) -> bool:
        info = find_class(catalog, BOXES.get(given, given))
        return (
            info is None
            or BOXES.get(wanted, wanted) in info.supertypes
            or (info.name in PRIMITIVES and wanted in BOXES)
        )

    if len(passed) != len(method.parameters):
        return False
    return all(fits(given, parameter.erased) for given, parameter in zip(passed, method.parameters, strict=True))


def _reflected_names(catalog: Catalog, text: str, texts: Collection[str], guesses: Guesses) -> Iterator[TextEdit]:
    """A field that is set by reflection is named in a string, so the compiler does not miss it."""
    lower_case, factories = text.lower(), factory_types(texts)
    for call in nodes_in(syntax_of(text), "method_invocation"):
        arguments, method = arguments_of(call), enclosing(call, "method_declaration")
        if field_text(call, "name") != "setField" or len(arguments) != 3 or method is None:
            continue
        target, name, _ = arguments
        written = variable_types(method, factories).get(text_of(target))
        owner = class_written(catalog, [text, *texts], written) if written and name.type == "string_literal" else None
        fields = {each.name for each in owner.fields if not each.modifiers & STATIC} if owner else set()
        old = text_of(name).strip('"')
        if owner and old not in fields:
            unset = [each for each in fields if f', "{each}",' not in text and f".set{each.lower()}(" not in lower_case]
            if new := guesses.pick((owner.name, old), most_alike_first(old, unset)):
                yield TextEdit.replacing(name, f'"{new}"')
