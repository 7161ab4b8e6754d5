"""Describes what a request's value must hold: its fields as Jackson names them, and their constraints."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.settings import setting
from autotest.graph.types.annotations import MergedAnnotation, as_written, find_annotation, in_ancestry
from autotest.graph.types.libraries import element_of
from autotest.graph.types.names import ancestry, library_name, resolve_class
from autotest.graph.types.resolved import Field, Type, field_type, fields_of
from autotest.model.source_facts import REQUIRED, Annotation, Variable

# Entities refer to each other, so a shape could otherwise take in a whole domain model many times over.
_MAX_DEPTH = 8
_MAX_FIELDS = 2_000

_STANDARD_CONSTRAINTS = re.compile(
    r"Not(Null|Blank|Empty)|Null|Size|(Decimal)?(Min|Max)|Digits|(Positive|Negative)(OrZero)?|Pattern|Email|Length"
    r"|Range|URL|UUID|(Past|Future)(OrPresent)?|Assert(True|False)|CreditCardNumber|UniqueElements|ISBN|EAN"
)
_SEPARATOR_BY_NAMING_STRATEGY = {"SNAKE": "_", "KEBAB": "-", "LOWERDOT": ".", "LOWERCASE": ""}
_WORD_BOUNDARY = re.compile(r"(?<=[^A-Z_])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Constraint:
    """A Bean Validation constraint on a value."""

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


class ElementAnnotations:
    """The annotations that apply to one parameter, field or class, which may be written in several classes."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.entries: list[tuple[JavaClass, Annotation]] = []

    def add(self, owner: JavaClass, annotations: Iterable[Annotation]) -> None:
        self.entries += [(owner, annotation) for annotation in annotations]

    def find(self, names: Container[str], package: str = "") -> MergedAnnotation | None:
        for owner, annotation in self.entries:
            if found := find_annotation(self._index, owner, [annotation], names, package):
                return found
        return None


def annotations_on(variable: Variable) -> list[Annotation]:
    """The variable's annotations, with those on its type arguments, as in `List<@Valid Item>`."""
    return [*variable.annotations, *(each for argument in variable.type.arguments for each in argument.annotations)]


