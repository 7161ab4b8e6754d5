"""The values that mocks answer with and that callers carry, as trees of Java expressions."""

import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from autotest.jvm.classes import Annotations
from autotest.libraries.rule import Container, Content
from autotest.model.expressions import ArrayOf, Call, Constant, Edit, Edited, Expression, New, Static
from autotest.model.java_types import ARRAY, STRING, JavaType
from autotest.search import name_guesses
from autotest.search.core.case import Case, Option, Origin, Path, Shape, Slot, Value
from autotest.search.inputs.code_hints import CodeHints
from autotest.search.inputs.constraints import DEFAULT_GROUP, read_constraints
from autotest.search.inputs.properties import Blueprint, Property
from autotest.search.inputs.request_scalars import distinct
from autotest.search.inputs.scalars import (
    FUTURE_MOMENT,
    ISO_PATTERNS,
    NUMBER_KINDS,
    RELATIVE_DAYS,
    STORED_MOMENT,
    TIME_KINDS,
    fits,
    moment_text,
    scalar_expression,
    scalar_kind,
)
from autotest.search.mocks.fixtures import Fixtures

_MAX_DEPTH = 7
_MAPS = ("java.util.Map", "java.util.HashMap", "java.util.LinkedHashMap")
GRANTED_AUTHORITY = "org.springframework.security.core.authority.SimpleGrantedAuthority"


@dataclass(frozen=True, slots=True)
class Site:
    """Where a stored value stands."""

    path: Path
    label: str
    name: str
    type: JavaType
    annotations: Annotations = Annotations()
    is_filled: bool = True  # by default; else it is null, or an empty container
    is_read: bool = True
    is_answer: bool = False  # a mock's whole answer, or what its container holds
    is_second: bool = False  # the second entry of a list, which needs an id of its own


@dataclass(frozen=True, slots=True)
class Store:
    """What is the same for all stored values of one endpoint. Without clues, nothing counts as read."""

    fixtures: Fixtures
    hints: CodeHints | None = None
    authorities: tuple[str, ...] = ()


class MockValue:
    """A value that nothing can vary, and the base of the other nodes."""

    def __init__(self, store: Store, site: Site, expression: Expression = None) -> None:
        self.store, self.site, self._expression = store, site, expression
        kind, default, options = self._choices()
        origin: Origin = "caller" if site.path[0] == "caller" else "answer"
        self.slot = Slot(site.path, site.label, origin, kind, default, tuple(distinct(options, default)), site.is_read)

    def slots(self, case: Case) -> Iterator[Slot]:
        yield self.slot
        for child in self._children(case.value_of(self.slot)):
            if child.site.is_read or case.touches(child.site.path):
                yield from child.slots(case)

    def build(self, case: Case) -> Expression:
        if not case.touches(self.site.path):
            return self._usual
        return None if case.value_of(self.slot) is Shape.NULL else self._build(case)

    @functools.cached_property
    def _usual(self) -> Expression:
        return None if self.slot.default is Shape.NULL else self._build(Case())

    def _build(self, case: Case) -> Expression:
        return self._expression

    def _children(self, shape: Value) -> list["MockValue"]:
        return []

    def _choices(self) -> tuple[str, Value, list[Option]]:
        default = Shape.PRESENT if self.site.is_filled else Shape.NULL
        return "shape", default, [Option(Shape.PRESENT, "is set"), *self._null()]

    def _null(self) -> list[Option]:
        if self.site.type.is_primitive or self.site.path[-1] in ("0", "1", "value"):
            return []
        return [Option(Shape.NULL, "is null", is_realistic=False)]


