"""Walks a method's body to find the methods that it calls, the I/O that it asks for, and what it throws."""

from collections.abc import Callable

from autotest.graph.calls.dispatch import dispatch, library_boundary
from autotest.graph.calls.methods import Behaviour, Call, MethodRef, Throw, reference_to
from autotest.graph.calls.scope import UNKNOWN_VALUE, MethodScope, StaticValue
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.libraries import element_of, exception_lineage, returned_by, thrown_by
from autotest.graph.types.members import FUNCTION, best_overloads, generated_method_result, overloads, result_of
from autotest.graph.types.resolved import UNKNOWN, Member, Type, parameter_types, resolve_in_member, type_of
from autotest.model.code_tree import Code
from autotest.model.source_facts import INFERRED, NOWHERE

_STRING = Type("String")


class BodyWalker:
    """Gives each expression of a body its type, and records the calls and throws on the way."""

    def __init__(self, index: Index, member: Member, receiver: JavaClass, infer: Callable[[MethodRef], Type]) -> None:
        """`infer` gives the result of a method that does not write out its return type."""
        self._infer = infer
        self._index = index
        self._member = member
        self._receiver = receiver
        self._scope = MethodScope(index, member, receiver)
        self._calls: list[Call] = []
        self._throws: list[Throw] = []
        self._caught: tuple[str, ...] = ()  # by the `try` statements around the current code
        self.returned = UNKNOWN  # by the latest `return` statement of the current lambda

    def behaviour(self) -> Behaviour:
        return Behaviour(
            calls=tuple(dict.fromkeys(self._calls)),
            throws=tuple(dict.fromkeys(self._throws)),
            used_files=tuple(sorted(self._scope.used_files)),
        )

    def visit(self, code: Code | None) -> StaticValue:
        if code is None:
            return UNKNOWN_VALUE
        match code.kind:
            case "string":
                return StaticValue(_STRING)
            case "literal":
                return StaticValue(_type_of_literal(code.text))
            case "name":
                return self._scope.look_up(code.text)
            case "call" | "field":
                return self._visit_chain(code)
            case "lambda" | "reference":
                self._visit_function(code, [])
            case "new":
                return self._visit_new(code)
            case "class":
                return StaticValue(Type("Class", arguments=(self._scope.resolve(code.type),)))
            case "cast":
                self.visit(code.target)
                return StaticValue(self._scope.resolve(code.type))
            case "local" | "each":
                self._visit_declaration(code)
            case "try":
                self._visit_try(code)
            case "throw":
                self._record_throw(self.visit(code.target).type, code.line)
            case "return":
                self.returned = self.visit(code.target).type
            case "block" | "catch":
                self._visit_block(code)
            case _:
                return self._visit_operands(code)
        return UNKNOWN_VALUE

    def _visit_block(self, code: Code) -> None:
        with self._scope.block():
            if code.kind == "catch":
                exception = self._scope.resolve(code.parts[0].type) if code.parts else UNKNOWN
                self._scope.declare(code.text, StaticValue(exception))
            self._visit_operands(code)

    def _visit_operands(self, code: Code) -> StaticValue:
        target = self.visit(code.target).type
        parts = [self.visit(part).type for part in code.parts]
        if code.kind == "index":
            return StaticValue(element_of(target))
        if code.kind == "choice":
            return StaticValue(next((part for part in parts if part != UNKNOWN), UNKNOWN))
        if code.text == "+" and _STRING in parts:
            return StaticValue(_STRING)
        return UNKNOWN_VALUE

    def _visit_declaration(self, code: Code) -> None:
        initial = self.visit(code.target)
        is_loop_variable = code.kind == "each"
        if code.declares_type:
            injection = None if is_loop_variable else initial.injection
            value = StaticValue(self._scope.resolve(code.type), injection)
        elif is_loop_variable:
            value = StaticValue(element_of(initial.type))
        else:
            value = initial._replace(is_exact=False)
        self._scope.declare(code.text, value)

    def _visit_try(self, code: Code) -> None:
        caught_outside = self._caught
        for clause in code.parts:
            if clause.kind == "catch" and not _rethrows(clause):
                self._caught += tuple(self._scope.resolve(caught.type).simple_name for caught in clause.parts)
        self.visit(code.target)
        self._caught = caught_outside
        for clause in code.parts:
            self.visit(clause)

    def _visit_chain(self, code: Code) -> StaticValue:
        root, links = code.chain()
        current = None if root is None else self.visit(root)
        dotted_name = root.text if root and root.kind == "name" else None  # while the chain holds only names
        is_super = dotted_name == "super"
        for link in links:
            if link.kind == "call":
                current = self._visit_call(current, link, is_super)
                dotted_name = None
            elif current:
                if dotted_name:
                    dotted_name += f".{link.text}"
                current = self._visit_field(current, link, dotted_name)
            is_super = link.kind == "field" and link.text == "super"
        return current or UNKNOWN_VALUE

    def _visit_field(self, owner: StaticValue, link: Code, dotted_name: str | None) -> StaticValue:
        return self._scope.select(owner.type, link.text, dotted_name)

    def _visit_new(self, code: Code) -> StaticValue:
        created = StaticValue(self._scope.resolve(code.type), is_exact=True)
        self._visit_call(created, Code("call", "<init>", parts=code.parts, span=code.span))
        self.visit(code.target)
        return created

    def _visit_call(self, receiver: StaticValue | None, call: Code, is_super: bool = False) -> StaticValue:
        # A lambda's parameter types depend on the overload, so lambdas are visited after that has been chosen.
        arguments = [FUNCTION if part.is_function else self.visit(part).type for part in call.parts]
        receiver = self._scope.or_companion(receiver or self._scope.implicit_receiver(call.text), call.text)
        if call.text == "<init>" and receiver.type is self._scope.this:
            receiver = StaticValue(type_of(self._member.owner), is_exact=True)  # this(...) stays in its own class
        names = [part.argument_name for part in call.parts]
        members = best_overloads(self._index, receiver.type, call.text, arguments, names)
        if len(members) > 1:  # of overloads that we cannot tell apart, the caller itself is the least likely
            members = [member for member in members if member.method is not self._member.method]
        for position, part in enumerate(call.parts):
            if part.is_function:
                inputs = self._function_inputs(receiver.type, members, position)
                arguments[position] = self._visit_function(part, inputs)
        if exception := thrown_by(receiver.type, call.text, arguments):
            self._record_throw(exception, call.line)
        result = self._record_call(receiver, call, members, arguments, is_super)
        return StaticValue(self._scope.record_use(result))

    def _function_inputs(self, receiver: Type, members: list[Member], position: int) -> list[Type]:
        """The likely parameter types of a lambda. A library's method is taken to hand it the receiver's elements."""
        if not members:
            return list(receiver.arguments)
        parameters = parameter_types(self._index, members[0])
        return list(parameters[position].arguments) if position < len(parameters) else []

    def _visit_function(self, function: Code, inputs: list[Type]) -> Type:
        """Visits a lambda or method reference as if it were called here, and gives the type that it returns."""
        if function.kind == "reference":
            return self._visit_method_reference(function, inputs)
        returned_outside = self.returned
        self.returned = UNKNOWN
        with self._scope.block():
            for position, parameter in enumerate(function.parts):
                if parameter.declares_type:
                    parameter_type = self._scope.resolve(parameter.type)
                elif inputs:
                    parameter_type = inputs[min(position, len(inputs) - 1)]
                else:
                    parameter_type = UNKNOWN
                self._scope.declare(parameter.text, StaticValue(parameter_type))
            result = self.visit(function.target).type
        if result == UNKNOWN:
            result = self.returned
        self.returned = returned_outside
        return result

    def _visit_method_reference(self, reference: Code, inputs: list[Type]) -> Type:
        receiver = self.visit(reference.target)
        is_constructor = reference.text == "<init>"
        if receiver.type is not self._scope.this and not is_constructor:
            receiver = receiver._replace(is_exact=False)  # `Order::ship` also runs on the subclasses of Order
        members = overloads(self._index, receiver.type, reference.text)
        if len(members) > 1 and inputs:
            members = best_overloads(self._index, receiver.type, reference.text, inputs) or members
        result = self._record_call(receiver, reference, members, [])
        return receiver.type if is_constructor else result

    def _record_call(
        self, receiver: StaticValue, call: Code, members: list[Member], arguments: list[Type], is_super: bool = False
    ) -> Type:
        """Records where the call goes, and gives the type of its result."""
        if members:
            for member in members:
                self._record_dispatch(receiver, call, member, is_super)
            if members[0].method.returns is INFERRED and receiver.type.source:
                return self._infer(reference_to(members[0], receiver.type.source))
            return result_of(self._index, members[0], arguments)
        generated = generated_method_result(self._index, receiver.type, call.text, len(arguments))
        if generated is not None:
            return generated
        if boundary := library_boundary(self._index, receiver, call.text):
            self._record_boundary(receiver.type, call, boundary)
        return self._library_result(receiver.type, call.text, arguments)

    def _library_result(self, receiver: Type, method: str, arguments: list[Type]) -> Type:
        return returned_by(self._index, receiver, method, arguments)

    def _record_dispatch(self, receiver: StaticValue, call: Code, member: Member, is_super: bool) -> None:
        found = dispatch(self._index, self._receiver, receiver, member, is_super)
        self._calls += [Call(call.span or NOWHERE, target, self._caught) for target in found.targets]
        if found.boundary:
            self._record_boundary(receiver.type, call, found.boundary)
            if found.throws_as_declared:
                for thrown in member.method.throws:
                    self._record_throw(resolve_in_member(self._index, member, thrown), call.line)

    def _record_boundary(self, receiver: Type, call: Code, boundary: str) -> None:
        label = f"{receiver.simple_name}.{call.text}"
        self._calls.append(Call(call.span or NOWHERE, None, self._caught, label=label, boundary=boundary))

    def _record_throw(self, exception: Type, line: int) -> None:
        throw = Throw(exception.name, exception_lineage(self._index, exception), line)
        if exception != UNKNOWN and not throw.is_caught_by(self._caught):
            self._throws.append(throw)


def _type_of_literal(text: str) -> Type:
    """Every number counts as an int, which is close enough to choose an overload."""
    if text == "null":
        return UNKNOWN
    return Type("boolean" if text.isalpha() else "int")


def _rethrows(clause: Code) -> bool:
    """Whether a catch clause throws its exception again, and so catches nothing."""
    return any(each.kind == "throw" and each.target and each.target.dotted == clause.text for each in clause.walk())
