"""A class's properties: how a client names them, and how a test can set them."""

from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import FINAL, PUBLIC, STATIC, Annotations, ClassInfo, Method, Variable
from autotest.model.java_types import JavaType, capitalized


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    type: JavaType
    owner: str
    annotations: Annotations  # of its field, accessors and constructor parameter together
    element_annotations: Annotations
    setter: str | None
    getter: str | None
    is_public: bool
    is_final: bool


@dataclass(frozen=True, slots=True)
class Blueprint:
    """How to make an instance: the constructor and the properties that it takes, or else a builder."""

    properties: tuple[Property, ...]
    constructor: Method | None
    arguments: tuple[Property, ...]
    builder_methods: frozenset[str]


def read_blueprint(catalog: Catalog, info: ClassInfo, use: JavaType) -> Blueprint:
    bindings = info.bindings(use)
    # A library superclass's fields are its own business, unless the library's class is the one asked for.
    fields = [f for f in info.fields if not f.modifiers & STATIC and not f.owner.startswith("java.")]
    fields = [f for f in fields if catalog.owns(f.owner) or _accessor(info, "set", f.name, 1)]
    fields.sort(key=lambda field: field.name != "id")
    constructors = [constructor for constructor in info.constructors if constructor.is_public]
    widest = max(constructors or info.constructors, key=lambda constructor: len(constructor.parameters), default=None)
    parameters = dict(zip(catalog.parameter_names(widest), widest.parameters, strict=True)) if widest else {}
    properties = {f.name: _property(info, f, parameters.get(f.name), bindings) for f in reversed(fields)}
    ordered = tuple(properties[name] for name in dict.fromkeys(field.name for field in fields))
    plain = next((constructor for constructor in constructors if not constructor.parameters), None)
    builder = _builder_methods(catalog, info)
    is_settable = any(prop.setter or prop.is_public for prop in ordered)
    if plain and (is_settable or (plain is widest and not builder)):
        return Blueprint(ordered, plain, (), frozenset())
    if builder or not constructors or widest is None:
        return Blueprint(ordered, None, (), builder)
    arguments = tuple(
        _property(info, parameter, None, bindings, name or f"value{number}")
        if name not in properties or properties[name].type != parameter.type.substituted(bindings).concrete()
        else properties[name]
        for number, (name, parameter) in enumerate(zip(catalog.parameter_names(widest), widest.parameters, strict=True))
    )
    taken = {argument.name for argument in arguments}
    return Blueprint(
        (*arguments, *(prop for prop in ordered if prop.name not in taken)), widest, arguments, frozenset()
    )


def _property(
    info: ClassInfo, field: Variable, parameter: Variable | None, bindings: dict[str, JavaType], name: str = ""
) -> Property:
    name = name or field.name
    setter = _accessor(info, "set", name, 1, field.erased)
    getter = (
        _accessor(info, "get", name, 0)
        or _accessor(info, "is", name, 0)
        or next(iter(info.methods_named(name, 0)), None)
    )
    annotations = field.annotations
    for other in (setter, getter, parameter):
        annotations = annotations.joined(other.annotations) if other else annotations
    return Property(
        name,
        field.type.substituted(bindings).concrete(),
        field.owner or info.name,
        annotations,
        field.element_annotations,
        setter.name if setter else None,
        getter.name if getter and getter.is_public else None,
        bool(field.modifiers & PUBLIC and not field.modifiers & FINAL),
        bool(field.modifiers & FINAL),
    )


def _accessor(info: ClassInfo, prefix: str, name: str, arity: int, erased: str | None = None) -> Method | None:
    # Lombok drops the "is" of a boolean field's name, and IDEs keep "xValue" as it is.
    stems = (capitalized(name), name, name[2:] if name.startswith("is") else name)
    candidates = (method for stem in stems for method in info.methods_named(prefix + stem, arity) if method.is_public)
    return next(
        (m for m in candidates if erased is None or erased in (m.parameters[0].erased, m.parameters[0].type.erased)),
        None,
    )


def _builder_methods(catalog: Catalog, info: ClassInfo) -> frozenset[str]:
    starter = next(
        (
            method
            for method in info.methods_named("builder", 0)
            if method.is_static and method.is_public and method.owner == info.name
        ),
        None,
    )
    builder = catalog.find(starter.returns.name) if starter else None
    if builder is None or not builder.methods_named("build", 0):
        return frozenset()
    return frozenset(method.name for method in builder.methods if len(method.parameters) == 1 and method.is_public)