class MockScalar(MockValue):
    def __init__(self, store: Store, site: Site, kind: str) -> None:
        self._kind = kind
        super().__init__(store, site)

    def _choices(self) -> tuple[str, Value, list[Option]]:
        default, options = self._values()
        return self._kind, default, [*options, *self._null()]

    def _values(self) -> tuple[Value, list[Option]]:
        site, kind, catalog = self.site, self._kind, self.store.fixtures.catalog
        constraints = read_constraints(catalog, site.annotations, (DEFAULT_GROUP,))
        is_other = site.is_second and name_guesses.is_identifier(site.name)
        if kind in NUMBER_KINDS:
            number = int if kind == "integer" else float
            usual = name_guesses.OTHER_ID if is_other else name_guesses.example_number(site.name, is_stored=True)
            others = [Option(number(value)) for value in (0, 1)]
            if name_guesses.is_identifier(site.name):
                others = [Option(number(name_guesses.OTHER_ID), "is another one")]
            return number(constraints.fit_number(usual, kind == "integer")), others
        if kind == "boolean":
            return name_guesses.example_truth(site.name), [Option(True), Option(False)]
        if kind == "enum":
            info = catalog.find(site.type.name)
            assert info is not None
            return info.constants[0], [Option(name, f"is {name}") for name in info.constants]
        if kind in TIME_KINDS:
            return self._moments(FUTURE_MOMENT if name_guesses.lies_ahead(site.name) else STORED_MOMENT)
        if kind == "uuid":
            return name_guesses.OTHER_UUID if is_other else name_guesses.UUID, [
                Option(name_guesses.OTHER_UUID, "is another one")
            ]
        if kind != "text":
            return "a" if kind == "char" else "PT15M", []
        text = (
            str(name_guesses.OTHER_ID) if is_other else constraints.fit_text(name_guesses.example_text(site.name, True))
        )
        text = constraints.fit_text("Cedar") if site.is_second and site.name == "name" else text
        roles = self.store.authorities if site.name == "authority" else ()
        options = [Option("", "is empty", is_realistic=False), *map(Option, roles), Option("1")]
        if self.store.hints and self.store.hints.uses_bcrypt and re.search("(?i)password|pwd", site.name):
            options.insert(0, Option(name_guesses.PASSWORD_HASH, "matches"))
        return text, options

    def _moments(self, usual: datetime) -> tuple[Value, list[Option]]:
        pattern = ISO_PATTERNS[self._kind]
        options = [Option(moment_text(STORED_MOMENT, self._kind, pattern), "is in the past")]
        options.append(Option(moment_text(FUTURE_MOMENT, self._kind, pattern), "is in the future"))
        if self._kind not in ("time", "month"):
            options += [Option(day, f"is {day}") for day in RELATIVE_DAYS if day != "today" or self._kind == "date"]
        return moment_text(usual, self._kind, pattern), options

    def _build(self, case: Case) -> Expression:
        value = case.value_of(self.slot)
        return scalar_expression(
            self.site.type, self._kind, value if fits(self.site.type, self._kind, value) else self.slot.default
        )


class MockContainer(MockValue):
    def __init__(self, store: Store, site: Site, container: Container, element: JavaType) -> None:
        self._container, self._element = container, element
        super().__init__(store, site)

    def _choices(self) -> tuple[str, Value, list[Option]]:
        is_answer = self.site.is_answer
        if not self._container.holds_many:
            absent = [Option(Shape.EMPTY, "does not exist" if is_answer else "is empty", is_notable=is_answer)]
            return "shape", Shape.ONE, absent if self._container.empty else []
        none, one, two = ("is empty", "has one entry", "has two entries")
        options = [Option(Shape.EMPTY, none, is_notable=is_answer), Option(Shape.ONE, one), Option(Shape.TWO, two)]
        return "shape", Shape.ONE if self.site.is_filled else Shape.EMPTY, options + self._null()

    @functools.cached_property
    def entries(self) -> list[MockValue]:
        site = self.site
        entry = dataclasses.replace(site, type=self._element, annotations=Annotations(), is_filled=True)
        if not self._container.holds_many:
            return [mock_value(self.store, dataclasses.replace(entry, path=(*site.path, "value")))]
        noun = noun_of(self._element) if self.store.fixtures.catalog.owns(self._element.name) else "entry"
        first = dataclasses.replace(
            entry, path=(*site.path, "0"), label=f"the {noun}", name=site.name.removesuffix("List").removesuffix("s")
        )
        second = dataclasses.replace(first, path=(*site.path, "1"), label=f"the second {noun}", is_second=True)
        return [mock_value(self.store, first), mock_value(self.store, second)]

    def _children(self, shape: Value) -> list[MockValue]:
        return self.entries[: 1 if shape is Shape.ONE else 2] if shape in (Shape.ONE, Shape.TWO) else []

    def _build(self, case: Case) -> Expression:
        items = [item for child in self._children(case.value_of(self.slot)) if (item := child.build(case)) is not None]
        if not self._container.holds_many:
            return self._container.make(Content(items[0], self._element)) if items else self._container.empty
        if self.site.type.name == ARRAY:
            return ArrayOf(self._element.erased, tuple(items))
        listed = self.store.fixtures.list_of(items)
        is_changed = not self.site.is_answer or (self.store.hints is not None and self.store.hints.changes_lists)
        if items and is_changed and self.site.type.simple_name in ("List", "Collection"):
            listed = New("java.util.ArrayList", (listed,), True)
        return self._container.make(Content(listed, self._element, len(items)))