class ShapeReader:
    """Reads the shape of one parameter, for the validation groups that it asks for."""

    def __init__(self, index: Index, groups: frozenset[str], *, is_json: bool) -> None:
        self._index = index
        self._groups = groups
        self._is_json = is_json  # Jackson's annotations mean nothing in a form
        self._shapes_read = 0

    def read(
        self,
        name: str,
        declared: Type,
        annotations: ElementAnnotations,
        is_validated: bool = True,
        enclosing: tuple[str, ...] = (),
    ) -> Shape:
        """`is_validated` says whether validation gets this far. `enclosing` lists the types on the way here."""
        self._shapes_read += 1
        shape = Shape(name, str(declared))
        for annotation in self._constraint_annotations(annotations):
            constraint = self._constraint(annotation, is_validated)
            demands_value = constraint.is_enforced and annotation.name.startswith("Not")  # NotNull, NotBlank...
            shape = replace(
                shape, constraints=(*shape.constraints, constraint), is_required=shape.is_required or demands_value
            )
        element = _innermost_element(declared)
        if element.source is None:
            return shape
        if element.source.is_enum:
            return replace(shape, values=self._enum_values(element.source))
        if str(element) in enclosing or len(enclosing) >= _MAX_DEPTH or self._shapes_read > _MAX_FIELDS:
            return replace(shape, is_cut_off=True)

        cascades = is_validated and annotations.find(("Valid", "Validated")) is not None
        inherited_first = sorted(fields_of(self._index, element), key=self._depth_of_owner)
        fields: list[Shape] = []
        for field in inherited_first:
            fields += self._read_field(element.source, field, cascades, (*enclosing, str(element)))
        class_constraints = self._class_constraints(element.source, cascades)
        return replace(shape, constraints=shape.constraints + class_constraints, fields=tuple(fields))

    def _depth_of_owner(self, field: Field) -> int:
        return len(ancestry(self._index, field.owner))

    def _enum_values(self, enum: JavaClass) -> tuple[str, ...]:
        values = []
        for constant in enum.declaration.enum_constants:
            annotations = ElementAnnotations(self._index)
            annotations.add(enum, constant.annotations)
            values.append(self._explicit_json_name(annotations) or constant.name)
        return tuple(values)

    def _read_field(
        self, owner: JavaClass, field: Field, is_validated: bool, enclosing: tuple[str, ...]
    ) -> tuple[Shape, ...]:
        """No shape for a field that a request cannot set, and several for one that Jackson unwraps."""
        variable = field.variable
        if "static" in variable.modifiers or "transient" in variable.modifiers:
            return ()
        annotations = self._property_annotations(field)
        name = variable.name
        if self._is_json:
            if self._is_ignored_by_jackson(owner, variable, annotations):
                return ()
            name = self._explicit_json_name(annotations) or self._name_by_strategy(owner, name)
        shape = self.read(name, field_type(self._index, field), annotations, is_validated, enclosing)
        if self._is_json and annotations.find(("JsonUnwrapped",)):
            return shape.fields
        return (replace(shape, is_required=True) if REQUIRED in variable.modifiers else shape,)

    def _property_annotations(self, field: Field) -> ElementAnnotations:
        """Those on the field and its accessors, and Jackson's on a constructor parameter of its name."""
        owner = field.owner
        annotations = ElementAnnotations(self._index)
        annotations.add(owner, annotations_on(field.variable))
        for prefix in ("get", "is", "set"):
            for accessor in owner.methods.get(prefix + field.variable.accessor_suffix, ()):
                annotations.add(owner, accessor.annotations)
        for constructor in owner.methods.get("<init>", ()):
            for parameter in constructor.parameters:
                if parameter.name == field.variable.name:
                    jacksons = [each for each in parameter.annotations if each.simple_name.startswith("Json")]
                    annotations.add(owner, jacksons)
        return annotations

    def _is_ignored_by_jackson(self, owner: JavaClass, field: Variable, annotations: ElementAnnotations) -> bool:
        listed = in_ancestry(self._index, owner, ("JsonIgnoreProperties",))
        if listed and field.name in listed.texts("value") and listed.text("allowSetters") != "true":
            return True
        if json_property := annotations.find(("JsonProperty",)):
            return "READ_ONLY" in json_property.simple_names("access")
        json_ignore = annotations.find(("JsonIgnore",))
        return json_ignore is not None and json_ignore.text("value") != "false"

    def _explicit_json_name(self, annotations: ElementAnnotations) -> str:
        renaming = annotations.find(("JsonProperty", "JsonSetter")) if self._is_json else None
        return renaming.text("value") if renaming else ""

    def _name_by_strategy(self, owner: JavaClass, name: str) -> str:
        if json_naming := in_ancestry(self._index, owner, ("JsonNaming",)):
            written = "".join(json_naming.simple_names("value"))
        else:
            written = setting(self._index, owner.file.module.name, "spring.jackson.property-naming-strategy") or ""
        strategy = written.rpartition(".")[2].upper().replace("_", "")  # SNAKE_CASE, or SnakeCaseStrategy
        for word, separator in _SEPARATOR_BY_NAMING_STRATEGY.items():
            if word in strategy:
                separated = _WORD_BOUNDARY.sub(separator, name)
                return separated.upper() if strategy.startswith("UPPER") else separated.lower()
        if strategy.startswith("UPPERCAMEL"):
            return name[:1].upper() + name[1:]
        return name

    def _class_constraints(self, source: JavaClass, is_validated: bool) -> tuple[Constraint, ...]:
        annotations = ElementAnnotations(self._index)
        for owner in ancestry(self._index, source):
            annotations.add(owner, owner.declaration.annotations)
        return tuple(self._constraint(each, is_validated) for each in self._constraint_annotations(annotations))

    def _constraint_annotations(self, annotations: ElementAnnotations) -> list[MergedAnnotation]:
        return [
            as_written(self._index, owner, annotation)
            for owner, annotation in annotations.entries
            if self._is_constraint(owner, annotation)
        ]

    def _constraint(self, annotation: MergedAnnotation, is_validated: bool) -> Constraint:
        groups = annotation.simple_names("groups")
        is_asked_for = not self._groups.isdisjoint(groups or ["Default"])
        shown = {name: value for name, value in annotation.attributes.items() if name not in ("message", "groups")}
        return Constraint(str(replace(annotation, attributes=shown)), groups, is_validated and is_asked_for)

    def _is_constraint(self, owner: JavaClass, annotation: Annotation) -> bool:
        if resolve_class(self._index, owner, annotation.name):
            return find_annotation(self._index, owner, [annotation], ("Constraint",)) is not None
        if not _STANDARD_CONSTRAINTS.fullmatch(annotation.simple_name):
            return False
        qualified = library_name(owner, annotation.name)
        return "." not in qualified or ".valida" in qualified  # jakarta.validation, or org.hibernate.validator


def _innermost_element(declared: Type) -> Type:
    """Gives `Item` for `Map<String, List<Item[]>>`."""
    while declared.dimensions or (declared.source is None and declared.arguments):
        declared = element_of(declared)
    return declared
