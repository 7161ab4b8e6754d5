"""What a request must hold: a handler's parameters, their fields as Jackson names them, and their constraints."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.settings import setting
from autotest.graph.types.annotations import SPRING, Applied, as_written, find_annotation, find_annotations, in_ancestry
from autotest.graph.types.libraries import element_of
from autotest.graph.types.names import ancestry, library_name, resolve_class
from autotest.graph.types.resolved import Bindings, Member, Type, fields_of, parameter_types, resolve_type, supertypes
from autotest.model.source_facts import Annotation, Variable

_MAX_DEPTH = 8
_MAX_FIELDS = 2_000
_SOURCES = {
    "PathVariable": "path",
    "MatrixVariable": "path",
    "RequestParam": "query",
    "RequestHeader": "header",
    "CookieValue": "cookie",
    "RequestBody": "body",
    "RequestPart": "part",
    "ModelAttribute": "form",
    "SessionAttribute": "session",
    "RequestAttribute": "attribute",
    "AuthenticationPrincipal": "caller",
    "CurrentSecurityContext": "caller",
}
_SOURCES_BY_TYPE = {
    "caller": r"Principal|Authentication|\w+AuthenticationToken",
    "part": r"MultipartFile|Part|FilePart",
    "body": r"(Http|Request)Entity",
    "query": r"Pageable|Sort",
    "framework": r"\w*(Servlet|Web|ServerHttp|Server)(Request|Response)|HttpSession|Model(Map|AndView)?|Map|Errors"
    r"|BindingResult|RedirectAttributes|SessionStatus|Locale|TimeZone|ZoneId|UriComponentsBuilder|ServerWebExchange"
    r"|WebSession|HttpMethod|(In|Out)putStream|Reader|Writer",
}
_CONSTRAINTS = re.compile(
    r"Not(Null|Blank|Empty)|Null|Size|(Decimal)?(Min|Max)|Digits|(Positive|Negative)(OrZero)?|Pattern|Email|Length"
    r"|Range|URL|UUID|(Past|Future)(OrPresent)?|Assert(True|False)|CreditCardNumber|UniqueElements|ISBN|EAN"
)
_SEPARATORS = {"SNAKE": "_", "KEBAB": "-", "LOWERDOT": ".", "LOWERCASE": ""}


@dataclass(frozen=True, slots=True)
class Constraint:
    text: str  # @Size(max = 20)
    groups: tuple[str, ...]
    is_enforced: bool  # false where @Valid is missing on the way here, or another group is asked for


@dataclass(frozen=True, slots=True)
class Shape:
    """A parameter, or a field of one. Of a list, array or map, `fields` and `values` describe the elements."""

    name: str  # on the wire
    type: str
    source: str = ""  # of a parameter: path, query, header, cookie, body, part, form, caller, framework...
    is_required: bool = False
    default: str | None = None
    constraints: tuple[Constraint, ...] = ()
    values: tuple[str, ...] = ()  # of an enum
    fields: tuple["Shape", ...] = ()
    is_cut_off: bool = False  # the type contains itself, or lies too deep


def parameters_of(index: Index, controller: JavaClass, handler: list[Member]) -> tuple[Shape, ...]:
    """`handler` is the method and those it overrides, whose parameter annotations count too."""
    shapes = []
    # Before Spring 6.1, a constraint on a parameter needed @Validated on the class.
    is_old = (handler[0].owner.file.module.boot_version or "").startswith(("1.", "2.", "3.0.", "3.1."))
    checks_parameters = not is_old or in_ancestry(index, controller, ("Validated",)) is not None
    for position, declared in enumerate(parameter_types(index, handler[0])):
        annotations = [
            (owner, each) for owner, method, _ in handler for each in _annotations(method.parameters[position])
        ]
        name = handler[0].method.parameters[position].name
        shapes.append(_parameter(index, name, declared, annotations, checks_parameters))
    return tuple(shapes)


_Placed = list[tuple[JavaClass, Annotation]]


def _annotations(variable: Variable) -> list[Annotation]:
    """With those on its type arguments, as in `List<@Valid Item>`."""
    return [*variable.annotations, *(each for argument in variable.type.arguments for each in argument.annotations)]


def _find(index: Index, placed: _Placed, names: Iterable[str], package: str = "") -> Applied | None:
    wanted = tuple(names)
    return next(filter(None, (find_annotation(index, owner, [each], wanted, package) for owner, each in placed)), None)


def _parameter(index: Index, name: str, declared: Type, annotations: _Placed, is_checked: bool) -> Shape:
    binding = _find(index, annotations, _SOURCES, SPRING)
    by_type = next(
        (source for source, names in _SOURCES_BY_TYPE.items() if re.fullmatch(names, declared.simple_name)), None
    )
    is_bean = declared.source is not None and declared.source.declaration.kind != "enum"
    source = _SOURCES[binding.name] if binding else by_type or ("form" if is_bean else "query")
    source = "part" if by_type == "part" else source
    if binding is None and _has_own_resolver(index, declared, annotations):
        source = "resolver"
    if source in ("caller", "framework", "resolver"):
        return Shape(name, str(declared), source)
    validation = _find(index, annotations, ("Validated",)) or _find(index, annotations, ("Valid",))
    groups = _groups(index, validation) if validation else frozenset({"Default"})
    shape = _Reader(index, groups, source in ("body", "part")).shape(name, declared, annotations, True, ())
    if not is_checked and not shape.fields:
        unchecked = tuple(replace(each, is_enforced=False) for each in shape.constraints)
        shape = replace(shape, constraints=unchecked, is_required=False)
    if binding is None:
        return replace(shape, source=source)
    default = binding.text("defaultValue") if "defaultValue" in binding.attributes else None
    is_optional = binding.text("required") == "false" or default is not None or declared.simple_name == "Optional"
    return replace(
        shape,
        name=binding.text("value", "name") or name,
        source=source,
        is_required=not is_optional and source != "form",
        default=default,
    )


def _has_own_resolver(index: Index, declared: Type, annotations: _Placed) -> bool:
    """Whether one of the project's argument resolvers asks for the parameter's type or one of its annotations."""
    names = {declared.simple_name, *(each.simple_name for _, each in annotations)}
    return any(
        code.kind == "class" and code.type and code.type.name in names
        for resolver in index.classes("extends:HandlerMethodArgumentResolver")
        for method in resolver.methods.get("supportsParameter", ())
        for code in index.body_of(resolver.file, method).walk()
    )


def _groups(index: Index, validation: Applied) -> frozenset[str]:
    """The groups that are asked for, and those that they extend."""
    groups = set(validation.words("value") or ["Default"])
    for constants, code in validation.elements("value"):
        group = resolve_class(index, constants.scope, code.type.name) if code.type else None
        groups.update(each.simple_name for each in (supertypes(index, Type(group.name, group)) if group else ()))
    return frozenset(groups)


class _Reader:
    def __init__(self, index: Index, groups: frozenset[str], is_json: bool) -> None:
        self._index, self._groups, self._is_json = index, groups, is_json
        self._count = 0

    def shape(self, name: str, declared: Type, placed: _Placed, is_validated: bool, path: tuple[str, ...]) -> Shape:
        self._count += 1
        inner = declared
        while inner.dimensions or (inner.source is None and inner.arguments):
            inner = element_of(inner)
        cascades = is_validated and _find(self._index, placed, ("Valid", "Validated")) is not None
        constraints = list(self._constraints(placed, is_validated))
        is_required = any(each.is_enforced and each.text.startswith("@Not") for each in constraints)
        shape = Shape(name, str(declared), is_required=is_required, constraints=tuple(constraints))
        if inner.source is None:
            return shape
        if inner.source.declaration.kind == "enum":
            constants = inner.source.declaration.enum_constants
            return replace(
                shape,
                values=tuple(
                    self._renamed([(inner.source, mark) for mark in each.annotations]) or each.name
                    for each in constants
                ),
            )
        if str(inner) in path or len(path) >= _MAX_DEPTH or self._count > _MAX_FIELDS:
            return replace(shape, is_cut_off=True)
        on_class = [
            (owner, each) for owner in ancestry(self._index, inner.source) for each in owner.declaration.annotations
        ]
        fields = [
            field
            for holder, variable, bindings in sorted(
                fields_of(self._index, inner), key=lambda each: len(ancestry(self._index, each[0]))
            )
            for field in self._field(inner.source, holder, variable, bindings, cascades, (*path, str(inner)))
        ]
        return replace(shape, constraints=(*constraints, *self._constraints(on_class, cascades)), fields=tuple(fields))

    def _field(
        self,
        owner: JavaClass,
        holder: JavaClass,
        field: Variable,
        bindings: Bindings,
        is_validated: bool,
        path: tuple[str, ...],
    ) -> tuple[Shape, ...]:
        suffix = field.name[:1].upper() + field.name[1:]
        accessors = [each for prefix in ("get", "is", "set") for each in holder.methods.get(prefix + suffix, ())]
        creators = [
            each for method in holder.methods.get("<init>", ()) for each in method.parameters if each.name == field.name
        ]
        marks = [mark for each in accessors for mark in each.annotations]
        marks += [mark for each in creators for mark in each.annotations if mark.simple_name.startswith("Json")]
        placed = [(holder, each) for each in (*_annotations(field), *marks)]
        if not field.modifiers.isdisjoint(("static", "transient")) or (
            self._is_json and self._is_ignored(owner, field, placed)
        ):
            return ()
        name = (self._renamed(placed) or self._by_strategy(owner, field.name)) if self._is_json else field.name
        shape = self.shape(name, resolve_type(self._index, holder, field.type, bindings), placed, is_validated, path)
        return shape.fields if self._is_json and _find(self._index, placed, ("JsonUnwrapped",)) else (shape,)

    def _is_ignored(self, owner: JavaClass, field: Variable, placed: _Placed) -> bool:
        listed, named = (
            in_ancestry(self._index, owner, ("JsonIgnoreProperties",)),
            _find(self._index, placed, ("JsonProperty",)),
        )
        if listed and field.name in listed.texts("value") and listed.text("allowSetters") != "true":
            return True
        if named:
            return "READ_ONLY" in named.words("access")
        ignored = _find(self._index, placed, ("JsonIgnore",))
        return ignored is not None and ignored.text("value") != "false"

    def _renamed(self, placed: _Placed) -> str:
        named = _find(self._index, placed, ("JsonProperty", "JsonSetter")) if self._is_json else None
        return named.text("value") if named else ""

    def _by_strategy(self, owner: JavaClass, name: str) -> str:
        naming = in_ancestry(self._index, owner, ("JsonNaming",))
        configured = setting(self._index, owner.file.module.name, "spring.jackson.property-naming-strategy") or ""
        strategy = (
            ("".join(naming.words("value")) if naming else configured).rpartition(".")[2].upper().replace("_", "")
        )
        separator = next((each for word, each in _SEPARATORS.items() if word in strategy), None)
        if separator is None:
            return name[:1].upper() + name[1:] if strategy.startswith("UPPERCAMEL") else name
        spelled = re.sub(r"(?<=[^A-Z_])(?=[A-Z])", separator, name)
        return spelled.upper() if strategy.startswith("UPPER") else spelled.lower()

    def _constraints(self, placed: _Placed, is_validated: bool) -> Iterator[Constraint]:
        for owner, annotation in placed:
            if self._is_constraint(owner, annotation):
                applied = as_written(self._index, owner, annotation)
                groups = applied.words("groups")
                rule = {name: value for name, value in applied.attributes.items() if name not in ("message", "groups")}
                is_asked_for = not self._groups.isdisjoint(groups or ["Default"])
                yield Constraint(str(replace(applied, attributes=rule)), groups, is_validated and is_asked_for)

    def _is_constraint(self, owner: JavaClass, annotation: Annotation) -> bool:
        if resolve_class(self._index, owner, annotation.name):
            return any(find_annotations(self._index, owner, [annotation], ("Constraint",)))
        qualified = library_name(owner, annotation.name)
        return bool(_CONSTRAINTS.fullmatch(annotation.simple_name)) and ("." not in qualified or ".valida" in qualified)