class MockMap(MockValue):
    def _choices(self) -> tuple[str, Value, list[Option]]:
        default = Shape.ONE if self.site.is_answer or self.site.path[0] in ("attribute", "session") else Shape.EMPTY
        return "shape", default, [Option(Shape.EMPTY, "is empty"), Option(Shape.ONE, "is filled")]

    @functools.cached_property
    def _entries(self) -> Mapping[str, MockValue]:
        site, declared = self.site, self.site.type.argument(1)
        keys = (self.store.hints.map_keys if self.store.hints and len(site.path) < 4 else {}) or {"name": None}
        key_type = self.store.fixtures.catalog.find(site.type.argument().name)
        keys = dict.fromkeys(key_type.constants) if key_type and key_type.is_enum else keys
        return {
            key: mock_value(
                self.store,
                Site(
                    (*site.path, key), key, key, declared if declared.simple_name != "Object" else looked_up or STRING
                ),
            )
            for key, looked_up in keys.items()
            if key_type and (key_type.is_enum or site.type.argument().simple_name in ("String", "Object"))
        }

    def _children(self, shape: Value) -> list[MockValue]:
        return list(self._entries.values()) if shape is Shape.ONE else []

    def _build(self, case: Case) -> Expression:
        is_jdks = self.site.type.name.startswith("java.")
        empty = New("java.util.LinkedHashMap", (), True) if is_jdks else New(self.site.type.name)
        puts = (
            Edit("call", "put", (self._key(child.site.name), child.build(case)))
            for child in self._children(case.value_of(self.slot))
        )
        edits = tuple(puts)
        return Edited(empty, edits, self.site.type) if edits else empty

    def _key(self, name: str) -> Expression:
        key_type = self.site.type.argument()
        return Constant(key_type.name, name) if self.store.fixtures.catalog.is_a(key_type.name, "Enum") else name


class MockAuthority(MockValue):
    @functools.cached_property
    def _name(self) -> MockValue:
        site = Site((*self.site.path, "authority"), "the caller's authority", "authority", STRING)
        return MockScalar(self.store, site, "text")

    def _children(self, shape: Value) -> list[MockValue]:
        return [self._name]

    def _build(self, case: Case) -> Expression:
        return New(GRANTED_AUTHORITY, (self._name.build(case),))


