"""What one method does: the methods it calls, the I/O it asks for, and what it throws."""

from typing import NamedTuple

from autotest.graph.calls.injection import Injection, implementations, injection_into
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, lasting
from autotest.graph.types.constants import find_variable
from autotest.graph.types.libraries import (
    boundary_kind,
    element_of,
    exception_lineage,
    inherited_mapper,
    is_repository_class,
    returned_by,
)
from autotest.graph.types.members import FUNCTION, applicable, implementation_of, implied_result, overloads, result_of
from autotest.graph.types.names import resolve_class, static_import_owners
from autotest.graph.types.resolved import (
    UNKNOWN,
    Member,
    Type,
    bindings_of,
    fields_of,
    parameter_types,
    resolve_type,
    supertypes,
    type_of,
)
from autotest.model.code_tree import Code
from autotest.model.source_facts import NOWHERE, Span, TypeName

MAX_IMPLEMENTATIONS = 25  # a call that could reach more is shown, and not followed
_OBJECT_METHODS = {"toString", "equals", "hashCode", "getClass"}
_FUNCTIONS = ("lambda", "reference")


class MethodPlace(NamedTuple):
    file: str
    class_name: str
    position: int  # among its class's methods


class MethodRef(NamedTuple):
    """A method, and the class of the object that it runs on: an inherited method does what its subclass makes it."""

    file: str
    class_name: str
    position: int
    receiver_file: str
    receiver: str

    @property
    def place(self) -> MethodPlace:
        return MethodPlace(self.file, self.class_name, self.position)


class Call(NamedTuple):
    span: Span
    target: MethodRef | None  # None at a boundary
    caught: tuple[str, ...]  # simple names of the exceptions that the caller catches here
    label: str = ""
    boundary: str | None = None


class Throw(NamedTuple):
    name: str
    lineage: tuple[str, ...]
    line: int


class Behaviour(NamedTuple):
    calls: tuple[Call, ...]
    throws: tuple[Throw, ...]  # those that leave the method
    uses: tuple[str, ...]  # the files of the types and constants that it touches


class _Value(NamedTuple):
    type: Type = UNKNOWN
    injection: Injection | None = None
    is_exact: bool = False  # no subclass can stand here


def reference_to(member: Member, receiver: JavaClass) -> MethodRef:
    owner, method, _ = member
    position = next(at for at, each in enumerate(owner.declaration.methods) if each is method)
    on = owner if "static" in method.modifiers else receiver
    return MethodRef(owner.file.path, owner.name, position, on.file.path, on.name)


def member_at(index: Index, reference: MethodRef) -> Member:
    owner = index.classes_in(reference.file)[reference.class_name]
    receiver = index.classes_in(reference.receiver_file)[reference.receiver]
    holder = next((each for each in supertypes(index, type_of(receiver)) if each.source is owner), UNKNOWN)
    return Member(owner, owner.declaration.methods[reference.position], bindings_of(holder))


@lasting
def behaviour_of(index: Index, reference: MethodRef) -> Behaviour:
    member = member_at(index, reference)
    walk = _Walk(index, member, index.classes_in(reference.receiver_file)[reference.receiver])
    walk.value(index.body_of(member.owner.file, member.method))
    return Behaviour(tuple(dict.fromkeys(walk.calls)), tuple(dict.fromkeys(walk.throws)), tuple(sorted(walk.uses)))


