"""A body that is a JSON Patch: one operation on a property of the object that the handler patches."""

import dataclasses
import functools

from autotest.search.core.case import Case, Option, Shape, Value
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.object_fields import bound_fields
from autotest.search.inputs.options import Choices, mistake
from autotest.search.inputs.request_values import Data, RequestValue, request_value
from autotest.search.inputs.scalars import scalar_kind

_UNKNOWN = "unknownProperty"


class RequestPatch(RequestValue):
    """Its type is that of the patched object, and the value of its slot is the name of the property to replace."""

    @functools.cached_property
    def _properties(self) -> dict[Value, RequestValue]:
        """Those that a client would usually send come first."""
        fields = bound_fields(self.rules, self.spec) if self.rules.catalog.owns(self.spec.type.name) else {}
        scalars = [(name, spec) for name, spec in fields.items() if scalar_kind(self.rules.catalog, spec.type)]
        return {
            name: request_value(self.rules, dataclasses.replace(spec, is_sent=True, is_read=True))
            for name, spec in sorted(scalars, key=lambda field: (field[0] == "id", not field[1].is_sent))
        }

    def _choices(self) -> Choices:
        options = [Option(name, f"replaces {name}") for name in self._properties]
        options.append(Option(_UNKNOWN, "removes an unknown property", is_notable=True))
        options += [Option(Shape.EMPTY, "is empty"), mistake(Shape.MALFORMED, "is malformed")]
        return Choices(ValueKind.SHAPE, next(iter(self._properties), Shape.EMPTY), options)

    def _children(self, shape: Value) -> list[RequestValue]:
        return [self._properties[shape]] if shape in self._properties else []

    def _build(self, case: Case) -> Data:
        name = case.value_of(self.slot)
        if isinstance(name, Shape):
            return [] if name is Shape.EMPTY else Shape.ABSENT
        value = self._properties[name].build(case) if name in self._properties else Shape.ABSENT
        path = "/" + str(name).replace("~", "~0").replace("/", "~1")
        if value is Shape.ABSENT:
            return [{"op": "remove", "path": path}]
        return [{"op": "replace", "path": path, "value": value}]
