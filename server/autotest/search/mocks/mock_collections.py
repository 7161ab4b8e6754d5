"""The values in a mock's answer that hold others: optionals and their like, lists and maps."""

import dataclasses
import functools
from collections.abc import Mapping

from autotest.jvm import kotlin
from autotest.jvm.classes import Annotations
from autotest.libraries.rule import Container, Content
from autotest.model.expressions import ArrayOf, Constant, Edit, Edited, Expression, New
from autotest.model.java_types import ARRAY, STRING, JavaType
from autotest.search import name_guesses
from autotest.search.core.case import Case, Option, Shape, Value, last_name
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.inputs.options import ENTRY_NAMES, FIRST_ENTRY, SECOND_ENTRY, Choices, entry_count, state
from autotest.search.mocks.mock_node import CONTENT, MockValue, MockValueSpec, NodeFactory
from autotest.search.words import words_of

_ENTRIES_OF_ALL_PAGES = 137  # with any usual page size, the total, the size and the count of pages all differ
# A real page that others follow is full, so what goes wrong with this one is no finding.
_MORE_PAGES = Option(Shape.MORE_PAGES, "has more pages", is_notable=True, is_realistic=False)
_MAX_DEPTH_OF_HINTED_KEYS = 3  # a deeper map gets one key, or maps inside maps would multiply


class MockWrapper(MockValue):
    """A container of one value, such as an `Optional`, a future or a `Mono`."""

    def __init__(self, factory: NodeFactory, spec: MockValueSpec, container: Container, element: JavaType) -> None:
        self._container = container
        self._element = element
        super().__init__(factory, spec)

    def _choices(self) -> Choices:
        if not self._container.empty:
            options = []
        elif self.spec.is_answer:
            options = [Option(Shape.EMPTY, "does not exist", is_notable=True)]
        else:
            options = [state(Shape.EMPTY, "empty")]
        return Choices(ValueKind.SHAPE, Shape.ONE, options)

    @functools.cached_property
    def _content(self) -> MockValue:
        return self.factory.create(_element_spec(self.spec, CONTENT, self._element))

    def _children(self, shape: Value) -> list[MockValue]:
        return [self._content] if entry_count(shape) else []

    def _build(self, case: Case) -> Expression:
        content = self._content.build(case) if self.children(case) else None
        if content is None:
            return self._container.empty
        return self._container.make(Content(content, self._element))


class MockList(MockValue):
    """A container of none, one or two entries: a collection, an array, a stream or a page."""

    def __init__(self, factory: NodeFactory, spec: MockValueSpec, container: Container, element: JavaType) -> None:
        self._container = container
        self._element = element
        super().__init__(factory, spec)
        self.slot = dataclasses.replace(self.slot, meaning=self._meaning)

    def _meaning(self, shape: Value) -> str:
        """As in "there are no orders" and "the order has one line"."""
        count = {Shape.EMPTY: "no", Shape.ONE: "one", Shape.TWO: "two"}.get(shape) if isinstance(shape, Shape) else None
        if self.factory.fixtures.catalog.owns(self._element.name):
            noun = name_guesses.noun_of(self._element.simple_name)
        else:
            noun = words_of(name_guesses.entry_name(self.spec.name)) if self.spec.name.endswith("s") else ""
        if noun and self.spec.is_answer and self.factory.fixtures.catalog.owns(self._element.name):
            noun = name_guesses.qualified_noun(noun, self.spec.name)
        if not noun or not (count or shape is Shape.MORE_PAGES):
            return ""
        counted = f"{count} {noun if shape is Shape.ONE else name_guesses.plural_of(noun)}"
        if self.spec.owner:
            is_telling = words_of(self.spec.name).startswith(noun) or noun.endswith(words_of(self.spec.name)[:-1])
            return f"{self.spec.owner} has {counted}" if is_telling else ""
        if not self.spec.is_answer:
            return ""
        if shape is Shape.MORE_PAGES:
            return f"the {name_guesses.plural_of(noun)} fill more pages"
        return f"there {'is' if shape is Shape.ONE else 'are'} {counted}"

    def _choices(self) -> Choices:
        options = [
            state(Shape.EMPTY, "empty", is_notable=self.spec.is_answer),
            Option(Shape.ONE, "has one entry"),
            Option(
                Shape.TWO, "has two entries", is_notable=self.spec.is_answer and self.factory.hints.combines_entries
            ),
            *([_MORE_PAGES] if self._has_total else []),
            *self._null_option(),
        ]
        return Choices(ValueKind.SHAPE, Shape.ONE if self.spec.is_filled else Shape.EMPTY, options)

    @property
    def _has_total(self) -> bool:
        """Whether it is a page, which also says how many entries there are in all."""
        one, many = (Content(None, self._element, size, self.spec.paging) for size in (1, _ENTRIES_OF_ALL_PAGES))
        return self.spec.is_answer and self._container.make(one) != self._container.make(many)

    @functools.cached_property
    def _entries(self) -> list[MockValue]:
        is_own_class = self.factory.fixtures.catalog.owns(self._element.name)
        noun = name_guesses.noun_of(self._element.simple_name) if is_own_class else "entry"
        first = dataclasses.replace(
            _element_spec(self.spec, FIRST_ENTRY, self._element),
            label=f"the {noun}",
            name=name_guesses.entry_name(self.spec.name),
            owner="",
        )
        second_path = (*self.spec.path, SECOND_ENTRY)
        second = dataclasses.replace(first, path=second_path, label=f"the second {noun}", is_second=True)
        return [self.factory.create(first), self.factory.create(second)]

    def _children(self, shape: Value) -> list[MockValue]:
        count = entry_count(shape)
        return self._entries[:count] if count else []

    def _build(self, case: Case) -> Expression:
        built = [child.build(case) for child in self.children(case)]
        items = [item for item in built if item is not None]
        if self.spec.type.name == ARRAY:
            return ArrayOf(self._element.erased, tuple(items))
        listed = self.factory.fixtures.list_of(items)
        may_be_changed = not self.spec.is_answer or self.factory.hints.changes_lists
        if items and may_be_changed and self.spec.type.simple_name in ("List", "Collection"):
            listed = New("java.util.ArrayList", (listed,), is_generic=True)  # `List.of` cannot be changed
        total = _ENTRIES_OF_ALL_PAGES if case.value_of(self.slot) is Shape.MORE_PAGES else len(items)
        return self._container.make(Content(listed, self._element, total, self.spec.paging))


