"""A value of one of Kotlin's sealed types, which the search tries as each of its subclasses."""

import dataclasses
import functools

from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType
from autotest.search.core.case import Case, Value
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.options import Choices, state
from autotest.search.mocks.mock_node import MockValue, MockValueSpec, NodeFactory


class MockVariants(MockValue):
    """Its slot holds the simple name of a subclass."""

    def __init__(self, factory: NodeFactory, spec: MockValueSpec, subclasses: list[JavaType]) -> None:
        self._subclasses = {each.simple_name: each for each in subclasses}
        super().__init__(factory, spec)

    def _choices(self) -> Choices:
        options = [*(state(name, name) for name in self._subclasses), *self._null_option()]
        usual = options[0] if self.spec.is_filled else options[-1]
        return Choices(ValueKind.ENUM, usual.value, options)

    @functools.cached_property
    def _variants(self) -> dict[Value, MockValue]:
        variants: dict[Value, MockValue] = {}
        for name, subclass in self._subclasses.items():
            spec = dataclasses.replace(self.spec, path=(*self.spec.path, name), type=subclass, is_filled=True)
            variant = variants[name] = self.factory.create(spec)
            variant.slot = dataclasses.replace(variant.slot, options=())  # this node's slot says whether it is null
        return variants

    def _children(self, shape: Value) -> list[MockValue]:
        return [self._variants[shape]] if shape in self._variants else []

    def _build(self, case: Case) -> Expression:
        [chosen] = self.children(case) or list(self._variants.values())[:1]
        return chosen.build(case)
