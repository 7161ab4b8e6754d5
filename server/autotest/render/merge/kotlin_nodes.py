"""Shows a Kotlin test as the nodes that Java's grammar would give, so that one reader serves both languages.

It knows what those readers ask for: declarations, statements, calls, names and strings. The rest is an `expression`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from autotest.render.merge.kotlin_declarations import TYPE_KEYWORDS, Declaration, declaration_of, declarations_in
from autotest.render.merge.kotlin_tree import Token, after_type_arguments, at, listed_in, read_tree, statements_in

# Of MockK and mockito-kotlin.
_INFIX_CALLS = ("returns", "answers", "throws", "andThen", "andThenAnswer", "andThenThrows", "doReturn")
_COROUTINE_BUILDERS = ("runBlocking", "runTest")
_NO_OPERANDS = frozenset(
    {"return", "throw", "if", "else", "for", "while", "when", "try", "catch", "finally", "do", "in", "is", "as"}
    | {"val", "var", "fun", "object", "by"}
)
_LEAVES = {"name": "identifier", "string": "string_literal"}


@dataclass(slots=True, eq=False)
class KotlinNode:
    """Implements `SyntaxNode`."""

    source: bytes = field(repr=False)
    type: str
    start_byte: int
    end_byte: int
    named_children: list["KotlinNode"]
    fields: dict[str, "KotlinNode"]
    parent: "KotlinNode | None" = field(default=None, repr=False)
    is_extra: bool = False
    is_error: bool = False

    @property
    def text(self) -> bytes:
        text = self.source[self.start_byte : self.end_byte]
        is_method_name = self.parent and self.parent.type.startswith("method_") and self.parent.fields["name"] is self
        return text.strip(b"`") if is_method_name else text

    @property
    def start_point(self) -> tuple[int, int]:
        line_start = self.source.rfind(b"\n", 0, self.start_byte) + 1
        return self.source.count(b"\n", 0, line_start), self.start_byte - line_start

    def child_by_field_name(self, name: str, /) -> "KotlinNode | None":
        return self.fields.get(name)


def kotlin_syntax(source: bytes) -> KotlinNode:
    reader = _Reader(source)
    tokens = read_tree(source)
    return reader.node("program", tokens, reader.declarations(tokens))


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source

    def node(
        self,
        kind: str,
        extent: Sequence[Token | KotlinNode],
        others: Iterable[KotlinNode] = (),
        **fields: KotlinNode | None,
    ) -> KotlinNode:
        """It reaches from the first to the last of `extent`."""
        named = {name: child for name, child in fields.items() if child}
        children = sorted([*others, *named.values()], key=lambda child: child.start_byte)
        start, end = (extent[0].start_byte, extent[-1].end_byte) if extent else (0, 0)
        node = KotlinNode(self._source, kind, start, end, children, named)
        for child in children:
            child.parent = node
        return node

    def declarations(self, tokens: Sequence[Token]) -> list[KotlinNode]:
        return [self._declaration(each, "field") for each in declarations_in(tokens) if each.type != "comment"]

    def _declaration(self, declaration: Declaration, scope: str) -> KotlinNode:
        kind, tokens, rest, body = declaration.type, declaration.tokens, declaration.rest, declaration.body
        if kind in ("package", "import"):
            return self.node(f"{kind}_declaration", tokens)
        annotations = [
            self.node("annotation", [name, listed or name], name=self._leaf(name), arguments=self._arguments(listed))
            for name, listed in declaration.written_annotations
        ]
        if kind in TYPE_KEYWORDS and body:
            head = self._operands(rest[: rest.index(body)])
            return self.node("class_declaration", tokens, [*annotations, *head, *self.declarations(body.children)])
        if (
            kind not in ("fun", "val", "var")
            or at(declaration.signature, len(declaration.signature) - 1).type != "name"
        ):
            return self.node("expression", tokens, [*annotations, *self._operands(rest)])

        name, parameters = declaration.signature[-1], declaration.parameters
        others = annotations + self._operands(rest[: rest.index(name)])
        after = rest[rest.index(parameters or name) + 1 :]
        ends = (index for index, token in enumerate(after) if token.text in ("=", "by", "where", "{", ";"))
        type_end = next(ends, len(after))
        written = self._type(after[1:type_end]) if at(after, 0).text == ":" else None
        if kind == "fun":
            listed = self.node("formal_parameters", [parameters], self._parameters(parameters)) if parameters else None
            block = self._block(body) if body else self._expression_body(declaration.expression)
            fields = {"name": self._leaf(name), "parameters": listed, "type": written, "body": block}
            return self.node("method_declaration", tokens, others, **fields)
        value = self._expression(after[type_end + 1 :] if written or declaration.expression else after)
        declarator = self.node("variable_declarator", [name, rest[-1]], name=self._leaf(name), value=value)
        return self.node(f"{scope}_declaration", tokens, others, type=written, declarator=declarator)

    def _parameters(self, pair: Token) -> list[KotlinNode]:
        found = (each for each in map(declaration_of, listed_in(pair)) if len(each.rest) > 2)
        return [
            self.node("formal_parameter", each.tokens, name=self._leaf(each.rest[0]), type=self._type(each.rest[2:]))
            for each in found
        ]

    def _type(self, code: Sequence[Token]) -> KotlinNode:
        """Its text has neither a question mark at its end nor a parameter's default value."""
        plain = code[: next((index for index, token in enumerate(code) if token.text == "="), len(code))]
        return self.node("type", [token for token in plain if token.text != "?"], self._operands(code))

    def _expression_body(self, code: Sequence[Token]) -> KotlinNode | None:
        if at(code, 0).text in _COROUTINE_BUILDERS and code[-1].type == "{":
            return self._block(code[-1])
        return self.node("block", code, [self._statement(code)]) if code else None

    def _block(self, pair: Token) -> KotlinNode:
        return self.node("block", [pair], map(self._statement, statements_in(pair.code)))

    def _statement(self, code: Sequence[Token]) -> KotlinNode:
        if code[0].text in ("val", "var"):
            return self._declaration(declaration_of(code), "local_variable")
        return self.node("expression_statement", code, self._operands(code))

    def _arguments(self, pair: Token | None) -> KotlinNode | None:
        return self.node("argument_list", [pair], filter(None, map(self._argument, listed_in(pair)))) if pair else None

    def _argument(self, code: Sequence[Token]) -> KotlinNode | None:
        if code[0].type == "name" and at(code, 1).text == "=":
            return self.node("named_argument", code, name=self._leaf(code[0]), value=self._expression(code[2:]))
        return self._expression(code)

    def _expression(self, code: Sequence[Token]) -> KotlinNode | None:
        if not code:
            return None
        operands = self._operands(code)
        extents = [(each.start_byte, each.end_byte) for each in operands]
        is_single = extents == [(code[0].start_byte, code[-1].end_byte)]
        return operands[0] if is_single else self.node("expression", code, operands)

    def _operands(self, code: Sequence[Token]) -> list[KotlinNode]:
        operands: list[KotlinNode] = []
        index = 0
        while index < len(code):
            token = code[index]
            if token.text in _INFIX_CALLS and operands and at(code, index - 1).type != "sign" and code[index + 1 :]:
                given, index = self._chain(code, index + 1)
                receiver, arguments = operands.pop(), self.node("argument_list", [given], [given])
                fields = {"object": receiver, "name": self._leaf(token), "arguments": arguments}
                operands.append(self.node("method_invocation", [receiver, given], (), **fields))
            elif token.type == "sign" or token.text in _NO_OPERANDS:
                index += 1
            else:
                operand, index = self._chain(code, index)
                operands.append(operand)
        return operands

    def _chain(self, code: Sequence[Token], index: int) -> tuple[KotlinNode, int]:
        """An operand with all the calls and properties after it, and the index at which it ends."""
        node, index = self._link(code, index, None)
        while True:
            index += 2 * (at(code, index).text == at(code, index + 1).text == "!")
            if at(code, index).text not in (".", "?.", "::") or at(code, index + 1).type != "name":
                return node, index
            node, index = self._link(code, index + 1, node)

    def _link(self, code: Sequence[Token], index: int, receiver: KotlinNode | None) -> tuple[KotlinNode, int]:
        token = code[index]
        if token.type == "{":
            return self._block(token), index + 1
        if token.type != "name":
            return self.node(_LEAVES.get(token.type, "expression"), [token], self._operands(token.code)), index + 1
        start = end = after_type_arguments(code, index + 1)
        pair = code[end] if at(code, end).type == "(" else None
        end += pair is not None
        block = self._block(code[end]) if at(code, end).type == "{" else None
        end += block is not None
        if start == end:
            return self._member(receiver, token), index + 1
        extent, others = [receiver or token, code[end - 1]], self._operands(code[index + 1 : start])
        fields = {"arguments": self._arguments(pair), "lambda": block}
        if token.name[:1].isupper():
            return self.node(
                "object_creation_expression", extent, others, type=self._member(receiver, token), **fields
            ), end
        return self.node("method_invocation", extent, others, object=receiver, name=self._leaf(token), **fields), end

    def _member(self, receiver: KotlinNode | None, name: Token) -> KotlinNode:
        if receiver is None:
            return self._leaf(name)
        return self.node("field_access", [receiver, name], object=receiver, field=self._leaf(name))

    def _leaf(self, token: Token) -> KotlinNode:
        return self.node("identifier", [token])
