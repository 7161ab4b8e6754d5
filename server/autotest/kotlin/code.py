"""Reads Kotlin bodies, initializers and annotation values into `Code` trees."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from tree_sitter import Node

from autotest.java.syntax import span_of
from autotest.java.text import unescape
from autotest.kotlin.syntax import TYPES, KotlinFile, after, child, children, parse_file
from autotest.model.code_tree import Code
from autotest.model.source_facts import MAX_NESTING, Method, TypeName

INIT_BLOCK = "<init-block>"  # the name of the method that stands for `init { }`

_NOTHING = Code("block")
_PROPERTY_START = b"val a="
_LINKS = ("navigation_expression", "call_expression")
_ARRAY_MAKERS = re.compile(r"arrayOf|[a-z]+ArrayOf|emptyArray")
_CAPITALIZED_FUNCTIONS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TODO")
_NAME_IN_STRING = re.compile(r"\\.|\$([^\W\d]\w*)", re.DOTALL)
_NAME_IN_RAW_STRING = re.compile(r"\$([^\W\d]\w*)")


def read_body(source: bytes, method: Method) -> Code:
    """Reads the code of a method that `read_facts` found in the same source. Default arguments count as its own."""
    file = parse_file(source)
    node = file.root.named_descendant_for_byte_range(*method.body_bytes)
    return _Reader(file).body(node) if node and method.has_body else _NOTHING


@lru_cache(maxsize=4096)
def read_expression(source: bytes) -> Code:
    """Reads one expression, by parsing it as the initializer of a property."""
    file = KotlinFile(_PROPERTY_START + source)
    value = after(child(file.root, "property_declaration"), "=")
    if value is None or file.error_line:
        return Code("unread", source.decode("utf-8", "replace"))
    return _Reader(file).read(value)


@lru_cache(maxsize=4096)
def read_attributes(arguments: bytes) -> Mapping[str, Code]:
    """Reads an annotation's attributes. Those without a name are its `value`."""
    if not arguments:
        return {}
    call = read_expression(b"a" + arguments)
    if call.kind != "call":
        return {"value": Code("unread", arguments.decode("utf-8", "replace")[1:-1])}
    unnamed = tuple(part for part in call.parts if not part.argument_name)
    attributes = {"value": unnamed[0] if len(unnamed) == 1 else Code("array", parts=unnamed)} if unnamed else {}
    return attributes | {part.argument_name: part for part in call.parts if part.argument_name}


