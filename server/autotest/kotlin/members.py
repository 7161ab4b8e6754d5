"""Reads Kotlin's functions, constructors and properties as methods and fields.

An extension's receiver becomes its first parameter. A property is a field, and has methods only where it has code.
"""

from dataclasses import replace

from tree_sitter import Node

from autotest.java.syntax import span_of
from autotest.kotlin.code import INIT_BLOCK, read_expression
from autotest.kotlin.syntax import TYPES, KotlinFile, after, child, children
from autotest.model.java_types import capitalized
from autotest.model.source_facts import (
    FACADE,
    INFERRED,
    NULLABLE,
    OBJECT,
    RECEIVER,
    REQUIRED,
    Annotation,
    Declaration,
    Method,
    TypeName,
    Variable,
)

_VOID = TypeName("void")
_ON_THE_PROPERTY = ("field", "get", "set", "all")  # without one of these targets, it is on the constructor's parameter


def modifiers_of(file: KotlinFile, node: Node) -> frozenset[str]:
    return frozenset(file.text(each) for each in children(child(node, "modifiers")))


def type_parameters_of(file: KotlinFile, node: Node) -> dict[str, TypeName]:
    listed = children(child(node, "type_parameters")) + children(child(node, "type_constraints"))
    return {file.name(child(each, "identifier")): file.read_type(child(each, *TYPES), is_boxed=True) for each in listed}


