"""Gathers the mocks of a context so that each injection point finds exactly one bean, and names the test's fields."""

from collections.abc import Collection
from typing import NamedTuple

from autotest.jvm.catalog import Catalog
from autotest.model.java_types import JavaType, capitalized, decapitalized, package_of
from autotest.spring.contexts.plan import Mock


class FieldNames:
    """Hands out the names of a test class's fields. On a clash, the later field gets its package as a prefix."""

    def __init__(self) -> None:
        self._taken = {"mvc", "client"}  # the fields that send requests

    def take(self, class_name: str, preferred: str = "") -> str:
        name = preferred if preferred.isidentifier() else _variable_name(class_name)
        for package_part in reversed(package_of(class_name).split(".")):
            if name in self._taken:
                name = package_part + capitalized(name)
        self._taken.add(name)
        return name


def _variable_name(class_name: str) -> str:
    """Gives `orderService` for `OrderService`, `IOrderService` and `OrderServiceImpl` alike."""
    simple = class_name.rpartition(".")[2].replace("$", "")
    if simple[0] == "I" and simple[1:2].isupper() and simple[2:3].islower():
        simple = simple[1:]
    return decapitalized(simple.removesuffix("Impl") or simple)


class _Need(NamedTuple):
    class_name: str
    qualifier: str


class NeededMocks:
    """The mocks that injection points ask for, before those that would be a second candidate are dropped."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._types: dict[_Need, JavaType] = {}
        self._injected_as: dict[str, str] = {}  # by class, the name of its first injection point

    @property
    def classes(self) -> list[str]:
        return [need.class_name for need in self._types]

    def add(self, java_type: JavaType, qualifier: str = "", injected_as: str = "") -> None:
        need = _Need(java_type.name, qualifier)
        earlier = self._types.setdefault(need, java_type)
        if earlier != java_type:
            self._types[need] = JavaType(java_type.name)  # a raw type fits every injection point
        if injected_as:
            self._injected_as.setdefault(java_type.name, injected_as)

    def as_fields(self, real: Collection[str], names: FieldNames) -> tuple[Mock, ...]:
        """Returns the mocks that are needed beside the `real` beans, sorted by field."""
        mocks = []
        for need, java_type in sorted(self._types.items()):
            other_mocks = [other.class_name for other in self._types if other != need]
            has_other_candidate = any(self._is_subtype(other, need.class_name) for other in (*real, *other_mocks))
            is_mocked_twice = need.class_name in other_mocks
            is_spare = has_other_candidate and (self._catalog.owns(need.class_name) or is_mocked_twice)
            if is_spare and not need.qualifier:
                continue
            field = names.take(need.class_name, need.qualifier if is_mocked_twice else "")
            bean_name = need.qualifier
            if has_other_candidate and not bean_name:
                # Among several candidates, Spring takes the one that is named like the injection point.
                bean_name = self._injected_as.get(need.class_name, field)
            mocks.append(Mock(field, java_type, bean_name))
        return tuple(sorted(mocks, key=lambda mock: mock.field))

    def _is_subtype(self, name: str, supertype: str) -> bool:
        info = self._catalog.find(name)
        return info is not None and supertype in info.supertypes
