"""Keeps the answers of several mocks to what one database could give."""

from collections.abc import Iterator, Sequence

from autotest.jvm.protocol import CallKey, Observation, Snapshot, walk_snapshots
from autotest.search import name_guesses
from autotest.search.core.case import NOTHING_FOUND, Case, LaterCalls, Shape
from autotest.search.mocks.answer import Answer


def with_agreeing_counts(answers: Sequence[Answer], case: Case) -> Case:
    """Where a query is both counted and listed, a count of 0 and an empty list go together."""
    for count in (each for each in answers if each.call.is_count and type(each.slot.default) is int):
        for listing in (each for each in answers if _lists_what_is_counted(each, count)):
            if case.get(count.slot.path) == 0:
                case = case.changed(listing.slot, Shape.EMPTY)
            elif case.get(listing.slot.path) is Shape.EMPTY and count.slot.path not in case:
                case = case.changed(count.slot, 0)
    return case


def denied_rows(answers: Sequence[Answer], case: Case, observation: Observation) -> Iterator[CallKey]:
    """The look-ups that find nothing under an id, although an earlier answer held that very row or said it exists.

    `answers` are those of the observed calls, in their order. The observation must be in detail.
    """
    calls = list(zip(observation.calls, observation.arguments, strict=False))
    for index, (answer, (key, arguments)) in enumerate(zip(answers, calls, strict=False)):
        finds_nothing = case.get((key,)) in NOTHING_FOUND
        if (key, arguments) in calls[:index]:
            is_denied = case.get((LaterCalls(key),)) in NOTHING_FOUND and not finds_nothing
        else:
            earlier = [row.before for row in observation.rows if row.key in observation.calls[:index]]
            is_first = key not in observation.calls[:index]
            is_denied = is_first and finds_nothing and _holds(earlier, answer, _texts(arguments))
            earlier_calls = zip(answers, calls[:index], strict=False)
            alike = [each for each, (_, asked) in earlier_calls if asked == arguments]
            is_denied |= case.get((key,)) in NOTHING_FOUND and any(
                _says_it_exists(each, answer, case) for each in alike
            )
        if is_denied and (answer.row or answer.call.is_look_up):
            yield key
        elif answer.call.name == "existsById" and case.value_of(answer.slot) is False:
            of_same_store = {each for each in observation.calls[:index] if each.mock == key.mock}
            seen = (row.before.getters or {} for row in observation.rows if row.before and row.key in of_same_store)
            if any(_texts([getters.get("getId")]) == _texts(arguments) for getters in seen):
                yield key


def _says_it_exists(check: Answer, look_up: Answer, case: Case) -> bool:
    is_same_query = check.call.name.startswith("exists") and _criteria(check) == _criteria(look_up) != ""
    return is_same_query and check.call.mock == look_up.call.mock and case.value_of(check.slot) is True


def _holds(rows: Sequence[Snapshot | None], look_up: Answer, ids: set[str]) -> bool:
    """One id names the row itself. Several name a row that joins others, and is seen inside one of those."""
    criteria = name_guesses.compared_properties(look_up.call.name)
    if not look_up.row or not ids or not criteria or not all(map(name_guesses.is_identifier, criteria)):
        return False
    for row in rows:
        alike = [each for each in walk_snapshots([row]) if each and each.type == look_up.row.spec.type.name]
        if look_up.slot.is_list and len(criteria) == 1 and not look_up.call.is_by_own_ids:
            alike = [each for each in alike if _refers_to(each, criteria[0], ids)]  # a row is not among its children
        if any(ids <= _texts([each]) or (len(ids) > 1 and each is not row and ids & _texts([row])) for each in alike):
            return True
    return False


def _refers_to(row: Snapshot, criterion: str, ids: set[str]) -> bool:
    """For `ParentId`, whether the row's `parentId` or its `parent` has these ids."""
    relation = criterion.removesuffix("Id").rstrip("_")
    getters = (f"get{criterion}", f"get{relation}") if relation else ()
    return ids <= _texts([(row.getters or {}).get(name) for name in getters])


def _lists_what_is_counted(listing: Answer, count: Answer) -> bool:
    criteria, counted = _criteria(listing), _criteria(count)
    is_same_query = bool(counted) and criteria.startswith(counted) and not criteria[len(counted) :].startswith("And")
    return listing.slot.is_list and listing.call.is_look_up and listing.call.mock == count.call.mock and is_same_query


def _criteria(answer: Answer) -> str:
    return answer.call.name.partition("By")[2]


def _texts(snapshots: Sequence[Snapshot | None]) -> set[str]:
    return {each.text for each in walk_snapshots(snapshots) if each and each.text}