class _Walk:
    """Gives each expression of a body its type, and notes the calls and throws on the way."""

    def __init__(self, index: Index, member: Member, receiver: JavaClass) -> None:
        self.calls: list[Call] = []
        self.throws: list[Throw] = []
        self.uses: set[str] = set()
        self._index, self._member, self._owner = index, member, member.owner
        self._this = type_of(receiver)
        self._caught: tuple[str, ...] = ()
        self._returned = UNKNOWN
        self._variables = {each.name: _Value(self._type(each.type)) for each in member.method.parameters}
        self._type(member.method.returns)

    def value(self, code: Code | None) -> _Value:
        if code is None:
            return _Value()
        match code.kind:
            case "string":
                return _Value(Type("String"))
            case "literal":
                return _Value(UNKNOWN if code.text == "null" else Type("boolean" if code.text.isalpha() else "int"))
            case "name":
                return self._name(code.text)
            case "call" | "field":
                return self._chain(code)
            case "lambda" | "reference":
                self._apply(code, [])
            case "new":
                return self._new(code)
            case "class":
                return _Value(Type("Class", None, (self._type(code.type),)))
            case "cast":
                self.value(code.target)
                return _Value(self._type(code.type))
            case "local" | "each":
                self._declare(code)
            case "try":
                self._try(code)
            case "throw":
                self._throw(self.value(code.target).type, code.line)
            case "return":
                self._returned = self.value(code.target).type
            case _:
                return self._compound(code)
        return _Value()

    def _compound(self, code: Code) -> _Value:
        outer = self._variables
        if code.kind in ("block", "catch"):
            self._variables = outer.copy()
        if code.kind == "catch":
            self._variables[code.text] = _Value(self._type(code.parts[0].type) if code.parts else UNKNOWN)
        target = self.value(code.target).type
        parts = [self.value(part).type for part in code.parts]
        self._variables = outer
        if code.kind == "index":
            return _Value(element_of(target))
        if code.kind == "choice":
            return _Value(next((part for part in parts if part != UNKNOWN), UNKNOWN))
        return _Value(Type("String") if code.text == "+" and Type("String") in parts else UNKNOWN)

    def _type(self, written: TypeName | None) -> Type:
        owner, method, bindings = self._member
        return self._used(resolve_type(self._index, owner, written, bindings, method)) if written else UNKNOWN

    def _used(self, used: Type) -> Type:
        if used.source:
            self.uses.add(used.source.file.path)
        for argument in used.arguments:
            self._used(argument)
        return used

    def _declare(self, code: Code) -> None:
        initial = self.value(code.target)
        if code.type and code.type.name != "var":
            declared = _Value(self._type(code.type), initial.injection if code.kind == "local" else None)
        else:
            declared = _Value(element_of(initial.type)) if code.kind == "each" else initial._replace(is_exact=False)
        self._variables[code.text] = declared

    def _try(self, code: Code) -> None:
        outer = self._caught
        # A clause that throws its exception again catches nothing.
        clauses = [each for each in code.parts if each.kind == "catch" and not _rethrows(each)]
        self._caught += tuple(self._type(part.type).simple_name for clause in clauses for part in clause.parts)
        self.value(code.target)
        self._caught = outer
        for clause in code.parts:
            self.value(clause)

    def _throw(self, exception: Type, line: int) -> None:
        lineage = exception_lineage(self._index, exception)
        if exception != UNKNOWN and set(lineage).isdisjoint(self._caught):
            self.throws.append(Throw(exception.name, lineage, line))

    def _name(self, name: str) -> _Value:
        if name in self._variables:
            return self._variables[name]
        if name == "this":
            return _Value(self._this, is_exact=True)
        if name == "super":
            above = supertypes(self._index, Type(self._owner.name, self._owner))[1:]
            parent = next((each for each in above if not each.source or each.source.declaration.kind == "class"), None)
            parent = next(
                (each for each in supertypes(self._index, self._this) if parent and each.name == parent.name), None
            )
            return _Value(parent or UNKNOWN, is_exact=True)
        if found := find_variable(self._index, self._owner, name):
            holder, field = found
            self.uses.add(holder.file.path)
            inherited = self._field(self._this, name, holder)
            return inherited or _Value(self._used(resolve_type(self._index, holder, field.type, {})))
        if name in ("baseMapper", "mapper"):
            return _Value(inherited_mapper(self._index, self._this), Injection(name))
        return _Value(self._type(TypeName(name)), is_exact=True) if name[:1].isupper() else _Value()

    def _field(self, owner: Type, name: str, declared_in: JavaClass | None = None) -> _Value | None:
        for holder, field, bindings in fields_of(self._index, owner):
            if field.name == name and declared_in in (None, holder) and owner.source:
                self.uses.add(holder.file.path)
                declared = self._used(resolve_type(self._index, holder, field.type, bindings))
                return _Value(declared, injection_into(self._index, owner.source, holder, name))
        return None

    def _chain(self, code: Code) -> _Value:
        root, links = code.chain()
        current = None if root is None else self.value(root)
        written = root.text if root and root.kind == "name" else None
        is_super = written == "super"
        for link in links:
            if link.kind == "call":
                current, written = self._call(current, link, is_super), None
            elif current:
                written = written and f"{written}.{link.text}"
                current = self._select(current.type, link.text, written)
            is_super = link.kind == "field" and link.text == "super"
        return current or _Value()

    def _select(self, owner: Type, name: str, written: str | None) -> _Value:
        if found := self._field(owner, name):
            return found
        if name in ("this", "super") or (
            owner.source and any(each.name == name for each in owner.source.declaration.enum_constants)
        ):
            return _Value(owner, is_exact=True)
        if name in ("baseMapper", "mapper"):
            return _Value(inherited_mapper(self._index, owner), Injection(name))
        if written and name[:1].isupper() and (source := resolve_class(self._index, self._owner, written)):
            return _Value(self._used(type_of(source)), is_exact=True)
        return _Value()

    def _new(self, code: Code) -> _Value:
        created = self._type(code.type)
        self._call(_Value(created, is_exact=True), Code("call", "<init>", None, code.parts, span=code.span))
        self.value(code.target)
        return _Value(created, is_exact=True)

    def _call(self, receiver: _Value | None, code: Code, is_super: bool = False) -> _Value:
        arguments = [FUNCTION if part.kind in _FUNCTIONS else self.value(part).type for part in code.parts]
        receiver = receiver or self._implicit_receiver(code.text)
        if code.text == "<init>" and receiver.type is self._this:
            receiver = _Value(type_of(self._owner), is_exact=True)
        members = applicable(self._index, receiver.type, code.text, arguments)
        if len(members) > 1:  # of overloads that we cannot tell apart, the caller itself is the least likely
            members = [member for member in members if member.method is not self._member.method]
        for position, part in enumerate(code.parts):
            if part.kind in _FUNCTIONS:
                arguments[position] = self._apply(part, self._function_inputs(receiver.type, members, position))
        if code.text == "orElseThrow":
            self._throw(arguments[0] if arguments else Type("java.util.NoSuchElementException"), code.line)
        elif code.text == "error" and receiver.type.simple_name in ("Mono", "Flux") and arguments:
            self._throw(arguments[0], code.line)
        return _Value(self._used(self._invoke(receiver, code, members, arguments, is_super)))

    def _implicit_receiver(self, name: str) -> _Value:
        around = [type_of(each) for each in list(self._owner.enclosing())[1:]]
        imported = [type_of(each) for each in static_import_owners(self._index, self._owner, name)]
        holder = next((each for each in (self._this, *around, *imported) if overloads(self._index, each, name)), None)
        if holder is None and any(member == name for _, member in self._owner.file.facts.static_imports):
            return _Value()
        return _Value(self._used(holder or self._this), is_exact=True)

    def _function_inputs(self, receiver: Type, members: list[Member], position: int) -> list[Type]:
        if not members:
            return list(receiver.arguments)
        wanted = parameter_types(self._index, members[0])
        return list(wanted[position].arguments) if position < len(wanted) else []

    def _apply(self, function: Code, inputs: list[Type]) -> Type:
        """Walks a lambda or method reference as if it were called here, and gives what it returns."""
        if function.kind == "reference":
            receiver = self.value(function.target)
            is_class = receiver.is_exact and receiver.type is not self._this and function.text != "<init>"
            members = applicable(self._index, receiver.type, function.text, None)
            if len(members) > 1 and inputs:
                members = applicable(self._index, receiver.type, function.text, inputs) or members
            result = self._invoke(receiver._replace(is_exact=receiver.is_exact and not is_class), function, members, [])
            return receiver.type if function.text == "<init>" else result
        outer = self._variables, self._returned
        self._variables, self._returned = self._variables.copy(), UNKNOWN
        for position, parameter in enumerate(function.parts):
            implied = inputs[min(position, len(inputs) - 1)] if inputs else UNKNOWN
            is_typed = parameter.type and parameter.type.name != "var"
            self._variables[parameter.text] = _Value(self._type(parameter.type) if is_typed else implied)
        result = self.value(function.target).type
        result = self._returned if result == UNKNOWN else result
        self._variables, self._returned = outer
        return result

    def _invoke(
        self, receiver: _Value, code: Code, members: list[Member], arguments: list[Type], is_super: bool = False
    ) -> Type:
        for member in members:
            self._dispatch(receiver, member, code, is_super)
        if members:
            return result_of(self._index, members[0], arguments)
        if (implied := implied_result(self._index, receiver.type, code.text, len(arguments))) is not None:
            return implied
        if code.text not in _OBJECT_METHODS and code.text != "<init>":
            is_collaborator = receiver.injection and not receiver.type.arguments and not receiver.type.source
            if kind := boundary_kind(self._index, receiver.type) or ("library" if is_collaborator else None):
                self._boundary(receiver.type, code, kind)
        return returned_by(self._index, receiver.type, code.text, arguments)

    def _dispatch(self, receiver: _Value, member: Member, code: Code, is_super: bool) -> None:
        index, declared = self._index, receiver.type.source
        if declared is None or self._this.source is None:
            return None
        if receiver.is_exact or "static" in member.method.modifiers:
            classes = [self._this.source if is_super else declared]
            running = [(member, classes[0])]
        else:
            classes = implementations(index, receiver.type, receiver.injection, self._this.source.file.module.name)
            if any(is_repository_class(index, each) for each in classes):
                return self._unfollowed(receiver.type, member, code, "database")
            if len(classes) > MAX_IMPLEMENTATIONS:
                if not member.method.has_body:
                    return self._boundary(receiver.type, code, "many implementations")
                classes = [declared]
            running = [(implementation_of(index, member, type_of(each)), each) for each in classes or [declared]]
        targets = [reference_to(*each) for each in running if each[0].method.has_body]
        self.calls += [Call(code.span or NOWHERE, target, self._caught) for target in targets]
        missing = "no implementation" if receiver.injection and not classes else None
        if not targets and (kind := boundary_kind(index, receiver.type) or missing):
            self._unfollowed(receiver.type, member, code, kind)
        return None

    def _unfollowed(self, receiver: Type, member: Member, code: Code, kind: str) -> None:
        """What a method at the boundary declares is all that we know it to throw."""
        self._boundary(receiver, code, kind)
        for thrown in member.method.throws:
            self._throw(resolve_type(self._index, member.owner, thrown, member.bindings, member.method), code.line)

    def _boundary(self, receiver: Type, code: Code, kind: str) -> None:
        self.calls.append(Call(code.span or NOWHERE, None, self._caught, f"{receiver.simple_name}.{code.text}", kind))


def _rethrows(clause: Code) -> bool:
    return any(each.kind == "throw" and each.target and each.target.dotted == clause.text for each in clause.walk())
