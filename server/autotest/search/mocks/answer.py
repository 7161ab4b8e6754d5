"""What one call of a mock can answer, and how tests put that into words."""

import dataclasses
import re
from collections.abc import Iterator, Mapping

from autotest.jvm import kotlin
from autotest.jvm.protocol import MockQuestion, Variant, walk_snapshots
from autotest.model.expressions import Argument, Expression, New, Throw, Unstubbed
from autotest.model.java_types import simple_name
from autotest.search import name_guesses
from autotest.search.core.case import (
    NOTHING_FOUND,
    AnswerRoot,
    Case,
    LaterCalls,
    Option,
    Shape,
    Slot,
    Throws,
    Value,
    shown,
)
from autotest.search.examples import PASSWORD
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.options import state
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.mocks.callbacks import runs_callback
from autotest.search.mocks.exceptions import ANY_FAILURE, BAD_CREDENTIALS, FAILURE_MESSAGE, exceptions_of
from autotest.search.mocks.fixed_answers import fixed_answer
from autotest.search.mocks.mock_call import MockCall
from autotest.search.mocks.mock_collections import MockList, MockWrapper
from autotest.search.mocks.mock_node import CONTENT, MockValue, MockValueSpec
from autotest.search.mocks.mock_objects import MockObject
from autotest.search.mocks.mock_values import MockValueFactory

_READABLE_KEY = re.compile(r"[A-Za-z][A-Za-z:._-]{0,39}")  # with digits, it is likely to hold an id or a token
_ROW_COUNT_EXAMPLE_NAME = "flag"  # its example is 1: one row was found or changed


