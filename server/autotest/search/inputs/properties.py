"""A class's properties: how a client names them, and how a test can set them."""

from collections.abc import Mapping
from dataclasses import dataclass

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import FINAL, PUBLIC, STATIC, Annotations, ClassInfo, Method, Variable
from autotest.model.java_types import PRIMITIVES, JavaType, capitalized


@dataclass(frozen=True, slots=True)
class Property:
    """A field, or a constructor's parameter, with the methods that read and write it."""

    name: str
    type: JavaType
    owner: str  # the class that declares it
    annotations: Annotations  # of its field, accessors and constructor parameter together
    element_annotations: Annotations
    setter: str | None
    getter: str | None
    is_public: bool  # a field that any code can assign
    is_final: bool

    @property
    def is_fixed(self) -> bool:
        """Whether it keeps its first value. A framework may well fill a Kotlin `val id: Long? = null` later."""
        return self.is_final and not self.annotations.has(kotlin.NULLABLE)


@dataclass(frozen=True, slots=True)
class ClassProperties:
    """A class's properties, and how to make an instance: with a constructor, with a builder, or with neither."""

    properties: tuple[Property, ...]
    constructor: Method | None = None
    arguments: tuple[Property, ...] = ()  # the properties that the constructor takes, in its order
    builder_methods: frozenset[str] = frozenset()
    is_made_empty: bool = False  # a Kotlin class whose constructor Java cannot call, so each field must be set


def read_properties(catalog: Catalog, info: ClassInfo, used_as: JavaType) -> ClassProperties:
    """Reads a class. `used_as` gives its type arguments."""
    bindings = info.bindings(used_as)
    public = [constructor for constructor in info.constructors if constructor.is_public]
    widest = max(public or info.constructors, key=lambda constructor: len(constructor.parameters), default=None)
    parameters = list(zip(catalog.parameter_names(widest), widest.parameters, strict=True)) if widest else []

    parameters_by_name = dict(parameters)
    by_name: dict[str, Property] = {}
    for field in _data_fields(catalog, info):
        if field.name not in by_name:  # else a subclass hides it
            by_name[field.name] = _property(info, field.name, field, bindings, parameters_by_name.get(field.name))
    properties = tuple(by_name.values())

    without_parameters = next((constructor for constructor in public if not constructor.parameters), None)
    builder_methods = _builder_methods(catalog, info)
    is_settable = any(prop.setter or prop.is_public for prop in properties)
    has_no_other_way = without_parameters is widest and not builder_methods
    # A Kotlin class may have that one only for JPA, and it leaves null where the types allow none.
    if without_parameters and ((is_settable and not kotlin.is_kotlin(info)) or has_no_other_way):
        return ClassProperties(properties, without_parameters)
    if builder_methods or not public:
        return ClassProperties(
            properties, builder_methods=builder_methods, is_made_empty=kotlin.is_kotlin(info) and not builder_methods
        )

    arguments = []
    for number, (name, parameter) in enumerate(parameters):
        if name in by_name and by_name[name].type == parameter.type.substituted(bindings).concrete():
            arguments.append(by_name[name])
        else:
            arguments.append(_property(info, name or f"value{number}", parameter, bindings))
    taken = {argument.name for argument in arguments}
    others = [prop for prop in properties if prop.name not in taken]
    return ClassProperties((*arguments, *others), widest, tuple(arguments))


def _data_fields(catalog: Catalog, info: ClassInfo) -> list[Variable]:
    """The instance fields, with `id` first. A library's field counts only if it has a setter."""
    fields = []
    for field in info.fields:
        if field.modifiers & STATIC or field.owner.startswith("java."):
            continue
        if catalog.owns(field.owner) or _accessors(info, "set", field.name, arity=1):
            fields.append(field)
    return sorted(fields, key=lambda field: field.name != "id")


def _property(
    info: ClassInfo, name: str, field: Variable, bindings: Mapping[str, JavaType], parameter: Variable | None = None
) -> Property:
    setter = _setter(info, name, field.erased)
    getter = _getter(info, name)
    annotations = field.annotations
    for other in (setter, getter, parameter):
        if other:
            annotations = annotations.joined(other.annotations)
    is_final = bool(field.modifiers & FINAL)
    return Property(
        name=name,
        type=field.type.substituted(bindings).concrete(),
        owner=field.owner or info.name,
        annotations=annotations,
        element_annotations=field.element_annotations,
        setter=setter.name if setter else None,
        getter=getter.name if getter and getter.is_public else None,
        is_public=bool(field.modifiers & PUBLIC) and not is_final,
        is_final=is_final,
    )


def _setter(info: ClassInfo, name: str, erased_type: str) -> Method | None:
    for method in _accessors(info, "set", name, arity=1):
        parameter = method.parameters[0]
        if erased_type in (parameter.erased, parameter.type.erased, PRIMITIVES.get(parameter.erased)):
            return method
    return None


def _getter(info: ClassInfo, name: str) -> Method | None:
    getters = _accessors(info, "get", name, arity=0) or _accessors(info, "is", name, arity=0)
    return next(iter(getters or info.methods_named(name, 0)), None)  # a record's has the field's own name


def _accessors(info: ClassInfo, prefix: str, name: str, arity: int) -> list[Method]:
    # Lombok drops the "is" of a boolean field's name, and IDEs keep "xValue" as it is.
    stems = (capitalized(name), name, name.removeprefix("is"))
    return [method for stem in stems for method in info.methods_named(prefix + stem, arity) if method.is_public]


def _builder_methods(catalog: Catalog, info: ClassInfo) -> frozenset[str]:
    """The methods that take one value, of the builder that the class's own `builder()` returns."""
    starters = [method for method in info.methods_named("builder", 0) if method.is_static and method.is_public]
    starter = next((method for method in starters if method.owner == info.name), None)
    builder = catalog.find(starter.returns.name) if starter else None
    if builder is None or not builder.methods_named("build", 0):
        return frozenset()
    return frozenset(method.name for method in builder.methods if len(method.parameters) == 1 and method.is_public)