class MockObject(MockValue):
    """The type's factory, and then only what the case changes."""

    def __init__(self, store: Store, site: Site, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        super().__init__(store, site)

    @functools.cached_property
    def _members(self) -> dict[str, tuple[Property, MockValue]]:
        site, fixtures, hints = self.site, self.store.fixtures, self.store.hints
        members = {}
        for prop in self._blueprint.properties:
            is_read = hints is not None and hints.reads(prop.owner, prop.name) and len(site.path) < _MAX_DEPTH
            owner = site.label if site.label.count("'s") < 1 else f"the {noun_of(site.type)}"
            inner = Site(
                (*site.path, prop.name),
                f"{owner}'s {prop.name}",
                prop.name,
                prop.type,
                prop.annotations,
                fixtures.is_filled(site.type, prop),
                is_read,
                is_second=site.is_second and prop.name in (*fixtures.id_names(site.type), "name"),
            )
            if prop in self._blueprint.arguments or self._way(prop):
                members[prop.name] = (prop, mock_value(self.store, inner))
        return members

    def _children(self, shape: Value) -> list[MockValue]:
        return [member for _, member in self._members.values()] if shape is Shape.PRESENT else []

    def _build(self, case: Case) -> Expression:
        site, fixtures = self.site, self.store.fixtures
        changed = [
            (p, node) for p, node in self._members.values() if case.touches(node.site.path) or node.site.is_second
        ]
        is_editable = all(
            self._way(prop) not in (None, "builder") and not (prop in self._blueprint.arguments and not prop.setter)
            for prop, _ in changed
        )
        if site.type.arguments or not is_editable:
            return self.construct(case)
        factory = fixtures.factory(site.type, lambda: self._fresh().construct(Case()))
        edits = tuple(edit for prop, node in changed for edit in self._edits(prop, node, case))
        return Edited(factory, edits, site.type) if edits else factory

    def construct(self, case: Case) -> Expression:
        blueprint, java_type = self._blueprint, self.site.type
        rest = [
            (p, node)
            for p, node in self._members.values()
            if p not in blueprint.arguments and self._is_set(p, node, case)
        ]
        made: Expression
        if blueprint.constructor:
            arguments = tuple(self._members[prop.name][1].build(case) for prop in blueprint.arguments)
            made = New(java_type.name, arguments, bool(java_type.arguments))
        elif blueprint.builder_methods:
            made = Static(java_type.name, "builder")
            for prop, node in rest:
                made = Call(made, prop.name, (node.build(case),)) if self._way(prop) == "builder" else made
            made = Call(made, "build")
        else:
            made = self.store.fixtures.instantiated(java_type)
        edits = tuple(edit for prop, node in rest for edit in self._edits(prop, node, case))
        return Edited(made, edits, java_type) if edits else made

    def _fresh(self) -> "MockObject":
        """A factory is the same for every endpoint."""
        site = Site(("factory",), "", "", self.site.type)
        return MockObject(Store(self.store.fixtures), site, self._blueprint)

    def _is_set(self, prop: Property, node: MockValue, case: Case) -> bool:
        if case.touches(node.site.path):
            return True
        is_empty = node.slot.default is Shape.EMPTY
        if node.build(case) is None or (is_empty and self.store.fixtures.starts_filled(self.site.type, prop)):
            return False
        return (
            self._way(prop) != "reflect"
            or not any(other.setter for other in self._blueprint.properties)
            or prop.name == "id"
        )

    def _way(self, prop: Property) -> str | None:
        if prop.name in self._blueprint.builder_methods and not prop.setter:
            return "builder"
        if prop.setter or prop.is_public:
            return "call" if prop.setter else "field"
        if prop.getter and self.store.fixtures.has_live_collection(self.site.type, prop):
            return "add"
        return None if prop.is_final else "reflect"

    def _edits(self, prop: Property, node: MockValue, case: Case) -> Iterator[Edit]:
        match self._way(prop):
            case "call":
                yield Edit("call", prop.setter or "", (node.build(case),))
            case "field":
                yield Edit("field", prop.name, (node.build(case),))
            case "reflect":
                yield Edit("reflect", prop.name, (node.build(case),))
            case "add":
                for entry in node._children(case.value_of(node.slot)):
                    yield Edit("add", prop.getter or "", (entry.build(case),))


def noun_of(java_type: JavaType) -> str:
    words = name_guesses.words_of(java_type.simple_name).split()
    return " ".join(words[:-1] if len(words) > 1 and words[-1] in ("entity", "dto", "vo", "do", "po", "bo") else words)


def mock_value(store: Store, site: Site) -> MockValue:
    fixtures, java_type = store.fixtures, site.type
    catalog, libraries = fixtures.catalog, fixtures.libraries
    if kind := scalar_kind(catalog, java_type):
        return MockScalar(store, site, kind)
    if java_type.erased in libraries.values:
        return MockValue(store, site, libraries.values[java_type.erased])
    if container := libraries.containers.get("java.util.List" if java_type.name == ARRAY else java_type.name):
        return MockContainer(store, site, container, java_type.argument())
    is_librarys = not catalog.owns(java_type.name) and not java_type.arguments and fixtures.concrete(java_type)
    if java_type.name in _MAPS or (is_librarys and catalog.is_a(java_type.name, "Map")):
        return MockMap(store, site)
    if is_librarys and catalog.is_a(java_type.name, "List"):  # a JSON library's array
        copied = Container(lambda many: New(java_type.name, (many.expression,)), holds_many=True)
        return MockContainer(
            store, site, copied, JavaType("java.lang.Long") if name_guesses.is_identifier(site.name) else STRING
        )
    if java_type.simple_name in ("GrantedAuthority", "SimpleGrantedAuthority"):
        return MockAuthority(store, site)
    if java_type.simple_name in ("Object", "Serializable") and (
        site.is_answer or len(site.path) > 2 and site.path[-1] in "01"
    ):
        return MockScalar(store, dataclasses.replace(site, type=STRING), "text")
    if concrete := fixtures.concrete(java_type):
        return MockObject(store, dataclasses.replace(site, type=concrete), fixtures.blueprint(concrete))
    if site.is_answer and (mock := fixtures.chained_mock(java_type)):
        return MockValue(store, site, mock)
    return MockValue(store, dataclasses.replace(site, is_filled=False))
