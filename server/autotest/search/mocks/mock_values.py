"""Chooses the kind of node that makes a value of each Java type."""

import dataclasses
from dataclasses import dataclass, field

from autotest.jvm import kotlin
from autotest.libraries.rule import Container
from autotest.model.expressions import Constant, Expression, New
from autotest.model.java_types import ARRAY, STRING, JavaType
from autotest.search import name_guesses
from autotest.search.core.case import Case, last_name
from autotest.search.inputs.code_hints import CodeHints
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.options import ENTRY_NAMES
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.mocks.fixtures import Fixtures
from autotest.search.mocks.mock_collections import MockList, MockMap, MockWrapper
from autotest.search.mocks.mock_node import MockHeld, MockNull, MockValue, MockValueSpec
from autotest.search.mocks.mock_objects import MockObject
from autotest.search.mocks.mock_projections import MockProjection, projected_getters
from autotest.search.mocks.mock_scalars import MockAuthority, MockScalar
from autotest.search.mocks.mock_variants import MockVariants

_MAPS = ("java.util.Map", "java.util.HashMap", "java.util.LinkedHashMap")


@dataclass(slots=True)
class MockValueFactory:
    """Makes the values that one endpoint's mocks answer with, and that its caller and its session carry."""

    fixtures: Fixtures
    hints: CodeHints = field(default_factory=CodeHints)
    authorities: tuple[str, ...] = ()  # those that the endpoint knows

    def for_any_endpoint(self) -> "MockValueFactory":
        """A factory that knows nothing about this endpoint, for values that all endpoints share."""
        return MockValueFactory(self.fixtures)

    def example(self, name: str, java_type: JavaType) -> Expression:
        """The usual value for a name and a type, where no case is to change it."""
        return self.create(MockValueSpec(path=("example",), label="", name=name, type=java_type)).build(Case())

    def create(self, spec: MockValueSpec) -> MockValue:
        """The node for the value. One of a type that a test cannot make is null."""
        fixtures = self.fixtures
        java_type = spec.type
        if kind := scalar_kind(fixtures.catalog, java_type):
            return MockScalar(self, spec, kind)
        if java_type.erased in fixtures.libraries.values:
            return MockValue(self, spec, fixtures.libraries.values[java_type.erased])
        if collection := self._collection(spec):
            return collection
        if java_type.simple_name in ("GrantedAuthority", "SimpleGrantedAuthority"):
            return MockAuthority(self, spec)
        is_list_entry = len(spec.path) > 2 and last_name(spec.path) in ENTRY_NAMES
        is_needed = kotlin.must_be_given(spec.annotations)
        if java_type.simple_name in ("Object", "Serializable") and (spec.is_answer or is_list_entry or is_needed):
            return MockScalar(self, dataclasses.replace(spec, type=STRING), ValueKind.TEXT)
        if of_kotlin := self._object_or_variants(spec):
            return of_kotlin
        if concrete := fixtures.concrete(java_type):
            return MockObject(self, dataclasses.replace(spec, type=concrete))
        if getters := projected_getters(fixtures, java_type):
            return MockProjection(self, spec, getters)
        if spec.is_answer and (mock := fixtures.chained_mock(java_type)):
            return MockValue(self, spec, mock)
        if is_needed and (mock := fixtures.chained_mock(java_type, role=spec.name)):
            return MockHeld(self, spec, mock)
        return MockNull(self, spec)

    def _object_or_variants(self, spec: MockValueSpec) -> MockValue | None:
        catalog = self.fixtures.catalog
        info = catalog.find(spec.type.name) if catalog.owns(spec.type.name) else None
        if info and kotlin.is_object(info):
            return MockValue(self, spec, Constant(info.name, "INSTANCE"))
        if info is None or not info.annotations.has(kotlin.SEALED):
            return None
        subclasses = [JavaType(name) for name in catalog.subtypes(info.name) if self.fixtures.concrete(JavaType(name))]
        subclasses.sort(key=lambda each: self.fixtures.holds_its_own_kind(each, info.name))  # the usual one must end
        return MockVariants(self, spec, subclasses) if subclasses else None

    def _collection(self, spec: MockValueSpec) -> MockValue | None:
        fixtures = self.fixtures
        catalog = fixtures.catalog
        java_type = spec.type
        container = fixtures.libraries.containers.get("java.util.List" if java_type.name == ARRAY else java_type.name)
        if container and container.holds_many:
            return MockList(self, spec, container, java_type.argument())
        if container:
            return MockWrapper(self, spec, container, java_type.argument())
        if java_type.name in _MAPS:
            return MockMap(self, spec)

        # JSON libraries have objects and arrays of their own, which are maps and lists without type arguments.
        if catalog.owns(java_type.name) or java_type.arguments or not fixtures.concrete(java_type):
            return None
        if catalog.is_a(java_type.name, "Map"):
            return MockMap(self, spec)
        if catalog.is_a(java_type.name, "List"):
            copied = Container(lambda many: New(java_type.name, (many.expression,)), holds_many=True)
            element = JavaType("java.lang.Long") if name_guesses.is_identifier(spec.name) else STRING
            return MockList(self, spec, copied, element)
        return None
