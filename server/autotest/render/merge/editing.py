"""Changes a few tokens of a generated file in place. A member that was ours before is ours afterwards too."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from autotest.java.syntax import SyntaxNode, parse
from autotest.kotlin.names import escaped
from autotest.render.merge.class_outline import is_kotlin, read_outline
from autotest.render.merge.cutting import decoded, encoded
from autotest.render.merge.imports import used_imports, with_import
from autotest.render.merge.kotlin_nodes import kotlin_syntax
from autotest.render.merge.members import Import, remove_pieces
from autotest.render.merge.record import GenerationRecord
from autotest.render.source_style import newline_of


class TextEdit(NamedTuple):
    """New text for a range of bytes in the file's UTF-8 form, as the syntax tree counts them."""

    start: int
    end: int
    text: str

    @staticmethod
    def replacing(node: SyntaxNode, text: str) -> "TextEdit":
        return TextEdit(node.start_byte, node.end_byte, text)


@lru_cache(maxsize=8)
def syntax_of(text: str) -> SyntaxNode:
    return kotlin_syntax(encoded(text)) if is_kotlin(text) else parse(encoded(text)).root_node


def nodes_in(root: SyntaxNode, *types: str) -> Iterator[SyntaxNode]:
    """Yields the nodes of these types, in the order in which they start."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in types:
            yield node
        pending += reversed(node.named_children)


def enclosing(node: SyntaxNode, *types: str) -> SyntaxNode | None:
    parent = node.parent
    while parent is not None and parent.type not in types:
        parent = parent.parent
    return parent


def line_break_before(text: str, node: SyntaxNode) -> str:
    """A line break and the indentation of the node's line."""
    line = encoded(text)[: node.end_byte].split(b"\n")[node.start_point[0]]
    return newline_of(text) + line[: len(line) - len(line.lstrip())].decode()


def edited(text: str, edits: Iterable[TextEdit]) -> str:
    """Applies edits that do not overlap, and that neither add nor remove a member."""
    source = encoded(text)
    for edit in sorted(set(edits), reverse=True):
        source = source[: edit.start] + encoded(edit.text) + source[edit.end :]
    before, after = read_outline(text), read_outline(decoded(source))
    record = GenerationRecord.read(before.after.text)
    if record is None:
        return after.text
    for old, new in zip(before.declarations, after.declarations, strict=True):
        if old.tokens != new.tokens and record.matches(old):
            if old.key != new.key:
                record.forget(old)
            record.remember(new)
    ending = dataclasses.replace(after.after, text=record.write(after.after.text, newline_of(text)))
    return dataclasses.replace(after, after=ending).text


def importing(text: str, name: str, *, is_static: bool = False) -> str:
    """The file with this import, unless it has it or the class is in its own package."""
    outline = read_outline(text)
    if is_kotlin(text):
        wanted = Import(name, False, "", f"import {escaped(name)}", is_kotlin=True)
    else:
        wanted = Import(name, is_static, "", f"import {'static ' if is_static else ''}{name};")
    if not is_static and re.search(rf"package {re.escape(wanted.owner)}(?![\w.])", outline.opening.replace("`", "")):
        return text
    return dataclasses.replace(outline, imports=with_import(outline.imports, wanted, newline_of(text))).text


def without_import(text: str, name: str) -> str:
    outline = read_outline(text)
    unwanted = [each for each in outline.imports if each.name == name]
    return dataclasses.replace(outline, imports=tuple(remove_pieces(outline.imports, unwanted))).text


def without_idle_imports(text: str, before: str) -> str:
    """Drops the imports that were used `before` some edits and are no longer."""
    old, new = read_outline(before), read_outline(text)
    idle = {each.name for each in used_imports(old.imports, old.pieces)}
    for name in sorted(idle - {each.name for each in used_imports(new.imports, new.pieces)}):
        text = without_import(text, name)
    return text
