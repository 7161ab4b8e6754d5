"""Keeps the answers of several mocks to what one database could give."""

from collections.abc import Iterator, Sequence

from autotest.jvm.protocol import CallKey, Observation, Snapshot, walk_snapshots
from autotest.search import name_guesses
from autotest.search.core.case import Case, Shape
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
    """The look-ups that find nothing under an id, although an earlier answer held that very row.

    `answers` are those of the observed calls, in their order. The observation must be in detail.
    """
    for index, (answer, arguments) in enumerate(zip(answers, observation.arguments, strict=False)):
        key, row = answer.call.key, answer.row
        criteria = name_guesses.compared_properties(answer.call.method.name)
        is_by_id = bool(criteria) and all(map(name_guesses.is_identifier, criteria))
        if row and is_by_id and case.get((key,)) in (Shape.NULL, Shape.EMPTY) and key not in observation.calls[:index]:
            earlier = [each.before for each in observation.rows if each.key in observation.calls[:index]]
            alike = [each for each in walk_snapshots(earlier) if each and each.type == row.spec.type.name]
            if any(_texts(arguments) <= _texts([each]) for each in alike if each.getters and _texts(arguments)):
                yield key


def _lists_what_is_counted(listing: Answer, count: Answer) -> bool:
    criteria, counted = (each.call.method.name.partition("By")[2] for each in (listing, count))
    is_list = any(option.value is Shape.TWO for option in listing.slot.options)
    is_same_query = bool(counted) and criteria.startswith(counted) and not criteria[len(counted) :].startswith("And")
    return is_list and listing.call.is_look_up and listing.call.mock == count.call.mock and is_same_query


def _texts(snapshots: Sequence[Snapshot | None]) -> set[str]:
    return {each.text for each in walk_snapshots(snapshots) if each and each.text}
