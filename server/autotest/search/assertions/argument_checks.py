"""What a test can assert about an object that the code under test passed to a mock."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autotest.jvm.classes import InstructionKind
from autotest.jvm.protocol import Snapshot
from autotest.model.expressions import Edited, Expression, integer
from autotest.model.java_types import JavaType, decapitalized
from autotest.search.assertions.literals import LiteralWriter, id_first, id_getter, is_array
from autotest.search.assertions.scenario import ArgumentCheck, ArgumentCheckKind
from autotest.search.core.context import SearchContext
from autotest.search.name_guesses import is_paging_getter

_MOST_ITEM_PROPERTIES = 4  # each takes a long line of the test
_SHUFFLED_BY_EACH_JVM = "java.util.ImmutableCollections"  # what `Map.of` makes
_SIGN_IN_GETTERS = ("getPrincipal", "getCredentials")
_EVENT_GETTERS = ("getSource", "getTimestamp")  # Spring's own
_GETTER_PREFIX = re.compile("^(get|is)(?=[A-Z])")


def property_name(getter: str) -> str:
    return decapitalized(_GETTER_PREFIX.sub("", getter))


class ArgumentChecks:
    """Reads checks off the snapshots of an argument. It leaves out what only repeats the test's own factories."""

    def __init__(self, context: SearchContext, literals: LiteralWriter) -> None:
        self._context = context
        self._literals = literals

    def stable_over(self, by_replay: Sequence[Snapshot | None]) -> list[ArgumentCheck]:
        """The checks that hold in every replay. A property whose value varies is only checked not to be null."""
        first, *others = [list(self._checks(snapshot)) if snapshot else [] for snapshot in by_replay]
        stable = []
        for check in first:
            if all(check in checks for checks in others):
                stable.append(check)
            elif check.getters and check.kind in (ArgumentCheckKind.EQUALS, ArgumentCheckKind.NOT_NULL):
                stable.append(ArgumentCheck(check.getters, ArgumentCheckKind.NOT_NULL))
            elif check.kind is ArgumentCheckKind.EQUALS and (size := _shared_size(by_replay)) is not None:
                stable.append(ArgumentCheck((), ArgumentCheckKind.SIZE, integer(size)))
        return list(dict.fromkeys(stable))

    def _checks(self, snapshot: Snapshot) -> Iterator[ArgumentCheck]:
        if snapshot.getters is None:
            yield from self.container_checks((), snapshot)
            return
        factory_values = self._factory_values(snapshot)
        constant_getters = self._constant_getters(snapshot.type) if snapshot.is_fixture else set()
        is_library_page = snapshot.type.endswith(("Page", "PageRequest")) and not self._context.catalog.owns(
            snapshot.type
        )
        for getter, value in id_first(snapshot):
            if getter in constant_getters and value is not None and value.text is not None:
                continue
            if is_library_page and getter == "getSort" and value and value.text not in (None, "UNSORTED"):
                yield ArgumentCheck((getter,), ArgumentCheckKind.READS, value.text)
            if is_library_page and not is_paging_getter(getter):
                continue
            if snapshot.type.endswith(".UsernamePasswordAuthenticationToken") and getter not in _SIGN_IN_GETTERS:
                continue
            if getter in _EVENT_GETTERS and self._context.catalog.is_a(snapshot.type, "ApplicationEvent"):
                continue
            for check in self._property_checks(getter, value, factory_values):
                if len(check.getters) > 1 and not self._can_chain(snapshot.type, *check.getters[:2]):
                    check = ArgumentCheck((getter,), ArgumentCheckKind.NOT_NULL)
                yield replace(check, is_untouched=False) if getter == id_getter(snapshot) else check

    def _can_chain(self, owner: str, getter: str, following: str) -> bool:
        """Whether the type that the getter declares has the next one. That of its value may have more."""
        catalog = self._context.catalog
        info = catalog.find(owner)
        declared = (catalog.find(each.returns.name) for each in (info.methods_named(getter) if info else ()))
        return any(each and each.methods_named(following) for each in declared)

    def _property_checks(
        self, getter: str, value: Snapshot | None, factory_values: dict[str, Expression]
    ) -> Iterator[ArgumentCheck]:
        is_set_by_factory = getter in factory_values
        if value is None:
            if is_set_by_factory:  # so the code under test has cleared it
                yield ArgumentCheck((getter,), ArgumentCheckKind.EQUALS, None)
        elif value.text is not None:
            expected = self._literals.of(value)
            kind = ArgumentCheckKind.NOT_NULL if expected is None else ArgumentCheckKind.EQUALS
            is_untouched = is_set_by_factory and factory_values[getter] == expected
            yield ArgumentCheck((getter,), kind, expected, is_untouched=is_untouched)
        elif value.getters is not None:
            if not is_set_by_factory:
                yield self._reference_check(getter, value)
        elif value.size or value.entries:
            yield from self.container_checks((getter,), value)

    def _reference_check(self, getter: str, other: Snapshot) -> ArgumentCheck:
        """An object that the argument refers to is known by its id."""
        if expected := self._literals.of((other.getters or {}).get(id_getter(other))):
            return ArgumentCheck((getter, id_getter(other)), ArgumentCheckKind.EQUALS, expected)
        return ArgumentCheck((getter,), ArgumentCheckKind.NOT_NULL)

    def container_checks(self, getters: tuple[str, ...], container: Snapshot) -> Iterator[ArgumentCheck]:
        entries = container.entries or {}
        for key in sorted(entries) if container.type.startswith(_SHUFFLED_BY_EACH_JVM) else entries:
            value = entries[key]
            if (expected := self._literals.of(value)) is not None:
                yield ArgumentCheck(getters, ArgumentCheckKind.MAP_ENTRY, expected, name=key)
        if container.size is None:
            return
        if (whole := self._literals.of(container)) is not None:
            yield ArgumentCheck(getters, ArgumentCheckKind.EQUALS, whole)
            return
        yield ArgumentCheck(getters, ArgumentCheckKind.SIZE, integer(container.size))
        if container.size == 1 and not is_array(container) and container.items and container.items[0]:
            yield from self._item_checks(getters, container.items[0])[:_MOST_ITEM_PROPERTIES]

    def _item_checks(self, getters: tuple[str, ...], item: Snapshot) -> list[ArgumentCheck]:
        """Checks of the properties that the code under test has set in a collection's only item."""
        factory_values = self._factory_values(item)
        checks = []
        for getter, value in (item.getters or {}).items():
            if value is None or value.text is None:
                continue
            expected = self._literals.of(value)
            if expected is not None and factory_values.get(getter) != expected:
                name = property_name(getter)
                checks.append(ArgumentCheck(getters, ArgumentCheckKind.ITEM_PROPERTY, expected, name=name))
        return checks

    def _constant_getters(self, class_name: str) -> set[str | None]:
        """The getters of what a factory passed to the constructor, and no code of the class can change.

        The id is not among them, since it still says which object was passed.
        """
        assigned = {
            instruction.name
            for code in self._context.catalog.code(class_name)
            if code.name != "<init>"
            for instruction in code.instructions
            if instruction.kind is InstructionKind.PUT_FIELD
        }
        arguments = self._context.fixtures.properties_of(JavaType(class_name)).arguments
        return {prop.getter for prop in arguments if prop.name not in assigned and prop.name != "id"}

    def _factory_values(self, snapshot: Snapshot) -> dict[str, Expression]:
        """By getter, what a factory set through setters. It is empty for an object that the project's code made."""
        if not snapshot.is_fixture:
            return {}
        fixtures = self._context.fixtures
        for java_type, body in fixtures.factories.values():
            if java_type.name == snapshot.type and isinstance(body, Edited):
                by_setter = {edit.member: edit.values[0] for edit in body.edits if edit.way == "call"}
                return {
                    prop.getter: by_setter[prop.setter]
                    for prop in fixtures.properties_of(java_type).properties
                    if prop.getter and prop.setter and prop.setter in by_setter
                }
        return {}


def _shared_size(by_replay: Sequence[Snapshot | None]) -> int | None:
    sizes = {snapshot.size if snapshot else None for snapshot in by_replay}
    return sizes.pop() if len(sizes) == 1 else None
