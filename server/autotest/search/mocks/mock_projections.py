"""Interfaces of getters that a query answers with. They are made as Spring Data makes them, since JSON shows a mock."""

import functools
import re
from collections.abc import Sequence

from autotest.jvm.classes import ABSTRACT, Method
from autotest.model.expressions import Call, ClassOf, Edit, Edited, Expression, New
from autotest.model.java_types import OBJECT, STRING, JavaType, decapitalized
from autotest.search.core.case import Case, Shape, Value
from autotest.search.inputs.scalars import steps_apart
from autotest.search.mocks.fixtures import Fixtures
from autotest.search.mocks.mock_node import MockValue, MockValueSpec, NodeFactory

_PROXY_FACTORY = "org.springframework.data.projection.SpelAwareProxyProjectionFactory"
_PREFIX = re.compile("^(get|is)(?=[A-Z])")
_MAX_DEPTH = 5  # ends recursive types
_VALUES = JavaType("java.util.Map", (STRING, OBJECT))


def projected_getters(fixtures: Fixtures, java_type: JavaType) -> list[Method]:
    """The getters of an interface that has nothing else, and that no class implements. Any other type has none."""
    catalog = fixtures.catalog
    info = catalog.find(java_type.name) if catalog.owns(java_type.name) else None
    if info is None or not info.is_interface or catalog.subtypes(info.name) or not catalog.is_visible(info.name, None):
        return []
    getters = {method.name: method for method in info.methods if method.modifiers & ABSTRACT}
    if any(method.parameters or not _PREFIX.match(name) for name, method in getters.items()):
        return []
    return [getters[name] for name in sorted(getters)] if getters and catalog.find(_PROXY_FACTORY) else []


class MockProjection(MockValue):
    """A proxy over a map of values."""

    def __init__(self, factory: NodeFactory, spec: MockValueSpec, getters: Sequence[Method]) -> None:
        self._getters = getters
        super().__init__(factory, spec)

    @functools.cached_property
    def _members(self) -> list[MockValue]:
        spec = self.spec
        types = {decapitalized(_PREFIX.sub("", each.name)): each.returns.concrete() for each in self._getters}
        steps = steps_apart(self.factory.fixtures.catalog, types, is_stored=True)
        called = {each.name for each in self._getters if (each.owner, each.name) in self.factory.hints.called_methods}
        return [
            self.factory.create(
                MockValueSpec(
                    path=(*spec.path, name),
                    label=f"{spec.label}'s {name}",
                    name=name,
                    type=java_type,
                    owner=spec.label,
                    is_filled=len(spec.path) < _MAX_DEPTH,
                    is_read=getter.name in called,
                    subject=spec.type.simple_name,
                    step=steps.get(name, 0),
                )
            )
            for getter, (name, java_type) in zip(self._getters, types.items(), strict=False)
        ]

    def _children(self, shape: Value) -> list[MockValue]:
        return self._members if shape is Shape.PRESENT else []

    def _build(self, case: Case) -> Expression:
        if any(case.touches(member.spec.path) for member in self._members) or len(self.spec.path) > _MAX_DEPTH - 2:
            return self._proxy(case)
        return self.factory.fixtures.factory(self.spec.type, self._factory_body)

    def _factory_body(self) -> Expression:
        spec = MockValueSpec(path=("factory", "", ""), label="", name="", type=self.spec.type)
        return MockProjection(self.factory.for_any_endpoint(), spec, self._getters)._proxy(Case())

    def _proxy(self, case: Case) -> Expression:
        puts = tuple(Edit("call", "put", (member.spec.name, member.build(case))) for member in self._members)
        values = Edited(New("java.util.HashMap", is_generic=True), puts, _VALUES)
        return Call(New(_PROXY_FACTORY), "createProjection", (ClassOf(self.spec.type.name), values))
