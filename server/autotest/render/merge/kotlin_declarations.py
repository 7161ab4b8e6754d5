"""Finds the declarations among the tokens of a Kotlin file or class body."""

from collections.abc import Sequence
from dataclasses import dataclass

from autotest.render.merge.cutting import is_comment
from autotest.render.merge.kotlin_tree import Token, after_type_arguments, at, needs_more, without_comments

TYPE_KEYWORDS = ("class", "interface", "object", "typealias")
_KEYWORDS = frozenset({*TYPE_KEYWORDS, "fun", "val", "var", "init", "constructor", "package", "import"})
_MODIFIERS = frozenset(
    {"public", "protected", "internal", "private", "abstract", "open", "final", "sealed", "override", "lateinit"}
    | {"const", "data", "enum", "annotation", "inner", "value", "companion", "expect", "actual", "external"}
    | {"suspend", "inline", "infix", "operator", "tailrec", "vararg"}
)

_Annotation = tuple[Token, Token | None]  # its simple name, and its arguments


@dataclass(frozen=True, slots=True, eq=False)
class Declaration:
    """A declaration without the comments around it, or one such comment."""

    type: str  # the keyword, or `comment`; empty for code that declares nothing
    tokens: tuple[Token, ...]
    modifiers: frozenset[str]
    written_annotations: tuple[_Annotation, ...]
    rest: tuple[Token, ...]  # the code after the keyword

    @property
    def start_byte(self) -> int:
        return self.tokens[0].start_byte

    @property
    def end_byte(self) -> int:
        return self.tokens[-1].end_byte

    @property
    def annotations(self) -> dict[str, Token | None]:
        return {name.name: arguments for name, arguments in self.written_annotations}

    @property
    def signature(self) -> tuple[Token, ...]:
        """The name, after the receiver's type if there is one."""
        start = end = after_type_arguments(self.rest, 0)
        while at(self.rest, end).type in ("name", "("):
            after = after_type_arguments(self.rest, end + 1)
            after += at(self.rest, after).text == "?"
            if at(self.rest, after).text not in (".", "?."):
                return self.rest[start : end + 1]
            end = after + 1
        return ()

    @property
    def name(self) -> str:
        return at(self.signature, len(self.signature) - 1).name

    @property
    def parameters(self) -> Token | None:
        start = self.rest.index(self.signature[-1]) + 1 if self.signature and self.type == "fun" else 0
        return self.rest[start] if at(self.rest, start).type == "(" else None

    @property
    def body(self) -> Token | None:
        """The braces of a class or function."""
        code = [token for token in self.rest if token.text != ";"]
        return code[-1] if code and code[-1].type == "{" and not self.expression else None

    @property
    def expression(self) -> tuple[Token, ...]:
        """What follows the equals sign of a function or property."""
        return next((self.rest[index + 1 :] for index, token in enumerate(self.rest) if token.text == "="), ())


def declarations_in(tokens: Sequence[Token]) -> list[Declaration]:
    code = without_comments(tokens)
    places = {token: index for index, token in enumerate(tokens)}
    starts = _starts(code)
    found = []
    done = 0
    for start, end in zip(starts, [*starts[1:], len(code)], strict=False):
        first, last = places[code[start]], places[code[end - 1]]
        found += [*map(_comment, tokens[done:first]), declaration_of(tokens[first : last + 1])]
        done = last + 1
    return found + [_comment(token) for token in tokens[done:] if is_comment(token)]


def declaration_of(tokens: Sequence[Token]) -> Declaration:
    """Also reads a parameter, which has no keyword."""
    code = without_comments(tokens)
    index, modifiers, annotations = _prefix(code, 0)
    keyword = code[index].text if at(code, index).text in _KEYWORDS else ""
    return Declaration(keyword, tuple(tokens), modifiers, annotations, tuple(code[index + bool(keyword) :]))


def _comment(token: Token) -> Declaration:
    return Declaration("comment", (token,), frozenset(), (), ())


def _starts(code: Sequence[Token]) -> list[int]:
    starts = [0] if code else []
    keyword = 0  # of the latest declaration
    index = 0
    while index < len(code):
        previous = at(code, index - 1)
        ends_wildcard = previous.text == "*" and code[keyword].text == "import"
        may_start = not index or code[index].starts_line or previous.text in (";", "{", "(")
        if may_start and (ends_wildcard or not needs_more(code, index - 1)):
            after, modifiers, _ = _prefix(code, index)
            if _declares(code, after, modifiers, code[keyword:index]):
                starts += [index] if index else []
                index = keyword = after
        index += 1
    return starts


def _declares(code: Sequence[Token], index: int, modifiers: frozenset[str], latest: Sequence[Token]) -> bool:
    """`latest` is the declaration before, from its keyword on."""
    word, following = at(code, index).text, at(code, index + 1)
    if word == "object":
        return following.type == "name" or "companion" in modifiers
    if word == "init":
        return following.type == "{"
    if word == "constructor":
        is_primary = at(latest, 0).text == "class" and not any(token.text in ("(", "{", ";") for token in latest)
        return following.type == "(" and not is_primary
    if word == "import":
        return following.type == "name" and not following.starts_line
    return word in _KEYWORDS


def _prefix(code: Sequence[Token], index: int) -> tuple[int, frozenset[str], tuple[_Annotation, ...]]:
    """Reads annotations and modifiers, and gives the index after them. A file's annotations belong to no class."""
    modifiers = set()
    annotations: list[_Annotation] = []
    while True:
        token, following = at(code, index), at(code, index + 1)
        if token.text == "@" and following.text != "file":
            index += 3 if at(code, index + 2).text == ":" else 1
            while at(code, index + 1).text == ".":
                index += 2
            name = at(code, index)
            index = after_type_arguments(code, index + 1)
            arguments = code[index] if at(code, index).type == "(" else None
            index += arguments is not None
            names = [each for each in name.code if each.type == "name"] if name.type == "[" else [name]
            annotations += [(each, arguments) for each in names]
        elif (token.text in _MODIFIERS and following.text != ":") or (token.text, following.text) == (
            "fun",
            "interface",
        ):
            modifiers.add(token.text)
            index += 1
        else:
            return index, frozenset(modifiers), tuple(annotations)