class _Reader:
    def __init__(self, file: KotlinFile) -> None:
        self._file = file
        self._depth = 0

    def read(self, node: Node | None) -> Code:
        if node is None:
            return _NOTHING
        if self._depth > MAX_NESTING // 2:  # each level takes more of Python's stack than in Java
            return Code("unread")
        self._depth += 1
        code = _READERS.get(node.type, _Reader._block)(self, node)
        self._depth -= 1
        return code

    def body(self, node: Node) -> Code:
        if node.type in ("class_declaration", "object_declaration", "companion_object"):
            return self._primary_constructor(node)
        if node.type == "property_delegate":  # as in `by lazy { }`, whose lambda gives the value
            delegate = self.read(child(node))
            return delegate.parts[-1].target or _NOTHING if delegate.text == "lazy" and delegate.parts else delegate
        listed = children(child(node, "function_value_parameters"), "=")
        parts = [self.read(each.next_named_sibling) for each in listed]
        if delegation := child(node, "constructor_delegation_call"):
            parts.append(self._constructor_call(self._file.text(delegation.children[0]), delegation))
        body = child(node, "function_body") or node
        value = after(body, "=")
        parts.append(Code("return", target=self.read(value)) if value else self.read(child(body, "block")))
        return Code("block", parts=tuple(parts))

    def _primary_constructor(self, node: Node) -> Code:
        parameters = children(child(child(node, "primary_constructor"), "class_parameters"))
        parts = [self.read(after(each, "=")) for each in parameters]
        for each in children(child(node, "delegation_specifiers")):
            if invocation := child(each, "constructor_invocation"):
                parts.append(self._constructor_call("super", invocation))
        for member in children(child(node, "class_body", "enum_class_body")):
            if member.type == "property_declaration":
                parts.append(self.read(after(member, "=")))
            elif member.type == "anonymous_initializer":
                parts.append(Code("call", INIT_BLOCK, span=span_of(member.children[0])))
        return Code("block", parts=tuple(parts))

    def _constructor_call(self, receiver: str, node: Node) -> Code:
        return Code("call", "<init>", Code("name", receiver), self._arguments(node), span=span_of(node))

    def _all(self, nodes: Iterable[Node]) -> tuple[Code, ...]:
        parts: list[Code] = []
        for node in nodes:
            if node.type == "property_declaration":
                parts += self._locals(node, after(node, "=") or child(node, "property_delegate"))
            elif node.type not in (*TYPES, "modifiers", "label"):
                parts.append(self.read(node))
        return tuple(parts)

    def _block(self, node: Node) -> Code:
        """Reads a block, or any node without a reader. One that holds a single expression has that as its value."""
        parts = self._all(node.named_children)
        return parts[0] if len(parts) == 1 and parts[0].kind != "local" else Code("block", parts=parts)

    def _locals(self, node: Node, value: Node | None) -> list[Code]:
        """Reads the variable that a node declares, or those of `val (a, b) = pair`."""
        initial = self.read(value) if value else None
        if variable := child(node, "variable_declaration"):
            return [replace(self._variable(variable), target=initial)]
        return [initial or _NOTHING, *map(self._variable, children(child(node, "multi_variable_declaration")))]

    def _variable(self, node: Node) -> Code:
        written = after(node, ":")
        declared = self._file.read_type(written) if written else None
        return Code("local", self._file.name(child(node, "identifier")), type=declared)

    def _chain(self, node: Node) -> Code:
        """Reads `a.b().c()` in a loop, so that a long chain does not count as deep nesting."""
        links = []
        root = node
        # The grammar binds `!` in `!a.b()` to `a`. Neither it nor `!!` matters to what is called.
        while root.type in (*_LINKS, "unary_expression") and root.named_children:
            if root.type in _LINKS:
                links.append(root)
            root = root.named_children[0]
        code = self.read(root)
        previous = root
        for link in reversed(links):
            code = (
                self._select(code, link) if link.type == "navigation_expression" else self._call(code, link, previous)
            )
            previous = link
        return code

    def _select(self, receiver: Code, node: Node) -> Code:
        name_node = node.children[-1]
        name = self._file.name(name_node)
        if child(node, "::"):
            if name == "class" and receiver.dotted and receiver.text[:1].isupper():
                return Code("class", type=TypeName(receiver.dotted))
            return Code("reference", name, receiver, span=span_of(name_node))
        if receiver.kind == "class" and name == "java":
            return receiver
        return Code("field", name, receiver, span=span_of(name_node))

    def _call(self, callee: Code, node: Node, callee_node: Node) -> Code:
        arguments = self._arguments(node)
        if callee_node.type == "call_expression" and not child(node, "value_arguments"):
            return replace(callee, parts=callee.parts + arguments)  # a lambda after the parentheses
        projections = children(child(node, "type_arguments"))
        return _called(
            callee, arguments, node, tuple(self._file.read_type(each, is_boxed=True) for each in projections)
        )

    def _arguments(self, node: Node) -> tuple[Code, ...]:
        arguments = []
        for each in children(child(node, "value_arguments"), "value_argument"):
            value = self.read(each.children[-1])
            name = self._file.name(each.children[0]) if child(each, "=") else ""
            arguments.append(replace(value, argument_name=name) if name else value)
        if trailing := child(child(node, "annotated_lambda"), "lambda_literal"):
            arguments.append(self.read(trailing))
        return tuple(arguments)

    def _operation(self, node: Node) -> Code:
        """Reads `a + b + c` as one operation with three operands."""
        operator = _operator_of(node)
        operands = []
        left = node
        while left.type == "binary_expression" and _operator_of(left) == operator:
            operands.append(left.children[-1])
            left = left.children[0]
        parts = self._all([left, *reversed(operands)])
        is_generic_call = operator == ">" and _operator_of(left) == "<" and len(parts) == 2
        if is_generic_call and operands[0].start_byte == node.children[1].end_byte and parts[0].parts:
            return self._misread_generic_call(parts[0].parts[0], parts[1], operands[0])
        return Code("choice", parts=parts) if operator == "?:" else Code("operation", operator, parts=parts)

    def _misread_generic_call(self, callee: Code, rest: Code, node: Node) -> Code:
        """The grammar can take `f<T>(a).g()` for two comparisons."""
        root, links = rest.chain()
        code = _called(callee, (root,) if root else (), node)
        for link in links:
            code = replace(link, target=code)
        return code

    def _infix(self, node: Node) -> Code:
        if node.named_child_count != 3:
            return self._block(node)
        left, name, right = node.named_children
        return Code("call", self._file.name(name), self.read(left), (self.read(right),), span=span_of(name))

    def _unary(self, node: Node) -> Code:
        operand = self.read(child(node))
        operator = next((each.type for each in node.children if not each.is_named), "")
        return operand if operator == "!!" else Code("operation", operator, parts=(operand,))

    def _assignment(self, node: Node) -> Code:
        return Code("assignment", target=self.read(node.children[0]), parts=(self.read(node.children[-1]),))

    def _lambda(self, node: Node) -> Code:
        listed = child(node, "lambda_parameters")
        parameters = tuple(
            self._variable(each) if each.type == "variable_declaration" else Code("local") for each in children(listed)
        )
        parts = self._all(each for each in node.named_children if each != listed)
        if parts and parts[-1].kind not in ("local", "return"):
            parts = (*parts[:-1], Code("return", target=parts[-1]))
        return Code("lambda", target=Code("block", parts=parts), parts=parameters or (Code("local", "it"),))

    def _function(self, node: Node) -> Code:
        """Reads a local or anonymous function, which runs on behalf of the function around it."""
        parameters = children(child(node, "function_value_parameters"), "parameter")
        return Code("lambda", target=self.body(node), parts=tuple(map(self._variable, parameters)))

    def _object(self, node: Node) -> Code:
        first = child(child(node, "delegation_specifiers"))
        invocation = child(first, "constructor_invocation") or first
        members = Code("block", parts=self._all(children(child(node, "class_body"))))
        created = self._file.read_type(child(invocation, *TYPES))
        return Code("new", "", members, self._arguments(invocation or node), created, span_of(node))

    def _reference(self, node: Node) -> Code:
        name = self._file.name(node.children[-1])
        owner = child(node, *TYPES)
        receiver = Code("name", self._file.read_type(owner).name) if owner else None
        if name == "class" and receiver:
            return Code("class", type=TypeName(receiver.text))
        if name[:1].isupper() and not receiver:
            return Code("reference", "<init>", Code("name", name), span=span_of(node))
        return Code("reference", name, receiver, span=span_of(node.children[-1]))

    def _if(self, node: Node) -> Code:
        """An else-if chain stays flat."""
        conditions, arms = [], []
        current: Node | None = node
        while current is not None and current.type == "if_expression":
            condition, arm, otherwise = (
                current.child_by_field_name("condition"),
                after(current, ")"),
                after(current, "else"),
            )
            conditions.append(self.read(condition))
            tested = self._file.text(child(condition))
            arms.append(self._smart_cast(tested, condition, arm if arm != otherwise else None))
            current = otherwise
        condition_code = conditions[0] if len(conditions) == 1 else Code("block", parts=tuple(conditions))
        return Code("choice", target=condition_code, parts=(*arms, self.read(current)))

    def _when(self, node: Node) -> Code:
        subject = child(node, "when_subject")
        value = after(subject, "=")
        start = self._locals(subject, value) if subject and value else [self.read(child(subject))]
        arms = []
        for entry in children(node, "when_entry"):
            conditions = entry.children_by_field_name("condition")
            start += self._all(conditions)
            only = conditions[0] if len(conditions) == 1 else None
            arms.append(
                self._smart_cast(start[0].text if start[0].kind in ("name", "local") else "", only, after(entry, "->"))
            )
        choice = Code("choice", target=Code("block", parts=tuple(start[bool(value) :])), parts=tuple(arms))
        return Code("block", parts=(start[0], choice)) if value else choice

    def _smart_cast(self, name: str, condition: Node | None, arm: Node | None) -> Code:
        """In the arm after `name is Type`, the name has that type."""
        tested = after(condition, "is")
        if tested is None or not name.isidentifier():
            return self.read(arm)
        return Code("block", parts=(Code("local", name, type=self._file.read_type(tested)), self.read(arm)))

    def _for(self, node: Node) -> Code:
        first, *others = self._locals(node, after(node, "in"))
        return Code(
            "block", parts=(first if others else replace(first, kind="each"), *others, self.read(after(node, ")")))
        )

    def _try(self, node: Node) -> Code:
        clauses = self._all(children(node, "catch_block", "finally_block"))
        return Code("try", target=self.read(child(node, "block")), parts=clauses)

    def _catch(self, node: Node) -> Code:
        variable = self._variable(node)
        return Code("catch", variable.text, self.read(child(node, "block")), (Code("class", type=variable.type),))

    def _string(self, node: Node) -> Code:
        """A template is read as a sum of its pieces."""
        source = self._file.source
        is_raw = node.type == "multiline_string_literal"
        start, end = node.start_byte + (3 if is_raw else 1), node.end_byte - (3 if is_raw else 1)
        if source[node.start_byte - 1 : node.start_byte] == b"$":  # in $$"${a}", one dollar sign is plain text
            text = source[start:end].decode("utf-8", "replace")
            return Code("unread", text) if "$$" in text else Code("string", text if is_raw else unescape(text))
        pieces: list[Code] = []
        for each in children(node, "interpolation"):
            pieces += [*_text_pieces(source[start : each.start_byte], is_raw), self.read(child(each))]
            start = each.end_byte
        pieces += _text_pieces(source[start:end], is_raw)
        pieces[1:] = [each for each in pieces[1:] if each.text or each.kind != "string"]
        return pieces[0] if len(pieces) == 1 else Code("operation", "+", parts=tuple(pieces))

    def _character(self, node: Node) -> Code:
        return Code("string", unescape(self._file.text(node)[1:-1]))

    def _name(self, node: Node) -> Code:
        name = "super" if node.type == "super_expression" else self._file.name(node)
        if name == "[]":
            return Code("array")
        is_literal = node.type.endswith("_literal") or name in ("true", "false", "null")
        return Code("literal", name) if is_literal else Code("name", name, span=span_of(node))

    def _array(self, node: Node) -> Code:
        return Code("array", parts=self._all(node.named_children))

    def _index(self, node: Node) -> Code:
        return Code("index", target=self.read(child(node)), parts=self._all(node.named_children[1:]))

    def _cast(self, node: Node) -> Code:
        return Code("cast", target=self.read(child(node)), type=self._file.read_type(node.children[-1]))

    def _throw(self, node: Node) -> Code:
        return Code("throw", target=self.read(child(node)), span=span_of(node))

    def _return(self, node: Node) -> Code:
        label = node.child_by_field_name("label")
        return Code("return", target=self.read(next((each for each in node.named_children if each != label), None)))


