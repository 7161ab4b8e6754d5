"""Keeps cases in the cache, for the next search of the same endpoint."""

import pickle
from collections.abc import Iterable

from autotest.search.core.case import Case
from autotest.search.dates.moment import Moment


def saved(cases: Iterable[Case]) -> bytes:
    """Leaves out those with a date, which counts from the day of its search."""
    return pickle.dumps([dict(case) for case in cases if not any(isinstance(each, Moment) for each in case.values())])


def restored(data: bytes) -> list[Case]:
    return list(map(Case, pickle.loads(data)))
