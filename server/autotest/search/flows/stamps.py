"""Times of storing that count only whole seconds. Whether two rows share one depends on the machine's speed."""

import re
from datetime import datetime, timedelta

from autotest.model.schema import ColumnKind, Row, Table
from autotest.search.flows import names

_WHOLE_SECONDS = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?")


def coarse_stamps(table: Table, row: Row) -> dict[str, datetime]:
    """By column."""
    return {
        column.name: datetime.fromisoformat(text)
        for column in table.columns
        if column.kind is ColumnKind.TIMESTAMP and not names.marks_an_event(column.name)
        if (text := row.get(column.name)) and _WHOLE_SECONDS.fullmatch(text)
    }


def stamped_earlier(table: Table, row: Row, seconds: int) -> dict[str, str]:
    return {name: (stamp - timedelta(seconds=seconds)).isoformat() for name, stamp in coarse_stamps(table, row).items()}