class Answer:
    """The first answer of a call or, if its root is `LaterCalls`, the answer from the second call on."""

    def __init__(
        self, values: MockValueFactory, call: MockCall, root: AnswerRoot, question: MockQuestion, step: int = 0
    ) -> None:
        self.call = call
        self._fixtures = values.fixtures
        self._key = _only_text(question)
        self._takes_password = any(each and each.text == PASSWORD for each in walk_snapshots(question.arguments))
        self._is_later = isinstance(root, LaterCalls)
        self._fixed = fixed_answer(values, call, question)
        self._exceptions: Mapping[str, Expression] = exceptions_of(values, call, question.frames)
        self._noun = self._returned_noun()
        spec = MockValueSpec(
            path=(root,),
            label=self._label(),
            name=self._example_name(),
            type=call.returns,
            annotations=kotlin.nullability(call.method.annotations),
            is_answer=True,
            subject=call.mock_type.simple_name,
            step=step,
            is_new=call.is_write,
            paging=_paging_argument(call, question),
        )
        self._value = values.create(spec) if self._fixed is None else MockValue(values, spec, self._fixed)
        self.slot = self._make_slot()

    def slots(self, case: Case) -> Iterator[Slot]:
        """Its own slot and, where it returns a value, those inside that value."""
        yield self.slot
        chosen = case.value_of(self.slot)
        if chosen is not Shape.UNSTUBBED and not isinstance(chosen, Throws):
            for slot in self._value.inner_slots(case):
                is_whole_content = slot.path[1:] == (CONTENT,)  # as in a `Mono<Boolean>`
                yield dataclasses.replace(slot, meaning=self._meaning) if is_whole_content else slot

    def build(self, case: Case) -> Expression:
        """What the mock does in this case."""
        chosen = case.value_of(self.slot)
        if isinstance(chosen, Throws):
            return Throw(self._exceptions.get(chosen.exception, New(ANY_FAILURE, (FAILURE_MESSAGE,))))
        if chosen is Shape.UNSTUBBED:
            return Unstubbed()
        built = self._value.build(case)
        if self.call.is_on_spy and built == Unstubbed():
            return None  # an unstubbed spy would run the real method
        return built

    @property
    def row(self) -> MockObject | None:
        """The object that it usually answers with: alone, in a container, or as a list's first entry."""
        value = self._value
        while isinstance(value, MockWrapper | MockList) and (children := value.children(Case())):
            value = children[0]
        return value if isinstance(value, MockObject) else None

    @property
    def not_found(self) -> Shape | None:
        """The value of its slot that says that there is no such row; None if it has none."""
        values = [option.value for option in self.slot.options if option.is_realistic]
        return next((each for each in NOTHING_FOUND if each in values), None)

    def _returned_noun(self) -> str | None:
        """What the call fetches, such as "order" or "order list", if that is data of the project's own."""
        call = self.call
        container = self._fixtures.libraries.containers.get(call.returns.name)
        held = call.returns.argument() if container else call.returns
        if not self._fixtures.catalog.owns(held.name) or self._fixed is not None or call.is_write:
            return None
        noun = name_guesses.noun_of(held.simple_name)
        return f"{noun} list" if container and container.holds_many else noun

    def _label(self) -> str:
        method = self.call.name
        if self.call.is_void:
            return f"the next {method}" if self._is_later else method
        subject = f"result of {method}" if self._noun is None else self._noun
        return f"the next {subject}" if self._is_later else f"the {subject}"

    def _example_name(self) -> str:
        call = self.call
        name = name_guesses.result_name(call.name, call.mock_type.simple_name)
        if name == "Name" and self._fixtures.catalog.is_a(call.mock_type.name, "Principal"):
            return "username"
        is_integer = scalar_kind(self._fixtures.catalog, call.returns) is ValueKind.INTEGER
        if is_integer and (call.is_write or name_guesses.is_count(name)):
            return _ROW_COUNT_EXAMPLE_NAME
        return name

    def _make_slot(self) -> Slot:
        call = self.call
        default = self._value.slot.default
        options = [*self._returning_options(), *self._throwing_options()]
        if call.is_hidden:
            default, options = Shape.UNSTUBBED, []
        elif call.is_on_spy and not self._is_later:
            # Another text would be one that the real method never gives.
            options = [Option(default, "is stubbed"), *(each for each in options if not isinstance(each.value, str))]
            options = [dataclasses.replace(option, is_realistic=False) for option in options]
            default = Shape.UNSTUBBED
        elif call.is_from_filter and not self._is_later:
            options = [Option(default)]  # the filter finds no token, unless a case wants it to
            default = Shape.UNSTUBBED
        return dataclasses.replace(
            self._value.slot,
            default=default,
            options=tuple(options),
            call=call.name,
            # The second covers `list()`, whose noun is "order list".
            is_named_after_call=self._noun is None or self._noun.endswith(call.name),
            meaning=self._meaning,
        )

    def _meaning(self, value: Value) -> str:
        """What the answer says in the domain's words, where the method's name tells."""
        store, method = self.call.mock_type.simple_name, self.call.name
        if self._is_later:
            return ""
        if self._checks_password and isinstance(value, bool):
            return "the password is right" if value else "the password is wrong"
        if name_guesses.checks_permission(store, method) and isinstance(value, bool):
            return f"the caller {'has' if value else 'lacks'} the permission"
        if self.call.is_write and type(value) is int and value == 0 and name_guesses.changes_rows(method):
            return f"{method} changes no row"
        if name_guesses.reads_by_key(method) and self._noun is None and (self._key or "Cache" in store):
            key = f'"{self._key}"' if self._key else "the cached value"
            if value is Shape.NULL:
                return f"{key} is not set"
            if isinstance(value, str | int):
                return f"{key} is {shown(value)}"
        if self._authenticates and value == Throws(BAD_CREDENTIALS):
            return "the password is wrong"
        if self._noun and not self._noun.endswith(" list"):
            if value in (Shape.PRESENT, Shape.ONE):
                return name_guesses.found_fact(self._noun, method, True) or f"the {self._noun} exists"
            if value in NOTHING_FOUND and self.call.is_look_up:
                return name_guesses.found_fact(self._noun, method, False)
        of_list = self._value.slot.meaning(value) if self._value.slot.meaning else ""
        of_list = name_guesses.listed_fact(of_list, method) if self._noun else of_list
        return of_list or name_guesses.stored_fact(store, method, value)

    @property
    def _authenticates(self) -> bool:
        return BAD_CREDENTIALS in self._exceptions and self.call.name == "authenticate"

    @property
    def _checks_password(self) -> bool:
        return self.call.mock_type.simple_name.endswith("PasswordEncoder") and self.call.name == "matches"

    def _returning_options(self) -> list[Option]:
        if runs_callback(self._fixed):
            return [state(Shape.UNSTUBBED, "skipped", is_realistic=False)]
        if self.call.is_void:
            return []
        options = list(self._value.slot.options)
        if self.call.is_count and self._value.slot.default == 1:
            options.insert(0, Option(2))  # where one is refused, several are likelier than none
        # Neither need lead to a branch that would ask for a test, as in `Optional.filter`.
        if self._checks_password or (self.call.name.startswith("exists") and self.call.returns.is_primitive):
            return [dataclasses.replace(option, is_notable=True) for option in options]
        is_repository = self._fixtures.catalog.is_a(self.call.mock_type.name, "Repository")
        if is_repository and self.call.name.startswith("save"):
            return [option for option in options if option.value is not Shape.NULL]
        if is_repository and self._is_optional_list:
            return []  # Spring Data wraps an empty list, too
        if not self._null_means_not_found():
            return options
        # The method that a stub stands in for may well throw instead.
        not_found = Option(
            Shape.NULL, "does not exist", is_notable=not self.call.is_on_spy, is_realistic=self.call.may_find_nothing
        )
        return [not_found if option.value is Shape.NULL else option for option in options]

    @property
    def _is_optional_list(self) -> bool:
        is_optional = self.call.returns.simple_name == "Optional"
        return is_optional and any(isinstance(each, MockList) for each in self._value.children(Case()))

    def _null_means_not_found(self) -> bool:
        can_be_empty = any(option.value is Shape.EMPTY for option in self._value.slot.options)
        if self.call.is_declared_nullable and not can_be_empty:
            return True
        if not self.call.is_look_up or can_be_empty:
            return False
        fetches_data = self._noun is not None and not name_guesses.is_result_wrapper(self._noun)
        return fetches_data or self._is_later

    def _throwing_options(self) -> list[Option]:
        options = []
        for name in self._exceptions:
            is_notable = self._fixtures.catalog.owns(name) and self.call.has_own_code
            is_notable = is_notable or (name == BAD_CREDENTIALS and self._authenticates and self._takes_password)
            phrase = f"throws {simple_name(name)}"
            options.append(Option(Throws(name), phrase, is_notable=is_notable, is_realistic=False))
        return options


def _only_text(question: MockQuestion) -> str:
    """The call's one argument, if that reads as the name of a setting."""
    text = question.arguments[0].text if len(question.arguments) == 1 and question.arguments[0] else None
    return text if text and question.key.variant is Variant.KEY and _READABLE_KEY.fullmatch(text) else ""


def _paging_argument(call: MockCall, question: MockQuestion) -> Expression:
    for index, (parameter, passed) in enumerate(zip(call.method.parameters, question.arguments, strict=False)):
        if parameter.type.simple_name in ("Pageable", "PageRequest") and passed is not None:
            return Argument(index)
    return None