def _called(callee: Code, arguments: tuple[Code, ...], node: Node, type_arguments: tuple[TypeName, ...] = ()) -> Code:
    """Only the capital letter tells a constructor from a function."""
    if callee.kind not in ("name", "field"):
        return Code("call", "invoke", callee, arguments, span=span_of(node))
    if callee.dotted and callee.text[:1].isupper() and callee.text not in _CAPITALIZED_FUNCTIONS:
        return Code("new", parts=arguments, type=TypeName(callee.dotted, type_arguments), span=callee.span)
    if callee.kind == "name" and _ARRAY_MAKERS.fullmatch(callee.text):
        return Code("array", parts=arguments)
    return Code("call", callee.text, callee.target, arguments, span=callee.span)


def _operator_of(node: Node) -> str:
    return node.children[1].type if node.type == "binary_expression" and node.child_count > 2 else ""


def _text_pieces(written: bytes, is_raw: bool) -> list[Code]:
    """Splits text at each `$name`, which the grammar overlooks. The first piece is always a string."""
    text = written.decode("utf-8", "replace")
    pieces = []
    start = 0
    for found in (_NAME_IN_RAW_STRING if is_raw else _NAME_IN_STRING).finditer(text):
        if found[1]:
            pieces += [Code("string", text[start : found.start()]), Code("name", found[1])]
            start = found.end()
    pieces.append(Code("string", text[start:]))
    return pieces if is_raw else [replace(each, text=unescape(each.text)) for each in pieces]


_READERS: dict[str, Callable[[_Reader, Node], Code]] = {  # by the type of a tree-sitter node
    **dict.fromkeys(_LINKS, _Reader._chain),
    **dict.fromkeys(("string_literal", "multiline_string_literal"), _Reader._string),
    **dict.fromkeys(("identifier", "this_expression", "super_expression"), _Reader._name),
    **dict.fromkeys(("number_literal", "float_literal"), _Reader._name),
    **dict.fromkeys(("function_declaration", "anonymous_function"), _Reader._function),
    "character_literal": _Reader._character,
    "collection_literal": _Reader._array,
    "binary_expression": _Reader._operation,
    "infix_expression": _Reader._infix,
    "unary_expression": _Reader._unary,
    "assignment": _Reader._assignment,
    "lambda_literal": _Reader._lambda,
    "object_literal": _Reader._object,
    "callable_reference": _Reader._reference,
    "if_expression": _Reader._if,
    "when_expression": _Reader._when,
    "for_statement": _Reader._for,
    "try_expression": _Reader._try,
    "catch_block": _Reader._catch,
    "index_expression": _Reader._index,
    "as_expression": _Reader._cast,
    "throw_expression": _Reader._throw,
    "return_expression": _Reader._return,
}
