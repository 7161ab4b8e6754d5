"""A report without secrets. It is done once, on the data, so that no format's escaping can hide one."""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from autotest.report.model import Report
from autotest.system.redaction import Redactor

# Names and fixed words, which other fields refer to.
_UNREDACTED_FIELDS = {"file", "key", "kind", "outcome", "result", "fate", "code", "targets", "limits", "action"}
_UNREDACTED_FIELDS |= {"coverage", "own_lines", "diff_lines", "source_digests"}  # no text, and large
# Requests and Java of our making: a made-up password in them must stay, or they would not work.
_GENERATED_FIELDS = {"request", "example", "state", "reproducer", "script", "test_files", "endpoint"}


def redacted(report: Report, redactor: Redactor) -> Report:
    def visit(value: Any, is_generated: bool) -> Any:
        if isinstance(value, str):
            return redactor.values(value) if is_generated else redactor.text(value)
        if isinstance(value, dict):
            return {key: visit(item, is_generated) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(visit(item, is_generated) for item in value)
        if is_dataclass(value) and not isinstance(value, type):
            changes = {}
            for field in fields(value):
                if field.name not in _UNREDACTED_FIELDS:
                    is_field_generated = is_generated or field.name in _GENERATED_FIELDS
                    changes[field.name] = visit(getattr(value, field.name), is_field_generated)
            return replace(value, **changes)
        return value

    result: Report = visit(report, is_generated=False)
    return result


def redacted_log(log: str, redactor: Redactor) -> str:
    """Plain-HTTP addresses lose their scheme: builds with a nohttp check fail on one in any file of the project."""
    return re.sub(r"\bhttp:(?=//)", "", redactor.text(log))
