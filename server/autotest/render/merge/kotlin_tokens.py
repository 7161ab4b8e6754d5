"""Reads Kotlin as tokens that ktlint and ktfmt do not change, and finds the names that it needs from around it.

The record in users' files stores hashes of these tokens. Changing their form would make every test look edited.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence

from autotest.render.merge.cutting import is_comment
from autotest.render.merge.kotlin_tree import (
    CLOSING,
    CONDITIONS,
    Token,
    after_type_arguments,
    at,
    levels_in,
    statements_in,
    without_comments,
)
from autotest.render.merge.member_tokens import UsedNames, add_comment, add_string

_SPARE_BRACES = re.compile(r"\$\{(\w+)\}(?!\w)")
_KDOC_REFERENCE = re.compile(r"(?:\[|@(?:see|throws|sample)[\s*]+)(\w+)")
_IN_TEMPLATE = re.compile(r"\$(?:(\w+)|\{(.*)\})", re.DOTALL)
_WORD = re.compile(r"\w+")


def kotlin_tokens(tokens: Sequence[Token]) -> str:
    """The tokens, one a line. Comments count, since a note added to a test is an edit, but not how they wrap."""
    written: list[str] = []
    _write(tokens, written)
    return "\n".join(written)


def _write(tokens: Sequence[Token], written: list[str]) -> None:
    code = without_comments(tokens)
    index = -1
    for token in tokens:
        if is_comment(token):
            add_comment(written, token.text)
            continue
        index += 1
        if _is_optional(code, index):
            continue
        if token.type == "string":
            _write_string(token.text, written)
        elif token.type not in CLOSING:
            written.append(token.name)
        elif _is_lone_return(code, index):  # ktlint turns it into an expression body
            written.append("=")
            _write([each for each in token.children if each is not token.code[0]], written)
        elif _is_lone_branch(code, index):  # ktlint adds these braces
            _write(token.children, written)
        else:
            written.append(token.type)
            _write(token.children, written)
            written.append(CLOSING[token.type])


def _is_optional(code: Sequence[Token], index: int) -> bool:
    """Semicolons, trailing commas, and the empty parentheses before a lambda."""
    token, following = code[index], at(code, index + 1)
    if token.text == ",":
        return following.text in ("", ">", "->", ";")
    if token.type == "(" and not token.children and following.type == "{":
        return not _follows_signature(code, index + 1) and not any(each.text in ("class", "object") for each in code)
    return token.text == ";"


def _follows_signature(code: Sequence[Token], index: int) -> bool:
    """Whether the braces here are a function's body."""
    earlier = (token.text for token in reversed(code[:index]) if token.text in ("fun", "=", "{"))
    return code[index].type == "{" and next(earlier, "") == "fun"


def _is_lone_return(code: Sequence[Token], index: int) -> bool:
    inside = code[index].code
    return at(inside, 0).text == "return" and _follows_signature(code, index) and len(statements_in(inside)) == 1


def _is_lone_branch(code: Sequence[Token], index: int) -> bool:
    is_branch = at(code, index - 1).text in ("else", "->") or at(code, index - 2).text in CONDITIONS
    return is_branch and code[index].type == "{" and len(statements_in(code[index].code)) == 1


def _write_string(text: str, written: list[str]) -> None:
    text = _SPARE_BRACES.sub(r"$\1", text)
    opening, quotes, content = text.partition('"""')
    if quotes and not opening.strip("$") and "\n" in content:
        lines = "\n".join(line.rstrip() for line in content[:-3].split("\n"))
        written.append(opening + quotes + textwrap.dedent(lines).strip("\n") + quotes)
    elif text.startswith('"""'):
        written.append(text)
    else:
        add_string(written, text)


def kotlin_uses(tokens: Sequence[Token], class_name: str = "") -> UsedNames:
    calls: set[str] = set()
    names = {name for comment in _comments(tokens) for name in _KDOC_REFERENCE.findall(comment)}
    variables: set[str] = set()
    qualified = set(names)
    for code in levels_in(tokens):
        for index, token in enumerate(code):
            previous, following = at(code, index - 1), at(code, index + 1)
            if token.type == "string":
                words = {word for found in _IN_TEMPLATE.findall(token.text) for word in _WORD.findall(" ".join(found))}
                for each in (calls, names, qualified):
                    each.update(words)
            elif token.type == "(" and previous.name.endswith(("Source", "If")):  # as in @MethodSource("orders")
                strings = (each for level in levels_in(token.children) for each in level if each.type == "string")
                calls.update(each.text.strip('"') for each in strings)
            elif token.type != "name" or (previous.text in ("fun", "class", "object") and _is_declared(code, index)):
                continue
            elif previous.text in ("val", "var") and _is_declared(code, index):
                variables.add(token.name)
            elif previous.text in (".", "?.") and at(code, index - 2).name not in ("this", class_name):
                qualified.add(token.name)
            elif following.text != ":" and not (following.text == "=" and previous.text == ","):
                names.add(token.name)  # a call may be of a constructor, or of a property that holds a function
                if previous.text == "::" or at(code, after_type_arguments(code, index + 1)).type in ("(", "{"):
                    calls.add(token.name)
    return UsedNames(frozenset(calls), frozenset(names), frozenset(variables), frozenset(qualified))


def _is_declared(code: Sequence[Token], index: int) -> bool:
    """Whether the name after a keyword is new. It may be a receiver's type, or stand after `Order::class`."""
    following = at(code, after_type_arguments(code, index + 1))
    return following.text not in (".", "?.", "?") and at(code, index - 2).text != "::"


def _comments(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if is_comment(token):
            yield token.text
        yield from _comments(token.children)
