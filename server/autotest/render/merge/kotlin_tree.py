"""Reads Kotlin as tokens, nested by their brackets, and cuts them into statements.

The grammar misreads some valid files without an error. Brackets and keywords are enough here, and cannot be mistaken.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from autotest.kotlin.lexing import end_of_quoted
from autotest.render.merge.cutting import decoded, is_comment
from autotest.render.merge.members import NotJava

_TOKEN = re.compile(
    rb"(?P<space>(?:\s|\xef\xbb\xbf)+)|(?P<conflict>^(?:<{7}|={7}|>{7}))"
    rb"|(?P<comment>//|/\*)|(?P<string>\$*\")|(?P<character>')|(?P<quoted>`)"
    rb"|(?P<number>\d\w*(?:\.\d\w*)?)|(?P<name>[\w\x80-\xff][\w$\x80-\xff]*)"
    rb"|(?P<sign>\?\.|\?:|::|->|\.\.<?|&&|\|\||\+\+|--|[=!]==?|[-+*/%<]=|.)",
    re.MULTILINE,
)
CLOSING = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 100  # readers recurse
_NEEDS_MORE = frozenset(
    {".", "?.", "?:", "::", "->", "..", "..<", "&&", "||", "+", "-", "*", "/", "%", ",", ":", "@"}
    | {"=", "==", "!=", "===", "!==", "+=", "-=", "*=", "/=", "%=", "<", "<="}
    | {"else", "by", "in", "is", "as", "to", "throw", "returns", "throws", "andThen"}
)
_GOES_ON = frozenset({".", "?.", "?:", "&&", "||", "=", ":", "as", "else", "catch", "finally"})
CONDITIONS = ("if", "for", "while")


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    """One token, or a pair of brackets with what is between them."""

    type: str  # name, string, character, number, sign or comment; for a pair, its opening bracket
    text: str  # of a pair, its opening bracket
    start_byte: int
    end_byte: int
    starts_line: bool  # no code stands before it on its line
    children: tuple["Token", ...] = ()

    @property
    def name(self) -> str:
        return self.text.strip("`")

    @property
    def code(self) -> list["Token"]:
        return without_comments(self.children)


NOTHING = Token("", "", 0, 0, False)


@lru_cache(maxsize=8)
def read_tree(source: bytes) -> tuple[Token, ...]:
    """Raises `NotJava` for a bracket, string or comment that is not closed, and for git's conflict markers."""
    levels: list[tuple[Token, list[Token]]] = [(NOTHING, [])]
    for token in _flat_tokens(source):
        opening, children = levels[-1]
        if token.text in CLOSING and len(levels) < _DEEPEST:
            levels.append((token, []))
        elif token.text == CLOSING.get(opening.text):
            levels.pop()
            start = opening.start_byte
            pair = Token(opening.text, opening.text, start, token.end_byte, opening.starts_line, tuple(children))
            levels[-1][1].append(pair)
        elif token.text in CLOSING or token.text in CLOSING.values():
            raise error_at(source, token.start_byte)
        else:
            children.append(token)
    if len(levels) > 1:
        raise error_at(source, levels[-1][0].start_byte)
    return tuple(levels[0][1])


def error_at(source: bytes, offset: int) -> NotJava:
    return NotJava(source.count(b"\n", 0, offset) + 1)


def _flat_tokens(source: bytes) -> Iterator[Token]:
    at = 0
    starts_line = True
    while found := _TOKEN.match(source, at):
        kind, start = found.lastgroup or "", at
        end = end_of_quoted(source, at) if kind in ("comment", "string", "character", "quoted") else found.end()
        if end is None or kind == "conflict":
            raise error_at(source, at)
        at = end
        if kind == "space":
            starts_line = starts_line or b"\n" in found[0]
            continue
        yield Token("name" if kind == "quoted" else kind, decoded(source[start:end]), start, end, starts_line)
        starts_line = starts_line and kind == "comment"


def without_comments(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if not is_comment(token)]


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def levels_in(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The code of these tokens, and the code inside each pair of brackets at any depth."""
    yield without_comments(tokens)
    for token in tokens:
        if token.children:
            yield from levels_in(token.children)


def needs_more(code: Sequence[Token], index: int) -> bool:
    """Whether no statement or declaration can end with this token."""
    token = at(code, index)
    if token.text in ("to", "by") and (at(code, index - 1).text in _NEEDS_MORE or token.starts_line):
        return False  # a variable of that name
    return token.text in _NEEDS_MORE or (token.type == "(" and at(code, index - 1).text in CONDITIONS)


def statements_in(code: Sequence[Token]) -> list[list[Token]]:
    statements: list[list[Token]] = [[]]
    for index, token in enumerate(code):
        if token.text == ";" or (token.starts_line and token.text not in _GOES_ON and not needs_more(code, index - 1)):
            statements.append([])
        if token.text != ";":
            statements[-1].append(token)
    return [each for each in statements if each]


def after_type_arguments(code: Sequence[Token], index: int) -> int:
    """The index after the `<...>` that starts here, or `index` itself if none does."""
    depth = 0
    for end in range(index, len(code)):
        token = code[end]
        depth += {"<": 1, ">": -1}.get(token.text, 0)
        if not depth:
            return end + 1 if end > index else index
        if token.type not in ("name", "(") and token.text not in ("<", ">", ".", ",", "?", "*", ":", "->", "@", "&"):
            break
    return index


def listed_in(pair: Token) -> list[list[Token]]:
    """The arguments or parameters between two brackets."""
    code = pair.code
    items: list[list[Token]] = [[]]
    index = 0
    while index < len(code):
        end = max(after_type_arguments(code, index), index + 1)
        if code[index].text == ",":
            items.append([])
        else:
            items[-1] += code[index:end]
        index = end
    return [each for each in items if each]
