"""Reads a handler's parameters: where Spring takes each from, whether it is required, and how it is validated."""

import re
from dataclasses import replace

from autotest.graph.endpoints.shapes import ElementAnnotations, Shape, ShapeReader, annotations_on
from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.annotations import SPRING, MergedAnnotation, in_ancestry
from autotest.graph.types.names import resolve_class
from autotest.graph.types.resolved import OverrideChain, Type, parameter_types, supertypes, type_of
from autotest.model.source_facts import NULLABLE

_SOURCE_BY_ANNOTATION = {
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
_TYPES_BY_SOURCE = {
    "caller": r"Principal|Authentication|\w+AuthenticationToken",
    "part": r"MultipartFile|Part|FilePart",
    "body": r"(Http|Request)Entity",
    "query": r"Pageable|Sort",
    "framework": r"\w*(Servlet|Web|ServerHttp|Server)(Request|Response)|HttpSession|Model(Map|AndView)?|Map|Errors"
    r"|BindingResult|RedirectAttributes|SessionStatus|Locale|TimeZone|ZoneId|UriComponentsBuilder|ServerWebExchange"
    r"|WebSession|HttpMethod|(In|Out)putStream|Reader|Writer",
}
_NOT_SENT_BY_THE_CLIENT = ("caller", "framework", "resolver")


def parameters_of(index: Index, controller: JavaClass, handler: OverrideChain) -> tuple[Shape, ...]:
    """The shape of each parameter. The annotations on the overridden declarations count too."""
    member = handler[0]
    # Before Spring 6.1, a constraint on a parameter needed @Validated on the class.
    needs_validated = (member.owner.file.module.boot_version or "").startswith(("1.", "2.", "3.0.", "3.1."))
    validates_scalars = not needs_validated or in_ancestry(index, controller, ("Validated",)) is not None
    shapes = []
    for position, declared in enumerate(parameter_types(index, member)):
        annotations = ElementAnnotations(index)
        for each in handler:
            annotations.add(each.owner, annotations_on(each.method.parameters[position]))
        parameter = member.method.parameters[position]
        shape = _parameter(index, parameter.name, declared, annotations, validates_scalars)
        may_be_left_out = NULLABLE in parameter.modifiers or parameter.initializer
        shapes.append(replace(shape, is_required=False) if may_be_left_out else shape)
    return tuple(shapes)


def _parameter(
    index: Index, name: str, declared: Type, annotations: ElementAnnotations, validates_scalars: bool
) -> Shape:
    binding = annotations.find(_SOURCE_BY_ANNOTATION, SPRING)
    if binding is None and _has_own_resolver(index, declared, annotations):
        source = "resolver"
    else:
        source = _source_of(declared, binding)
    if source in _NOT_SENT_BY_THE_CLIENT:
        return Shape(name, str(declared), source)

    reader = ShapeReader(index, _validation_groups(index, annotations), is_json=source in ("body", "part"))
    shape = replace(reader.read(name, declared, annotations), source=source)
    if not validates_scalars and not shape.fields:
        unenforced = tuple(replace(each, is_enforced=False) for each in shape.constraints)
        shape = replace(shape, constraints=unenforced, is_required=False)
    if binding is None:
        return shape
    default = binding.text("defaultValue") if "defaultValue" in binding.attributes else None
    is_optional = binding.text("required") == "false" or default is not None or declared.simple_name == "Optional"
    return replace(
        shape,
        name=binding.text("value", "name") or name,
        is_required=not is_optional and source != "form",
        default=default,
    )


def _source_of(declared: Type, binding: MergedAnnotation | None) -> str:
    matching = (source for source, names in _TYPES_BY_SOURCE.items() if re.fullmatch(names, declared.simple_name))
    by_type = next(matching, None)
    if by_type == "part":  # an upload is a part even under @RequestParam
        return by_type
    if binding:
        return _SOURCE_BY_ANNOTATION[binding.name]
    if by_type:
        return by_type
    return "form" if declared.source and not declared.source.is_enum else "query"


def _has_own_resolver(index: Index, declared: Type, annotations: ElementAnnotations) -> bool:
    """Whether one of the project's argument resolvers asks for the parameter's type or one of its annotations."""
    names = {declared.simple_name, *(annotation.simple_name for _, annotation in annotations.entries)}
    for resolver in index.classes(keys.extending("HandlerMethodArgumentResolver")):
        for method in resolver.methods.get("supportsParameter", ()):
            body = index.body_of(resolver.file, method)
            if any(code.kind == "class" and code.type and code.type.name in names for code in body.walk()):
                return True
    return False


def _validation_groups(index: Index, annotations: ElementAnnotations) -> frozenset[str]:
    """The groups that the parameter asks for, and those that they extend."""
    validation = annotations.find(("Validated",)) or annotations.find(("Valid",))
    if validation is None:
        return frozenset({"Default"})
    groups = set(validation.simple_names("value") or ["Default"])
    for constants, code in validation.elements("value"):
        group = resolve_class(index, constants.scope, code.type.name) if code.type else None
        if group:
            groups.update(each.simple_name for each in supertypes(index, type_of(group)))
    return frozenset(groups)
