"""Finds a library's annotation on an element as Spring does: directly, or composed into one of the project's own."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass

from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index
from autotest.graph.types.constants import Constants
from autotest.graph.types.names import ancestry, library_name, resolve_class
from autotest.model.code_tree import Code
from autotest.model.source_facts import Annotation

SPRING = "org.springframework."
ADVICE = ("ControllerAdvice", "RestControllerAdvice")
STEREOTYPES = frozenset(
    ("Component", "Service", "Repository", "Controller", "RestController", "Configuration", "AutoConfiguration")
    + (*ADVICE, "SpringBootApplication", "Named")
)

Attributes = Mapping[str, tuple[Constants, Code]]


@dataclass(frozen=True, slots=True)
class Applied:
    """A library's annotation with the attributes that it ends up with."""

    name: str  # simple
    attributes: Attributes
    written: Annotation  # on the element itself
    owner: JavaClass  # in which `written` stands

    def elements(self, *names: str) -> list[tuple[Constants, Code]]:
        """Of the first of the attributes that is set to something."""
        for name in names:
            if name in self.attributes and (found := self.attributes[name][0].elements(self.attributes[name][1])):
                return found
        return []

    def texts(self, *names: str) -> tuple[str, ...]:
        return tuple(text for constants, code in self.elements(*names) for text in constants.texts(code))

    def text(self, *names: str) -> str:
        return next((text for name in names for text in self.texts(name) if text), "")

    def words(self, *names: str) -> tuple[str, ...]:
        """The simple names of enum constants or classes."""
        return tuple(simple_name(code.type.name) if code.type else code.text for _, code in self.elements(*names))

    def __str__(self) -> str:
        values = {name: constants.show(code) for name, (constants, code) in self.attributes.items()}
        listed = [value if list(values) == ["value"] else f"{name} = {value}" for name, value in values.items()]
        return f"@{self.name}({', '.join(listed)})" if listed else f"@{self.name}"


def find_annotations(
    index: Index, owner: JavaClass, annotations: Iterable[Annotation], names: Container[str], package: str = ""
) -> Iterator[Applied]:
    """Direct ones first. `package` rules out a namesake that is imported from another library."""
    pending: list[tuple[Annotation, JavaClass, Annotation, _Overrides]] = [
        (each, owner, each, {}) for each in annotations
    ]
    seen: set[JavaClass] = set()
    for written, scope, annotation, overrides in pending:
        composed = resolve_class(index, scope, annotation.name)
        if composed is None:
            qualified = library_name(scope, annotation.name)
            if annotation.simple_name in names and (qualified.startswith(package) or "." not in qualified):
                yield Applied(annotation.simple_name, _merged(index, scope, annotation, overrides), written, owner)
        elif composed not in seen:
            seen.add(composed)
            passed_on = _passed_on(index, composed, _merged(index, scope, annotation, overrides), overrides)
            pending += [(written, composed, meta, passed_on) for meta in composed.declaration.annotations]


def find_annotation(
    index: Index, owner: JavaClass, annotations: Iterable[Annotation], names: Container[str], package: str = ""
) -> Applied | None:
    return next(find_annotations(index, owner, annotations, names, package), None)


def on_class(index: Index, owner: JavaClass, names: Container[str], package: str = "") -> Applied | None:
    return find_annotation(index, owner, owner.declaration.annotations, names, package)


def in_ancestry(index: Index, start: JavaClass, names: Container[str], package: str = "") -> Applied | None:
    return next(filter(None, (on_class(index, each, names, package) for each in ancestry(index, start))), None)


def as_written(index: Index, owner: JavaClass, annotation: Annotation) -> Applied:
    return Applied(annotation.simple_name, _merged(index, owner, annotation, {}), annotation, owner)


_Overrides = dict[tuple[str, str], tuple[Constants, Code]]  # by annotation (empty: any) and attribute


def _merged(index: Index, scope: JavaClass, annotation: Annotation, overrides: _Overrides) -> Attributes:
    constants = Constants(index, scope)
    merged = {
        name: (constants, code) for name, code in scope.file.language.read_attributes(annotation.arguments).items()
    }
    is_mapping = annotation.simple_name.endswith("Mapping")
    synonyms = {"value", "path" if is_mapping else "name"}
    for (target, name), value in overrides.items():
        if target in ("", annotation.simple_name) or (is_mapping and target == "RequestMapping"):
            if name in synonyms:
                merged = {key: kept for key, kept in merged.items() if key not in synonyms}
            merged[name] = value
    return merged


def _passed_on(index: Index, composed: JavaClass, given: Attributes, inherited: _Overrides) -> _Overrides:
    """What a composed annotation's attributes set in the annotations on it: by @AliasFor, or by sharing a name."""
    defaults: _Overrides = {}
    explicit: _Overrides = {}
    for method in composed.declaration.methods:
        alias = next(
            (as_written(index, composed, each) for each in method.annotations if each.simple_name == "AliasFor"), None
        )
        target = next(iter(alias.words("annotation")), "") if alias else ""
        name = (alias and alias.text("attribute", "value")) or method.name
        if not target and "value" in (name, method.name):
            if alias is None:
                continue
            name = method.name if name == "value" else name
        if method.name in given:
            explicit[target, name] = given[method.name]
        elif method.default and target:
            defaults[target, name] = Constants(index, composed), composed.file.language.read_expression(method.default)
    return {**{key: value for key, value in defaults.items() if key not in explicit}, **explicit, **inherited}
