"""Other values for a request, so that two rows differ, an update shows, and no two inputs can be swapped unseen."""

import re
from collections.abc import Callable, Mapping

from autotest.search.core.case import Carried, Case, Path, Shape, Slot, Value
from autotest.search.dates.moment import Moment
from autotest.search.examples import IBANS
from autotest.search.flows import names
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.inputs.kinds import NUMBER_KINDS, TIME_KINDS, Place, ValueKind

# For variants 1 to 6. The first three rows get another order by text, by number, by date and by age.
_WORDS = ("Willow", "Cedar", "Birch", "Aspen", "Rowan", "Hazel")
_NUMBER_STEPS = (2, 1, 3, 4, 5, 6)
_DAY_STEPS = (-1, 1, 2, 3, 4, 5)
UPDATED = 6  # the variant that an update sends
_SHORTEST_TEXT = 4  # a shorter one is likely to be a code
_FIRST_NAME = re.compile(f"(?i){names.PEOPLE[0]}")


def variant(runner: FlowRunner, number: int) -> dict[Path, Value]:
    """Another value for each input of the usual request that is only data."""
    values = {}
    for slot in runner.request_slots(Case()):
        if _is_data(slot) and (value := _varied(slot, number)) != slot.default:
            values[slot.path] = value
    return values


def without_equal_values(runner: FlowRunner) -> dict[Path, Value]:
    """Another value for each number or text that an earlier input of the usual request has too."""
    values = {}
    taken: list[Value] = []
    for slot in runner.request_slots(Case()):
        if _is_data(slot) and slot.kind in (*NUMBER_KINDS, ValueKind.TEXT):
            candidates = [slot.default, *(_varied(slot, number) for number in range(len(_WORDS), 0, -1))]
            taken.append(next((each for each in candidates if each not in taken), slot.default))
            if taken[-1] != slot.default:
                values[slot.path] = taken[-1]
    return values


def as_far_as_accepted(
    runner: FlowRunner, start: Case, values: Mapping[Path, Value], is_good: Callable[[FlowTrial], bool]
) -> FlowTrial | None:
    """Sends as many of the values as still give a good trial. None if even the last try is not good."""
    trial = runner.attempt(Case({**start, **values}))
    if is_good(trial):
        return trial
    for path in values:  # as a rule, a single value is in the way
        trial = runner.attempt(Case({**start, **{other: value for other, value in values.items() if other != path}}))
        if is_good(trial):
            return trial
    best = runner.attempt(start)
    for path, value in values.items():
        trial = runner.attempt(Case({**best.case, path: value}))
        best = trial if is_good(trial) else best
    return best if is_good(best) else None


def varied_text(text: str, number: int) -> str:
    """A text of the same form. One that names the first person names another."""
    word = _WORDS[number - 1]
    if text == IBANS[0]:
        return IBANS[number]
    if _FIRST_NAME.search(text):
        other = names.PEOPLE[number]
        return _FIRST_NAME.sub(lambda name: other.capitalize() if name[0].istitle() else other, text)
    if address := re.fullmatch(r"(\d+)( [A-Za-z ]+)", text):
        return f"{int(address[1]) + number}{address[2]}"
    if digits := re.fullmatch(r"(.*?)(\d{1,4})", text):
        return digits[1] + str(int(digits[2]) + _NUMBER_STEPS[number - 1]).zfill(len(digits[2]))[-len(digits[2]) :]
    if len(text) < _SHORTEST_TEXT or text.isupper():
        return text
    if "@" in text or "://" in text:
        return text.replace("@", f"{number}@") if "@" in text else f"{text}/{word.lower()}"
    first = re.match(r"(A |An |The )?[A-Za-z]+", text)
    return (word if text[0].isupper() else word.lower()) + text[first.end() if first else 0 :]


def _is_data(slot: Slot) -> bool:
    if slot.origin != "request" or slot.path[0] in (Place.PATH, Place.HEADER, Place.COOKIE, Place.FILE):
        return False
    return not isinstance(slot.default, Carried | Shape | bool) and not names.must_not_vary(slot.label)


def _varied(slot: Slot, number: int) -> Value:
    value = slot.default
    if isinstance(value, Moment):
        return value.moved(_DAY_STEPS[number - 1] * (7 if value.keeps_weekday else 1))
    if slot.kind is ValueKind.ENUM:  # the third row shares the first one's, so that a group has two rows
        others = [each.value for each in slot.options if isinstance(each.value, str) and not each.is_mistake]
        return others[0] if others and number != 2 else value
    if isinstance(value, int | float):
        is_root = slot.is_identifier and not value
        return value if is_root else value + _NUMBER_STEPS[number - 1]
    if slot.kind in TIME_KINDS:
        return re.sub(r"\d{4}", lambda year: str(int(year[0]) + _DAY_STEPS[number - 1]), str(value), count=1)
    if slot.kind is ValueKind.UUID:
        return f"{str(value)[:-1]}{number}"
    return varied_text(str(value), number) if slot.kind is ValueKind.TEXT else value
