"""Adds Kotlin's ways of calling to the walk of a body: properties, extensions, top-level and scope functions."""

from dataclasses import replace

from autotest.graph.calls.body_walker import BodyWalker
from autotest.graph.calls.scope import UNKNOWN_VALUE, StaticValue
from autotest.graph.types import kotlin_library
from autotest.graph.types.libraries import element_of
from autotest.graph.types.members import overloads
from autotest.graph.types.names import static_import_owners
from autotest.graph.types.resolved import UNKNOWN, Member, Type, fields_of, parameter_types, supertypes, type_of
from autotest.graph.types.top_level import declared_name, top_level_owners
from autotest.kotlin.members import getter_name, setter_name
from autotest.model.code_tree import Code
from autotest.model.source_facts import RECEIVER

_HANDED_ON = Code("name", "<receiver>")  # a variable through which an extension gets its receiver


class KotlinWalker(BodyWalker):
    """Walks a Kotlin body."""

    _lambda_receivers: tuple[StaticValue, ...] = ()  # of the `apply` and `with` blocks around the code, innermost first

    def visit(self, code: Code | None) -> StaticValue:
        if code and code.kind == "name":
            return self._visit_name(code)
        if code and code.kind == "assignment" and code.target and code.target.kind in ("name", "field"):
            self._visit_assignment(code.target, code.parts)
            return UNKNOWN_VALUE
        return super().visit(code)

    def _visit_name(self, code: Code) -> StaticValue:
        name = code.text
        if name.startswith("this@"):
            is_own_class = name == f"this@{self._member.owner.simple_name}"
            return StaticValue(self._scope.this, is_exact=True) if is_own_class else self._scope.look_up(RECEIVER)
        if self._scope.has_variable(name):
            return self._scope.look_up(name)
        for receiver in self._inner_receivers():
            if any(field.variable.name == name for field in fields_of(self._index, receiver.type)):
                return self._visit_field(receiver, code, None)
        stored = self._scope.look_up(name)
        computed = self._visit_accessor(None, code, getter_name(name), ())
        return computed if computed and stored.type == UNKNOWN else stored

    def _visit_field(self, owner: StaticValue, link: Code, dotted_name: str | None) -> StaticValue:
        stored = super()._visit_field(owner, link, dotted_name)
        computed = self._visit_accessor(owner, link, getter_name(link.text), ())
        if stored.type != UNKNOWN:
            return stored
        if link.text == "entries" and owner.type.source and owner.type.source.is_enum:
            return StaticValue(owner.type._replace(dimensions=1))
        return computed or StaticValue(self._library_result(owner.type, getter_name(link.text), []))

    def _visit_assignment(self, assigned: Code, values: tuple[Code, ...]) -> None:
        owner = self.visit(assigned.target) if assigned.target else None
        is_variable = owner is None and self._scope.has_variable(assigned.text)
        if is_variable or self._visit_accessor(owner, assigned, setter_name(assigned.text), values) is None:
            for value in values:
                self.visit(value)

    def _visit_accessor(
        self, owner: StaticValue | None, named: Code, accessor: str, arguments: tuple[Code, ...]
    ) -> StaticValue | None:
        """Calls a property's getter or setter, if the project has one with code."""
        return self._visit_own_call(owner, Code("call", accessor, parts=arguments, span=named.span), named.text)

    def _visit_call(self, receiver: StaticValue | None, call: Code, is_super: bool = False) -> StaticValue:
        if is_super or call.text == "<init>":
            return super()._visit_call(receiver, call, is_super)
        if own := self._visit_own_call(receiver, call, call.text):
            return own
        if receiver is None:
            return self._visit_plain_call(call)
        is_scope_function = call.text in (*kotlin_library.WITH_IT, *kotlin_library.WITH_THIS)
        if is_scope_function and len(call.parts) == 1 and call.parts[0].is_function:
            return self._visit_scope_function(receiver, call.text, call.parts[0])
        return super()._visit_call(receiver, call)

    def _visit_plain_call(self, call: Code) -> StaticValue:
        """Visits a call without a receiver that is no function of the project."""
        if call.text == "with" and len(call.parts) == 2 and call.parts[1].is_function:
            return self._visit_scope_function(self.visit(call.parts[0]), "run", call.parts[1])
        value = self._scope.look_up(call.text)
        if overloads(self._index, value.type, "invoke"):
            return super()._visit_call(value, replace(call, text="invoke"))
        if exception := kotlin_library.THROWN.get(call.text):
            self._record_throw(exception, call.line)
        if call.text == "copy":
            return super()._visit_call(self._scope.look_up(RECEIVER), call)
        return super()._visit_call(UNKNOWN_VALUE, call)

    def _visit_scope_function(self, receiver: StaticValue, name: str, function: Code) -> StaticValue:
        outer = self._lambda_receivers
        with self._scope.block():
            if name in kotlin_library.WITH_THIS and function.kind == "lambda":
                self._lambda_receivers = (receiver, *outer)
                self._scope.declare(RECEIVER, receiver)
                function = replace(function, parts=())  # it has no `it` of its own
            result = self._visit_function(function, [receiver.type])
        self._lambda_receivers = outer
        return receiver if name in kotlin_library.RETURNING_RECEIVER else StaticValue(result)

    def _visit_new(self, code: Code) -> StaticValue:
        if code.type and not self._scope.resolve(code.type).source:  # a function may be named like a class
            call = Code("call", code.type.name, parts=code.parts, span=code.span)
            if made := self._visit_own_call(None, call, call.text):
                return made
        return super()._visit_new(code)

    def _visit_method_reference(self, reference: Code, inputs: list[Type]) -> Type:
        receiver = self.visit(reference.target) if reference.target else None
        if receiver and (reference.text == "<init>" or overloads(self._index, receiver.type, reference.text)):
            return super()._visit_method_reference(reference, inputs)
        for holder in self._holders(reference.text, reference.text):
            members = self._functions(holder, reference.text, is_extension=receiver is not None)
            if members := [each for each in members if not receiver or self._extends(each, receiver.type)]:
                return self._record_call(holder, reference, members, [])
        return self._visit_field(receiver, reference, None).type if receiver else UNKNOWN

    def _library_result(self, receiver: Type, method: str, arguments: list[Type]) -> Type:
        result = kotlin_library.kotlin_result(self._index, receiver, method, arguments)
        return super()._library_result(receiver, method, arguments) if result == UNKNOWN else result

    def _visit_own_call(self, receiver: StaticValue | None, call: Code, written: str) -> StaticValue | None:
        """Visits the call if it means a function of the project. `written` is the name that an import would have."""
        if receiver and self._functions(self._scope.or_companion(receiver, call.text), call.text, is_extension=False):
            return super()._visit_call(receiver, call)
        holders = self._holders(written, call.text)
        if written == call.text:
            call = replace(call, text=declared_name(self._member.owner, written))
        if receiver is None:
            for holder in (*self._inner_receivers(), *holders):
                if self._functions(holder, call.text, is_extension=False):
                    return super()._visit_call(holder, call)
        # A library's block, such as `router { }`, has a receiver that the source does not show.
        for value in [receiver] if receiver else [*self._inner_receivers(), self._scope.look_up("this"), UNKNOWN_VALUE]:
            if result := self._visit_extension(value, call, holders):
                return result
        return None

    def _visit_extension(self, receiver: StaticValue, call: Code, holders: list[StaticValue]) -> StaticValue | None:
        """Where the receiver's type does not decide between extensions, all are followed."""
        found = []
        for holder in holders:
            candidates = self._functions(holder, call.text, is_extension=True)
            if members := [each for each in candidates if self._extends(each, receiver.type)]:
                found.append((holder, members))
        if not found:
            return None
        self._scope.declare(_HANDED_ON.text, receiver)
        result = super()._visit_call(found[0][0], replace(call, parts=(_HANDED_ON, *call.parts)))
        for holder, members in found[1:]:
            self._record_call(holder, call, members, [])
        return result

    def _extends(self, extension: Member, given: Type) -> bool:
        wanted = parameter_types(self._index, extension)[0]
        if wanted.arguments and given.arguments and not wanted.source and not given.source:
            wanted, given = element_of(wanted), element_of(given)  # the kinds of container are not told apart
        if UNKNOWN in (wanted, given):
            return True
        above = supertypes(self._index, given)
        if any(each.simple_name.lower() == wanted.simple_name.lower() for each in above):
            return True
        return not wanted.source and any(not each.source for each in above)  # what a library's type extends is unknown

    def _functions(self, holder: StaticValue, name: str, *, is_extension: bool) -> list[Member]:
        return [each for each in overloads(self._index, holder.type, name) if each.method.is_extension == is_extension]

    def _inner_receivers(self) -> tuple[StaticValue, ...]:
        """What `this` can mean before it means the class."""
        if not self._member.method.is_extension:
            return self._lambda_receivers
        return (*self._lambda_receivers, StaticValue(parameter_types(self._index, self._member)[0]))

    def _holders(self, written: str, member: str) -> list[StaticValue]:
        """The classes whose functions can be called without naming them, nearest first."""
        own = self._member.owner
        _, *classes = own.enclosing()
        around = [each.source for each in supertypes(self._index, self._scope.this) if each.source] + classes
        classes += [each.companion for each in around if each.companion]
        classes += static_import_owners(self._index, own, written)
        classes += top_level_owners(self._index, own, written, "" if member == written else member)
        types = dict.fromkeys([self._scope.this, *map(type_of, classes)])
        return [StaticValue(each, is_exact=True) for each in types]
