"""Follows the project's classes that tests name to their new packages and names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix

from autotest.engine.repair.java_names import Guesses, arguments_of, likeness, package_in, source_name
from autotest.engine.repair.kotlin_members import MISSING_NAME
from autotest.engine.repair.written_types import variable_types
from autotest.java.syntax import field_text, text_of
from autotest.jvm.catalog import Catalog
from autotest.jvm.workbench import CompileError
from autotest.kotlin.names import escaped
from autotest.model.java_types import package_of, simple_name
from autotest.render.merge.class_outline import is_kotlin, read_outline
from autotest.render.merge.editing import (
    TextEdit,
    edited,
    enclosing,
    importing,
    nodes_in,
    syntax_of,
    without_import,
)

_IMPORT = re.compile(r"\s*import\s+([\w.]+(?:\.\*)?)\s*;")
_KOTLIN_IMPORT = re.compile(r"\s*import\s+([\w.`]+\.(?:\*|[A-Z]\w*[a-z]\w*))(?![\w.])")  # not of a function
_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]\w*")
_MISSING_CLASS = re.compile(r"symbol:\s+(?:class|variable) ([A-Z]\w*[a-z]\w*)\s*(?:location: class (\S+))?")
_OF_KOTLIN = ("class", "apply", "also", "let")  # they look like members, and no class declares them
_MOST_DESCRIBED = 400  # of the classes with the nearest names; each costs a question to the worker
_LEAST_SHARE = 0.5  # of the members that tests use; the others may have been renamed too
_LEAST_LIKENESS = 0.6  # where tests use no member that could confirm a guess


def with_todays_types(
    catalog: Catalog,
    files: Mapping[str, str],
    errors: Sequence[CompileError],
    known: Mapping[str, str],
    guesses: Guesses,
) -> dict[str, str]:
    """`known` has the new class for some old simple names."""
    repaired = dict(files)
    for file, text in files.items():
        for old in _missing_in(file, text, [error for error in errors if error.file == file]):
            name = old.rpartition(".")[2]
            if name == "*":  # the classes that it stood for show up as missing next
                repaired[file] = without_import(repaired[file], old)
            elif new := known.get(name) or guesses.pick(name, _candidates(catalog, old, text, list(files.values()))):
                repaired[file] = _renamed(repaired[file], old, new)
    return repaired


def _missing_in(file: str, text: str, errors: Sequence[CompileError]) -> list[str]:
    """The qualified names that the file means, and that do not exist."""
    lines = text.split("\n")
    imported = {each.simple_name for each in read_outline(text).imports}
    missing = []
    for error in errors:
        line = "".join(lines[error.line - 1 : error.line])
        if declaration := (_KOTLIN_IMPORT if is_kotlin(text) else _IMPORT).match(line):
            missing.append(declaration[1].replace("`", ""))
        elif (name := MISSING_NAME.search(error.message)) and name[1] not in imported:
            if _CLASS_NAME.fullmatch(name[1]) and re.search(rf"(?<![\w.]){name[1]}\b", line):
                missing.append(f"{package_in(text)}.{name[1]}")
        elif (symbol := _MISSING_CLASS.search(error.message)) and symbol[1] not in imported:
            is_unqualified = symbol[2] is None or file.endswith(f"/{simple_name(symbol[2])}.java")
            if is_unqualified:
                missing.append(f"{package_in(text)}.{symbol[1]}")
    return list(dict.fromkeys(missing))


def _candidates(catalog: Catalog, old: str, text: str, texts: Sequence[str]) -> list[str]:
    """The likeliest first. Namesakes of the class leave no room for others."""
    package, _, name = old.rpartition(".")

    def nearness(other: str) -> float:
        shared = len(commonprefix([package.split("."), source_name(other).split(".")]))
        return likeness(name, simple_name(other)) + shared / len(package.split("."))

    own = sorted((each for each in catalog.headers if not simple_name(each)[:1].isdigit()), key=nearness, reverse=True)
    namesakes = [each for each in own if simple_name(each) == name]
    named = {each.simple_name for each in read_outline(text).imports}
    members = {member for each in texts for member in _members_used(each, name)}
    arities = {
        len(arguments_of(node))
        for each in texts
        for node in nodes_in(syntax_of(each), "object_creation_expression")
        if field_text(node, "type").partition("<")[0] == name
    }
    ranked = []
    for other in namesakes or [each for each in own if simple_name(each) not in named][:_MOST_DESCRIBED]:
        info = catalog.find(other)
        if info is None or not catalog.is_visible(other, package_in(text)):
            continue
        present = {each.name for each in info.methods} | {each.name for each in info.fields}
        share = len(members & present) / len(members) if members else 0
        counts = {len(constructor.parameters) for constructor in info.constructors}
        # Kotlin leaves out the arguments that have a default value.
        can_be_made = arities <= (set(range(max(counts, default=-1) + 1)) if is_kotlin(text) else counts)
        is_alike = likeness(name, simple_name(other)) >= _LEAST_LIKENESS or (arities and package_of(other) == package)
        if namesakes or (can_be_made and (share >= _LEAST_SHARE if members else is_alike)):
            ranked.append((share, nearness(other), other))
    return [other for *_, other in sorted(ranked, reverse=True)]


def _members_used(text: str, class_name: str) -> Iterator[str]:
    root = syntax_of(text)
    receivers = {class_name, *(name for name, written in variable_types(root).items() if written == class_name)}
    for node in nodes_in(root, "method_invocation", "field_access"):
        member = field_text(node, "name") or field_text(node, "field")
        if field_text(node, "object") in receivers and member not in _OF_KOTLIN:
            yield member
    for node in nodes_in(root, "object_creation_expression"):
        if field_text(node, "type") == class_name:
            yield from (field_text(each, "name") for each in arguments_of(node) if each.type == "named_argument")


def _renamed(text: str, old: str, new: str) -> str:
    name = old.rpartition(".")[2]
    for each in read_outline(text).imports:
        if each.alias and each.name == old:
            text = text.replace(each.text, each.text.replace(escaped(old), escaped(source_name(new))))
    edits = [
        TextEdit.replacing(node, simple_name(new))
        for node in nodes_in(syntax_of(text), "identifier", "type_identifier")
        if text_of(node) == name and not enclosing(node, "import_declaration", "package_declaration")
    ]
    text = without_import(edited(text, edits), old)
    return importing(text, source_name(new)) if edits else text