class MemberReader:
    """Adds the members to one declaration."""

    def __init__(self, file: KotlinFile, owner: Declaration) -> None:
        self._file = file
        self._owner = owner
        self._static = frozenset({"static"} if FACADE in owner.modifiers else ())
        self._constructor_parameters: dict[str, Variable] = {}

    def read_class(self, node: Node, members: list[Node]) -> None:
        primary = child(node, "primary_constructor")
        listed = child(primary, "class_parameters")
        for each in children(listed, "class_parameter"):
            self._constructor_parameter(each)
        has_secondary = any(each.type == "secondary_constructor" for each in members)
        if self._owner.kind in ("class", "enum") and (primary or not has_secondary):
            name = node.child_by_field_name("name") or node
            parameters = tuple(self._constructor_parameters.values())
            annotations = tuple(each for _, each in self._file.annotations(primary, listed)) if primary else ()
            constructor = self._method("<init>", primary or name, name, _VOID, parameters, has_body=True)
            # Its code is spread over the class: default values, the call of the superclass, and initializers.
            self._owner.methods.append(replace(constructor, annotations=annotations, body_bytes=node.byte_range))
        self.read(members)

    def read(self, members: list[Node]) -> None:
        methods = self._owner.methods
        for node in members:
            if node.type == "function_declaration":
                methods.append(self._function(node))
            elif node.type == "secondary_constructor":
                keyword = child(node, "constructor") or node
                methods.append(self._method("<init>", node, keyword, _VOID, self._parameters(node), has_body=True))
            elif node.type == "anonymous_initializer":
                methods.append(self._method(INIT_BLOCK, node, node.children[0], _VOID, (), has_body=True))
            elif node.type == "property_declaration":
                self._property(node)
            elif node.type == "enum_entry":
                annotations = tuple(each for _, each in self._file.annotations(node))
                name = self._file.name(child(node, "identifier"))
                self._owner.enum_constants.append(Variable(name, TypeName(self._owner.simple_name), annotations))

    def _method(
        self,
        name: str,
        node: Node,
        name_node: Node,
        returns: TypeName,
        parameters: tuple[Variable, ...],
        *,
        has_body: bool,
    ) -> Method:
        return Method(
            name=name,
            returns=returns,
            parameters=parameters,
            annotations=tuple(each for _, each in self._file.annotations(node, name_node)),
            modifiers=modifiers_of(self._file, node) | self._static,
            type_parameters=type_parameters_of(self._file, node),
            throws=(),
            has_body=has_body,
            default=None,
            span=self._file.span_with_annotations(node),
            name_span=span_of(name_node),
            body_bytes=node.byte_range,
        )

    def _function(self, node: Node) -> Method:
        name = node.child_by_field_name("name") or node.children[0]
        body = child(node, "function_body")
        if written := after(node, ":"):
            returns = self._file.read_type(written)
        else:
            returns = self._guessed_type(value) if (value := after(body, "=")) else _VOID
        parameters = (*self._receiver(node, name), *self._parameters(node))
        return self._method(self._file.name(name), node, name, returns, parameters, has_body=body is not None)

    def _receiver(self, node: Node, name: Node) -> tuple[Variable, ...]:
        written = child(node, *TYPES)
        if written is None or written.start_byte > name.start_byte:
            return ()
        return (Variable(RECEIVER, self._file.read_type(written)),)

    def _parameters(self, node: Node) -> tuple[Variable, ...]:
        parameters = []
        for each in children(child(node, "function_value_parameters"), "parameter"):
            before, following = each.prev_sibling, each.next_sibling
            first = before if before and before.type == "parameter_modifiers" else each
            default = following.next_named_sibling if following and following.type == "=" else None
            is_varargs = first != each and "vararg" in self._file.text(first)
            annotations = [annotation for _, annotation in self._file.annotations(first, each)]
            parameters.append(self._parameter(each, annotations, default, is_varargs))
        return tuple(parameters)

    def _parameter(self, node: Node, annotations: list[Annotation], default: Node | None, is_varargs: bool) -> Variable:
        written = after(node, ":")
        declared = self._file.read_type(written)
        modifiers = {NULLABLE} if written and written.type == "nullable_type" else set()
        if is_varargs:
            declared = replace(declared, dimensions=declared.dimensions + 1)
            modifiers.add("varargs")
        name = self._file.name(child(node, "identifier"))
        return Variable(name, declared, tuple(annotations), frozenset(modifiers), self._file.bytes_of(default) or None)

    def _constructor_parameter(self, node: Node) -> None:
        name = child(node, "identifier") or node
        targeted = self._file.annotations(node, name)
        own = [annotation for target, annotation in targeted if target in ("", "param", "all")]
        parameter = self._parameter(node, own, after(node, "="), "vararg" in modifiers_of(self._file, node))
        self._constructor_parameters[parameter.name] = parameter
        if self._owner.kind == "annotation":
            attribute = self._method(parameter.name, node, name, parameter.type, (), has_body=False)
            self._owner.methods.append(replace(attribute, default=parameter.initializer))
        elif child(node, "val", "var"):
            annotations = [each for target, each in targeted if target in _ON_THE_PROPERTY or each.name == "Value"]
            modifiers = set(parameter.modifiers | modifiers_of(self._file, node))
            if child(node, "val"):
                modifiers.add("final")
            if NULLABLE not in modifiers and not parameter.initializer:
                modifiers.add(REQUIRED)
            field = Variable(parameter.name, parameter.type, tuple(annotations), frozenset(modifiers))
            self._owner.fields[field.name] = field

    def _property(self, node: Node) -> None:
        variable = child(node, "variable_declaration")
        if variable is None:
            return
        name = self._file.name(child(variable, "identifier"))
        value, written = after(node, "="), after(variable, ":")
        given = self._constructor_parameters.get(self._file.text(value))
        declared = self._file.read_type(written) if written else self._guessed_type(value)
        if given and not written:
            declared = given.type
        receiver = self._receiver(node, variable)
        has_getter = self._accessors(node, variable, name, declared, receiver)
        if receiver:
            return
        modifiers = set(modifiers_of(self._file, node) | self._static)
        if has_getter and not value:
            modifiers.add("transient")  # it stores nothing
        elif child(node, "val"):
            modifiers.add("final")
        self._owner.fields[name] = Variable(
            name=name,
            type=OBJECT if declared is INFERRED else declared,
            annotations=tuple(each for _, each in self._file.annotations(node, variable)),
            modifiers=frozenset(modifiers),
            initializer=None if given else self._file.bytes_of(value) or None,
        )

    def _accessors(
        self, node: Node, variable: Node, name: str, declared: TypeName, receiver: tuple[Variable, ...]
    ) -> bool:
        """Adds those that have code, or that a subclass may give code. Says whether a getter is among them."""
        getter, setter = child(node, "getter"), child(node, "setter")
        code = getter if child(getter, "function_body") else child(node, "property_delegate")
        is_abstract = self._owner.kind == "interface" or "abstract" in modifiers_of(self._file, node)
        if code or is_abstract:
            method = self._method(getter_name(name), node, variable, declared, receiver, has_body=code is not None)
            self._owner.methods.append(replace(method, annotations=(), body_bytes=(code or node).byte_range))
        if setter and child(setter, "function_body"):
            parameters = (*receiver, Variable(self._file.name(child(setter, "identifier")), declared))
            self._owner.methods.append(
                self._method(setter_name(name), setter, setter.children[0], _VOID, parameters, has_body=True)
            )
        return code is not None

    def _guessed_type(self, value: Node | None) -> TypeName:
        """The type of an expression, where its form alone tells."""
        code = read_expression(self._file.bytes_of(value)) if value else None
        if code is None:
            return INFERRED
        root, links = code.chain()
        if links and links[0].text in ("router", "coRouter", "route") and (not root or root.text == "RouterFunctions"):
            return TypeName("RouterFunction")
        if code.kind == "string" or (code.text == "+" and code.parts and code.parts[0].kind == "string"):
            return TypeName("String")
        if (
            root
            and root.kind in ("new", "cast")
            and root.type
            and all(each.text in ("apply", "also") for each in links)
        ):
            return root.type
        return INFERRED


def getter_name(name: str) -> str:
    return name if _is_flag(name) else f"get{capitalized(name)}"


def setter_name(name: str) -> str:
    return f"set{name[2:] if _is_flag(name) else capitalized(name)}"


def _is_flag(name: str) -> bool:
    return name.startswith("is") and name[2:3].isupper()
