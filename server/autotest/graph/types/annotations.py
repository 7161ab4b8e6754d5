"""Finds a library's annotation on an element as Spring does: directly, or composed into one of the project's own."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index
from autotest.graph.types.constants import Constants, Expression
from autotest.graph.types.names import ancestry, library_name, resolve_class
from autotest.graph.types.resolved import Member
from autotest.model.source_facts import Annotation, Method

SPRING = "org.springframework."
ADVICE = ("ControllerAdvice", "RestControllerAdvice")
CONFIGURATIONS = ("Configuration", "AutoConfiguration", "SpringBootApplication")
STEREOTYPES = frozenset(
    ("Component", "Service", "Repository", "Controller", "RestController", "Named", *ADVICE, *CONFIGURATIONS)
)

Attributes = Mapping[str, Expression]


@dataclass(frozen=True, slots=True)
class MergedAnnotation:
    """A library's annotation, with the attributes that it has once composed annotations have overridden theirs.

    The methods take several attribute names because Spring's attributes have aliases, such as `value` and `path`.
    """

    name: str  # simple
    attributes: Attributes
    written: Annotation  # the one on the element itself, which may be a composed annotation
    owner: JavaClass  # the class in which `written` stands

    def elements(self, *names: str) -> list[Expression]:
        """The elements of the first of the attributes that is set and not empty."""
        for name in names:
            attribute = self.attributes.get(name)
            elements = attribute.constants.elements(attribute.code) if attribute else []
            if elements:
                return elements
        return []

    def texts(self, *names: str) -> tuple[str, ...]:
        """The values of `elements`, as text."""
        return tuple(text for constants, code in self.elements(*names) for text in constants.texts(code))

    def text(self, *names: str) -> str:
        """The first value of any of the attributes that is not empty text."""
        for name in names:
            for text in self.texts(name):
                if text:
                    return text
        return ""

    def simple_names(self, *names: str) -> tuple[str, ...]:
        """The simple names of the enum constants or classes in an attribute."""
        return tuple(simple_name(code.type.name) if code.type else code.text for _, code in self.elements(*names))

    def integer(self, name: str) -> int | None:
        """The attribute's value, if it is known and a whole number."""
        text = self.text(name)
        return int(text) if text.removeprefix("-").isdecimal() else None

    def __str__(self) -> str:
        values = {name: constants.show(code) for name, (constants, code) in self.attributes.items()}
        if not values:
            return f"@{self.name}"
        if list(values) == ["value"]:
            return f"@{self.name}({values['value']})"
        listed = ", ".join(f"{name} = {value}" for name, value in values.items())
        return f"@{self.name}({listed})"


class _Target(NamedTuple):
    """The attribute of a meta-annotation that an attribute of a composed annotation overrides."""

    annotation: str  # a simple name; empty for any annotation
    attribute: str


_Overrides = dict[_Target, Expression]


class _Candidate(NamedTuple):
    annotation: Annotation
    scope: JavaClass  # the class in which it stands
    written: Annotation  # the annotation on the element that led here
    overrides: _Overrides


def find_annotations(
    index: Index, owner: JavaClass, annotations: Iterable[Annotation], names: Container[str], package: str = ""
) -> Iterator[MergedAnnotation]:
    """Yields the library annotations with these simple names, direct ones first.

    `package` rules out an annotation of the same name that is imported from another library.
    """
    pending = [_Candidate(each, owner, each, {}) for each in annotations]
    seen: set[JavaClass] = set()
    for annotation, scope, written, overrides in pending:  # grows on the way
        composed = resolve_class(index, scope, annotation.name)
        if composed is None:
            if annotation.simple_name in names and _may_be_from(package, scope, annotation):
                attributes = _merged_attributes(index, scope, annotation, overrides)
                yield MergedAnnotation(annotation.simple_name, attributes, written, owner)
        elif composed not in seen:
            seen.add(composed)
            attributes = _merged_attributes(index, scope, annotation, overrides)
            passed_on = _overrides_by(index, composed, attributes) | overrides
            pending += [_Candidate(meta, composed, written, passed_on) for meta in composed.declaration.annotations]


def find_annotation(
    index: Index, owner: JavaClass, annotations: Iterable[Annotation], names: Container[str], package: str = ""
) -> MergedAnnotation | None:
    """The first of `find_annotations`."""
    return next(find_annotations(index, owner, annotations, names, package), None)


def on_class(index: Index, owner: JavaClass, names: Container[str], package: str = "") -> MergedAnnotation | None:
    """Finds an annotation on the class itself."""
    return find_annotation(index, owner, owner.declaration.annotations, names, package)


def on_method(index: Index, member: Member, names: Container[str], package: str = "") -> MergedAnnotation | None:
    """Finds an annotation on this one declaration of a method."""
    return find_annotation(index, member.owner, member.method.annotations, names, package)


def in_ancestry(index: Index, start: JavaClass, names: Container[str], package: str = "") -> MergedAnnotation | None:
    """Finds an annotation on the class, or else on the nearest supertype that has one."""
    for each in ancestry(index, start):
        if found := on_class(index, each, names, package):
            return found
    return None


def as_written(index: Index, owner: JavaClass, annotation: Annotation) -> MergedAnnotation:
    """Makes an annotation's own attributes readable, without looking at what it is composed of."""
    return MergedAnnotation(annotation.simple_name, _merged_attributes(index, owner, annotation, {}), annotation, owner)


def _may_be_from(package: str, scope: JavaClass, annotation: Annotation) -> bool:
    qualified = library_name(scope, annotation.name)
    return qualified.startswith(package) or "." not in qualified  # a wildcard import does not tell the package


def _merged_attributes(index: Index, scope: JavaClass, annotation: Annotation, overrides: _Overrides) -> Attributes:
    constants = Constants(index, scope)
    written = scope.file.language.read_attributes(annotation.arguments)
    merged = {name: Expression(constants, code) for name, code in written.items()}
    is_mapping = annotation.simple_name.endswith("Mapping")
    aliases = {"value", "path"} if is_mapping else {"value", "name"}
    for target, value in overrides.items():
        is_meant = target.annotation in ("", annotation.simple_name)
        if is_meant or (is_mapping and target.annotation == "RequestMapping"):
            if target.attribute in aliases:
                merged = {name: kept for name, kept in merged.items() if name not in aliases}
            merged[target.attribute] = value
    return merged


def _overrides_by(index: Index, composed: JavaClass, given: Attributes) -> _Overrides:
    """What a composed annotation's attributes set in the annotations on it. A given value beats a default."""
    defaults: _Overrides = {}
    explicit: _Overrides = {}
    for attribute in composed.declaration.methods:
        target = _target_of(index, composed, attribute)
        if target is None:
            continue
        if attribute.name in given:
            explicit[target] = given[attribute.name]
        elif attribute.default and target.annotation:
            default = composed.file.language.read_expression(attribute.default)
            defaults[target] = Expression(Constants(index, composed), default)
    return {target: value for target, value in defaults.items() if target not in explicit} | explicit


def _target_of(index: Index, composed: JavaClass, attribute: Method) -> _Target | None:
    """An attribute overrides the one that its @AliasFor names, or else any of its own name other than `value`."""
    written = next((each for each in attribute.annotations if each.simple_name == "AliasFor"), None)
    if written is None:
        return None if attribute.name == "value" else _Target("", attribute.name)
    alias = as_written(index, composed, written)
    annotation = next(iter(alias.simple_names("annotation")), "")
    name = alias.text("attribute", "value") or attribute.name
    if not annotation and name == "value":
        name = attribute.name
    return _Target(annotation, name)