class MockMap(MockValue):
    """A map that is either empty or holds the keys that the code looks up."""

    def _choices(self) -> Choices:
        is_filled = self.spec.is_answer or self.spec.path[0] in (Place.ATTRIBUTE, Place.SESSION)
        is_row = self.spec.is_answer and last_name(self.spec.path) in ENTRY_NAMES  # it has all of its columns
        options = [] if is_row else [state(Shape.EMPTY, "empty"), state(Shape.ONE, "filled")]
        return Choices(ValueKind.SHAPE, Shape.ONE if is_filled else Shape.EMPTY, options)

    def _keys(self) -> Mapping[str, JavaType | None]:
        """Each key, with the type that the code expects under it where that is known."""
        key_type = self.spec.type.argument()
        info = self.factory.fixtures.catalog.find(key_type.name)
        if info and info.is_enum:
            return dict.fromkeys(info.constants)
        if info is None or key_type.simple_name not in ("String", "Object"):
            return {}
        if self.factory.hints.map_keys and len(self.spec.path) <= _MAX_DEPTH_OF_HINTED_KEYS:
            return self.factory.hints.map_keys
        return {"name": None}

    @functools.cached_property
    def _entries(self) -> list[MockValue]:
        declared = self.spec.type.argument(1)
        entries = []
        for key, looked_up in self._keys().items():
            value_type = (looked_up or STRING) if declared.simple_name == "Object" else declared
            spec = MockValueSpec(path=(*self.spec.path, key), label=key, name=key, type=value_type)
            spec = dataclasses.replace(spec, annotations=kotlin.of_elements(self.spec.annotations))
            entries.append(self.factory.create(spec))
        return entries

    def _children(self, shape: Value) -> list[MockValue]:
        return self._entries if shape is Shape.ONE else []

    def _build(self, case: Case) -> Expression:
        map_type = self.spec.type
        is_from_jdk = map_type.name.startswith("java.")
        empty = New("java.util.LinkedHashMap", is_generic=True) if is_from_jdk else New(map_type.name)
        puts = [Edit("call", "put", (self._key(entry.spec.name), entry.build(case))) for entry in self.children(case)]
        return Edited(empty, tuple(puts), map_type) if puts else empty

    def _key(self, name: str) -> Expression:
        key_type = self.spec.type.argument()
        return Constant(key_type.name, name) if self.factory.fixtures.catalog.is_a(key_type.name, "Enum") else name


def _element_spec(container: MockValueSpec, name_in_path: str, element: JavaType) -> MockValueSpec:
    path = (*container.path, name_in_path)
    return dataclasses.replace(
        container, path=path, type=element, annotations=Annotations(), is_filled=True, paging=None
    )
