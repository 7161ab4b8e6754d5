"""Gathers the mocks of a context, so that each injection point finds exactly one bean."""

from collections.abc import Collection

from autotest.jvm.catalog import Catalog
from autotest.model.java_types import JavaType, capitalized, decapitalized, package_of
from autotest.spring.contexts.plan import Mock


class MockFields:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._wanted: dict[tuple[str, str], JavaType] = {}  # by class and qualifier
        self._injected_as: dict[str, str] = {}
        self._taken = {"mvc", "client"}

    def add(self, java_type: JavaType, qualifier: str = "", injected_as: str = "") -> None:
        earlier = self._wanted.setdefault((java_type.name, qualifier), java_type)
        if earlier != java_type:  # a raw type fits every injection point
            self._wanted[java_type.name, qualifier] = JavaType(java_type.name)
        if injected_as:
            self._injected_as.setdefault(java_type.name, injected_as)

    def finish(self, real: Collection[str]) -> tuple[Mock, ...]:
        mocks = []
        for (name, qualifier), java_type in sorted(self._wanted.items()):
            others = [other for other in self._wanted if other != (name, qualifier)]
            is_covered = any(self._is_a(other, name) for other in (*real, *(other for other, _ in others)))
            has_named_twin = any(other == name for other, _ in others)
            if is_covered and not qualifier and (self._catalog.owns(name) or has_named_twin):
                continue
            mock = self.field_for(java_type, qualifier if has_named_twin else "")
            bean_name = qualifier or (self._injected_as.get(name, mock.field) if is_covered else "")
            mocks.append(Mock(mock.field, java_type, bean_name))
        return tuple(sorted(mocks, key=lambda mock: mock.field))

    def field_for(self, java_type: JavaType, hint: str = "") -> Mock:
        simple = java_type.name.rpartition(".")[2].replace("$", "")
        if simple[0] == "I" and simple[1:2].isupper() and simple[2:3].islower():
            simple = simple[1:]
        name = hint if hint.isidentifier() else decapitalized(simple.removesuffix("Impl") or simple)
        for part in reversed(package_of(java_type.name).split(".")):
            name = part + capitalized(name) if name in self._taken else name
        self._taken.add(name)
        return Mock(name, java_type)

    def _is_a(self, name: str, supertype: str) -> bool:
        info = self._catalog.find(name)
        return info is not None and supertype in info.supertypes
