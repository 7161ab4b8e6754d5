"""The access table: how each endpoint answered each kind of caller."""

from collections.abc import Iterable
from dataclasses import dataclass

from autotest.model.endpoint import Endpoint
from autotest.model.results import Access
from autotest.report.model import endpoint_id

NOT_TRIED = "not tried"
# The columns go from the stranger, through the roles, to those who differ only in what they own.
_PLACE_OF_CALLER = {"anonymous": 0, "owner": 2, "another user": 3}
_PLACE_OF_ROLES = 1


@dataclass(frozen=True, slots=True)
class AccessTable:
    """Endpoints by callers. A cell holds the answers that the caller got, and none where it was not tried."""

    callers: list[str]
    rows: list[tuple[Endpoint, list[list[Access]]]]


def in_order(entries: Iterable[Access]) -> list[Access]:
    """Drops repeats, and sorts so that shards and a whole audit give the same list."""

    def order(each: Access) -> tuple[object, ...]:
        endpoint = each.endpoint
        return endpoint.path, endpoint.verb, endpoint_id(endpoint), _column(each.caller), each.status, each.is_allowed

    return sorted(set(entries), key=order)


def access_table(entries: Iterable[Access]) -> AccessTable:
    answers: dict[Endpoint, dict[str, list[Access]]] = {}
    for each in in_order(entries):
        answers.setdefault(each.endpoint, {}).setdefault(each.caller, []).append(each)
    callers = sorted({caller for by_caller in answers.values() for caller in by_caller}, key=_column)
    rows = [(endpoint, [by_caller.get(caller, []) for caller in callers]) for endpoint, by_caller in answers.items()]
    return AccessTable(callers, rows)


def cell_text(answers: Iterable[Access]) -> str:
    """Gives a text such as `yes (200)`. The status alone would not do, since a body can report a refusal under 200."""
    return ", ".join(f"{'yes' if each.is_allowed else 'no'} ({each.status})" for each in answers) or NOT_TRIED


def _column(caller: str) -> tuple[int, str]:
    return _PLACE_OF_CALLER.get(caller, _PLACE_OF_ROLES), caller
