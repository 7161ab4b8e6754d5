"""Keeps a half-typed member from swallowing the members after it.

The parser recovers by brackets, which are just what is missing while someone types. Indentation still tells the
members apart, so each is tried alone and the broken ones are blanked. No byte moves, so positions stay true.
"""

import re
from functools import lru_cache
from itertools import pairwise

from tree_sitter import Node, Tree

from autotest.java.syntax import errors_in, parse

_COMMENT_OR_TEXT = re.compile(
    rb'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])\'', re.S
)
_CLASS_OPENING = re.compile(rb"(?<![.\w])(?:class|interface)\s+[^\s{;]+[^{;]{0,2000}\{\s*?\n([ \t]+)(?=\S)")
_BODY_OPENING = re.compile(rb"\)\s*(?:throws\s[\w\s.,]+)?\{")
# What the grammar does not know yet, and the graph can do without.
_NEWER_SYNTAX = [
    re.compile(rb"\b(import\s+module\s+[\w.]+\s*;)"),
    re.compile(rb"(?:\bcase\s|\binstanceof\s|[(,]) *((?:\w+\.)+)(?=[A-Z](?:[a-z]\w*)?\s*\()"),  # case Shape.Circle(...)
    re.compile(rb"\bcase\s[\w.]+\s+_((?:\s*,\s*[\w.]+\s+_\b)+)"),  # case Circle _, Square _
    re.compile(rb"(@[\w.]*\w)\s*\.\.\."),  # String @Nullable ... names
]
_CONSTRUCTOR_CALL = re.compile(rb"[;}]\s*(this|super)\s*\(")
_MAX_OPEN_ANGLES = 1_000
_MAX_REPAIRED_BYTES = 300_000  # nobody types in a larger file
_BLANKS = bytes(byte if byte in b"\r\n\t" else 32 for byte in range(256))


def reason_to_refuse(source: bytes) -> str | None:
    """Says why a file must not be given to the parser, or None if it may be."""
    if source.count(b"\0", 0, 4000) > 2:
        return "it is not text"
    # Each `<` may open type arguments or compare, and the parser's time grows with the square of the open ones.
    if source.count(b"<") > _MAX_OPEN_ANGLES:
        stretches = re.split(rb"[;>]", _without_comments_and_strings(source))
        if any(stretch.count(b"<") > _MAX_OPEN_ANGLES for stretch in stretches):
            return f"one statement opens more than {_MAX_OPEN_ANGLES:,} angle brackets"
    return None


@lru_cache(maxsize=32)
def parse_leniently(source: bytes) -> tuple[Tree, int | None]:
    """The best tree to be had, and the line of the first syntax error."""
    tree = parse(source)
    if not tree.root_node.has_error:
        return tree, None
    code = _without_comments_and_strings(source)
    respelled = _without_newer_syntax(source, code)
    if respelled != source:
        tree = parse(respelled)
    error = next(errors_in(tree.root_node), None)
    if error is None:
        return tree, None
    if len(source) <= _MAX_REPAIRED_BYTES:
        tree = parse(_without_broken_members(respelled, code, tree.root_node))
    return tree, error.start_point[0] + 1


def _without_newer_syntax(source: bytes, code: bytes) -> bytes:
    edited = bytearray(source)
    for pattern in _NEWER_SYNTAX:
        for match in pattern.finditer(code):
            edited[match.start(1) : match.end(1)] = match[1].translate(_BLANKS)
    # Java 25 allows statements before super(...); as an ordinary call it may stand anywhere.
    for match in _CONSTRUCTOR_CALL.finditer(code):
        edited[match.start(1)] = ord("$")
    return bytes(edited)


def _without_comments_and_strings(source: bytes) -> bytes:
    return _COMMENT_OR_TEXT.sub(lambda match: match[0].translate(_BLANKS), source)


def _without_broken_members(source: bytes, code: bytes, root: Node) -> bytes:
    opening = _CLASS_OPENING.search(code)
    if opening is None:
        return source
    edited = bytearray(source)
    starts, is_closed = _member_starts(code, opening.start(1), opening[1])
    for start, next_start in pairwise(starts):
        end = start + len(code[start:next_start].rstrip())
        code_start = end - len(code[start:end].lstrip())
        if _parses_cleanly(root, code_start, end):
            continue
        end = max(end, code.find(b"\n", end))  # an open string runs to the end of its line
        if not _is_member(source[start:end]):
            edited[start:end] = _with_broken_part_blanked(source[start:end], code[start:end])
    return bytes(edited) if is_closed else bytes(edited) + b"\n}"


def _member_starts(code: bytes, offset: int, indent: bytes) -> tuple[list[int], bool]:
    """The offsets between members, and whether the class has its closing brace."""
    starts: list[int] = []
    may_start = True
    for line in code[offset:].splitlines(keepends=True):
        words = line.strip()
        if line.startswith(b"}"):
            return [*starts, offset], True
        has_member_indent = bool(words) and line.startswith(indent + words[:1])
        if may_start and has_member_indent and not words.startswith((b"{", b"}", b")")):
            starts.append(offset)
        may_start = not words or words.endswith((b"}", b";"))
        offset += len(line)
    return [*starts, offset], False


def _parses_cleanly(root: Node, start: int, end: int) -> bool:
    node = root.named_descendant_for_byte_range(start, end)
    return node is not None and node.byte_range == (start, end) and not node.has_error


def _is_member(member: bytes) -> bool:
    return not parse(b"class A{" + member + b"\n}").root_node.has_error


def _with_broken_part_blanked(member: bytes, code: bytes) -> bytes:
    """Keeps as much of a broken member as does no harm: all of it, its signature, or nothing."""
    if _error_stays_inside(member):
        return member
    opening = _BODY_OPENING.search(code)
    if opening:
        signature = member[: opening.end()]
        blank_body = member[opening.end() :].translate(_BLANKS)
        last_space = blank_body.rfind(b" ")
        if last_space >= 0:
            emptied = signature + blank_body[:last_space] + b"}" + blank_body[last_space + 1 :]
            if _is_member(emptied):
                return emptied
    return member.translate(_BLANKS)


def _error_stays_inside(member: bytes) -> bool:
    """Whether the parser ends the broken member where it ends, so that what is sound in it can be kept."""
    probe = b"@A void a(){}"
    source = b"class A{" + member + b"\n" + probe + b"}"
    node = parse(source).root_node.named_descendant_for_byte_range(len(source) - len(probe) - 1, len(source) - 1)
    return node is not None and node.text == probe and not node.has_error and _is_balanced(member)


def _is_balanced(member: bytes) -> bool:
    code = _without_comments_and_strings(member)
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
