"""Follows a mock to the field that has taken its place, as when its class was renamed or got an interface."""

from collections.abc import Mapping

from autotest.engine.repair.java_names import class_named, likeness
from autotest.engine.repair.mock_uses import mock_uses
from autotest.engine.repair.written_types import variable_types
from autotest.java.syntax import text_of
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo
from autotest.model.java_types import JavaType
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.editing import TextEdit, edited, nodes_in, syntax_of
from autotest.render.merge.members import MemberKind


def with_todays_fields(catalog: Catalog, files: Mapping[str, str], mocks: Mapping[str, JavaType]) -> dict[str, str]:
    """`mocks` has the fields of today's context."""
    called: dict[str, set[str]] = {}
    declared: dict[str, ClassInfo | None] = {}
    for text in files.values():
        types = variable_types(syntax_of(text))
        fields = {member.name for member in read_outline(text).members if member.kind is MemberKind.FIELD}
        declared |= {name: class_named(catalog, text, types.get(name, "")) for name in fields}
        for use in mock_uses(text):
            if use.mock in fields or use.mock not in types:  # else it is a local variable
                called.setdefault(use.mock, set()).add(use.method)

    files = dict(files)
    for old in sorted(called.keys() - mocks.keys()):
        ranked = []
        for name in mocks.keys() - called.keys():
            new, was = catalog.find(mocks[name].name), declared.get(old)
            if new is None or (was and was.name not in new.supertypes and new.name not in was.supertypes):
                continue
            share = sum(bool(new.methods_named(method)) for method in called[old]) / len(called[old])
            is_new = name not in declared
            if share == 1 or is_new:
                ranked.append((share, is_new, likeness(old, name), name))
        if ranked:
            name = max(ranked)[-1]
            called[name] = called[old]
            files = {file: _renamed(text, old, name, name not in declared) for file, text in files.items()}
    return files


def _renamed(text: str, old: str, new: str, with_declaration: bool) -> str:
    edits = []
    for node in nodes_in(syntax_of(text), "identifier"):
        parent = node.parent
        if text_of(node) != old or parent is None:
            continue
        is_named = parent.child_by_field_name("name") == node
        if not is_named or (parent.type == "variable_declarator" and with_declaration):
            edits.append(TextEdit.replacing(node, new))
    return edited(text, edits)
