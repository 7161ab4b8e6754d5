"""Finds a file's comments, strings and annotations without the grammar.

The grammar can take a class's annotations for an expression, and report no error. So it never sees an annotation.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BLANKS = bytes(byte if byte in b"\r\n\t" else 32 for byte in range(256))
_IN_CODE = re.compile(rb"""//[^\n]*|/\*|\$*(?:\"\"\"|")|'(?:\\.[0-9a-fA-F]{0,4}|[^'\\\n]{1,3})'|`[^`\n]+`|[{}]""")
_IN_COMMENT = re.compile(rb"/\*|\*/")
_IN_STRING = {b'"': re.compile(rb'\\[^\n]|\$\{|"|\n'), b'"""': re.compile(rb'\$\{|"{3,}')}
_NAME = rb"(?P<name>[\w\x80-\xff]+(?:\.[\w\x80-\xff]+)*)(?:<[^<>()\n]*>)?"
_ANNOTATION_START = re.compile(rb"(?<![\w\x80-\xff])@(?:(?P<target>[a-z]+) ?: ?)?(?P<list>\[)?")
_ANNOTATION_NAME = re.compile(_NAME)
_SPACE = re.compile(rb"\s*")
_PARENTHESIS = re.compile(rb"[()]|\b(?:fun|(?<!::)class) ")  # a declaration ends a list that was left open


class Masks(NamedTuple):
    """The source with parts turned into spaces. No byte moves."""

    without_comments: bytes
    code: bytes  # also without the contents of strings, characters and quoted names


class WrittenAnnotation(NamedTuple):
    """Where an annotation stands, as offsets in the file."""

    target: str  # `field` in `@field:NotNull`; else empty
    name: str
    start: int
    name_end: int
    end: int


def blanked(text: bytes | bytearray) -> bytes:
    return bytes(text.translate(_BLANKS))


def mask(source: bytes) -> Masks:
    without_comments = bytearray(source)
    code = bytearray(source)
    at = 0
    while token := _IN_CODE.search(source, at):
        start = token.start()
        at = _end_of(source, token)
        if token[0].startswith(b"/"):
            code[start:at] = without_comments[start:at] = blanked(source[start:at])
        elif token[0].startswith(b"$"):  # the grammar does not know $$"text"
            quote = start + token[0].count(b"$")
            plain = b" " * (quote - start) + source[quote:at].replace(b"$", b"_")
            without_comments[start:at] = plain
            code[start:at] = blanked(plain)[:-1] + b'"'
        elif at - start > 2:
            code[start + 1 : at - 1] = blanked(source[start + 1 : at - 1])
    return Masks(bytes(without_comments), bytes(code))


def end_of_quoted(source: bytes, start: int) -> int | None:
    """Where the comment, string, character or quoted name that starts here ends. None if it is left open."""
    token = _IN_CODE.match(source, start)
    if token is None:
        return None
    end = _end_of(source, token)
    closing = b"*/" if token[0] == b"/*" else token[0].lstrip(b"$") if token[0].endswith(b'"') else b""
    return end if token[0].startswith(b"//") or source[token.end() : end].endswith(closing) else None


def _end_of(source: bytes, token: re.Match[bytes]) -> int:
    if token[0] == b"/*":
        depth = 1
        for mark in _IN_COMMENT.finditer(source, token.end()):
            depth += 1 if mark[0] == b"/*" else -1
            if not depth:
                return mark.end()
        return len(source)
    is_string = token[0].endswith(b'"') and not token[0].startswith(b"//")
    return _end_of_string(source, token) if is_string else token.end()


def _end_of_string(source: bytes, opening: re.Match[bytes]) -> int:
    """A template may hold further strings. A string that is left open ends with its line."""
    open_marks = [opening[0].lstrip(b"$")]
    has_templates = not opening[0].startswith(b"$")
    at = opening.end()
    while open_marks:
        in_string = open_marks[-1] in _IN_STRING
        token = _IN_STRING.get(open_marks[-1], _IN_CODE).search(source, at)
        if token is None or token[0] == b"\n":
            line_end = source.find(b"\n", opening.end())
            return len(source) if line_end < 0 else line_end
        at = token.end()
        if token[0] == b"}" or (in_string and token[0].startswith(b'"')):
            open_marks.pop()
        elif (token[0] == b"${" and has_templates) or token[0] == b"{":
            open_marks.append(b"{")
        elif not in_string and token[0].endswith(b'"'):
            open_marks.append(token[0].lstrip(b"$"))
    return at


def take_annotations(code: bytes) -> tuple[list[WrittenAnnotation], list[tuple[int, int]]]:
    """Gives the annotations in `Masks.code`, and the stretches that they fill."""
    found: list[WrittenAnnotation] = []
    stretches = []
    at = 0
    while sign := _ANNOTATION_START.search(code, at):
        listed = list(_annotations_after(code, sign))
        found += listed
        at = listed[-1].end if listed else sign.end()
        if sign["list"] and code.startswith(b"]", closing := after_space(code, at)):
            at = closing + 1
        stretches.append((sign.start(), at))
    return found, stretches


def _annotations_after(code: bytes, sign: re.Match[bytes]) -> Iterator[WrittenAnnotation]:
    """One, or all those of `@field:[A B]`."""
    start, at = sign.span()
    while name := _ANNOTATION_NAME.match(code, at):
        end = _end_of_arguments(code, name.end())
        target = (sign["target"] or b"").decode()
        yield WrittenAnnotation(target, name["name"].decode("utf-8", "replace"), start, name.end(), end)
        if not sign["list"]:
            return
        start = at = after_space(code, end)


def _end_of_arguments(code: bytes, name_end: int) -> int:
    """After a space, parentheses may also begin a function's type, as in `@A (Int) -> Unit`."""
    if code.startswith(b"(", name_end):
        return end_of_parentheses(code, name_end)
    if not code.startswith(b" (", name_end):
        return name_end
    end = end_of_parentheses(code, name_end + 1)
    return name_end if code.startswith(b"->", after_space(code, end)) else end


def end_of_parentheses(code: bytes, start: int) -> int:
    """Where they are not closed, the end of the line."""
    depth = 0
    for mark in _PARENTHESIS.finditer(code, start):
        if mark[0] not in b"()":
            break
        depth += 1 if mark[0] == b"(" else -1
        if not depth:
            return mark.end()
    line_end = code.find(b"\n", start)
    return len(code) if line_end < 0 else line_end


def after_space(code: bytes, at: int) -> int:
    space = _SPACE.match(code, at)
    return space.end() if space else at
