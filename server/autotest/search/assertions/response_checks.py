"""Reads off one response everything that a test could assert about it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from autotest.jvm.protocol import AsyncState, Snapshot
from autotest.jvm.thrown import Thrown
from autotest.model.expressions import ClassOf, Expression, Literal, integer
from autotest.model.java_types import decapitalized
from autotest.search.assertions.checks import Check, CheckKind, several
from autotest.search.assertions.json_paths import UnorderedList, columns, json_values
from autotest.search.assertions.literals import LiteralWriter, id_first, is_array
from autotest.search.core.trial import CLIENT_ERRORS, Trial, TrialOutcome
from autotest.search.examples import is_password_hash
from autotest.search.inputs.clients import media_type
from autotest.search.name_guesses import is_boilerplate_json_path, is_standard_response_header

_MOST_UNORDERED_ITEMS = 12  # they are all spelled out in one check
_SPRINGS_DOWNLOAD_DEFENCE = "inline;filename=f.txt"  # a header that Spring adds against reflected downloads
# The wording of Spring and the JDK changes with their versions, and names the project's classes.
_EMPTY_OPTIONAL = "No value present"
_FRAMEWORK_WORDING = re.compile(rf"java\.(lang|util)\.|org\.springframework|\[Source:|\w\[type='|^{_EMPTY_OPTIONAL}$")
_PAGING_DETAILS = ("$.pageable.", "$.sort.")
_LONG_LIMIT = 2**63  # Java has no literal for a whole number from here on
_BOOLEANS = (Literal("boolean", "true"), Literal("boolean", "false"))
_EXISTENCE_KINDS = {
    CheckKind.HEADER: CheckKind.HEADER_EXISTS,
    CheckKind.FLASH: CheckKind.FLASH_EXISTS,
    CheckKind.FLASH_EXISTS: CheckKind.FLASH_EXISTS,
    CheckKind.BODY: CheckKind.HAS_BODY,
    CheckKind.MODEL: CheckKind.MODEL_EXISTS,
    CheckKind.MODEL_PROPERTY: CheckKind.MODEL_EXISTS,
}


def response_checks(literals: LiteralWriter, trial: Trial, json_body: Any) -> Iterator[Check]:
    """Every check that holds for a run in detail. A value that a test may not spell out is checked by its shape.

    `json_body` is the trial's, without any order that is only chance.
    """
    response = trial.response
    if trial.outcome is TrialOutcome.RAISED and trial.thrown:
        yield from _exception_checks(literals, trial.thrown)
        return
    yield Check(CheckKind.STATUS, expected=integer(trial.status))
    if response.redirect:
        if _is_redirect(trial):
            check = Check(CheckKind.REDIRECT, expected=response.redirect)
            yield from [check] if literals.is_stable(response.redirect) else by_shape(check)
    elif response.view:
        yield Check(CheckKind.VIEW, expected=response.view)
    if trial.has_entered:
        yield from _header_checks(literals, trial)
    if response.is_page:
        yield from _binding_error_checks(trial)
    for name, snapshot in response.flash.items():
        value = literals.of(snapshot)
        yield Check(CheckKind.FLASH_EXISTS if value is None else CheckKind.FLASH, (name,), value)
    if not response.redirect:
        for name, snapshot in response.model.items():
            if snapshot is not None:
                yield from _model_checks(literals, name, snapshot)
    if response.async_state is AsyncState.OPEN:
        yield Check(CheckKind.STREAMING)
    elif not response.is_page:
        yield from _body_checks(literals, trial, json_body)


def by_shape(check: Check) -> list[Check]:
    """What can still be asserted when the checked value varies: its type, its pattern, its presence, or nothing."""
    if check.kind is CheckKind.JSON:
        if isinstance(check.expected, str):
            return [Check(CheckKind.JSON_IS_STRING, check.subject)]
        if check.expected in _BOOLEANS:
            return [Check(CheckKind.JSON_IS_BOOLEAN, check.subject)]
        return [Check(CheckKind.JSON_IS_NUMBER, check.subject)]
    if check.kind is CheckKind.REDIRECT:
        without_numbers = re.sub(r"[^/]*\d[^/]*", "*", str(check.expected))
        return [Check(CheckKind.REDIRECT_PATTERN, expected=without_numbers)]
    if check.kind in _EXISTENCE_KINDS:
        return [Check(_EXISTENCE_KINDS[check.kind], check.subject[:1])]
    return []


def result_code_subject(trial: Trial) -> tuple[str] | None:
    """The subject of the check on the code with which the body reports its outcome, if it does."""
    return (trial.envelope.path,) if trial.envelope else None


def _is_redirect(trial: Trial) -> bool:
    return trial.status // 100 == 3


def _exception_checks(literals: LiteralWriter, thrown: Thrown) -> Iterator[Check]:
    yield Check(CheckKind.RAISED, expected=ClassOf(literals.visible_type(thrown.types)))
    is_frameworks_wording = thrown.is_a(*CLIENT_ERRORS) or thrown.message == _EMPTY_OPTIONAL
    if thrown.message and not is_frameworks_wording and literals.is_stable(thrown.message):
        yield Check(CheckKind.RAISED_MESSAGE, expected=thrown.message)


def _header_checks(literals: LiteralWriter, trial: Trial) -> Iterator[Check]:
    for name, value in trial.response.headers.items():
        if is_standard_response_header(name) or value == _SPRINGS_DOWNLOAD_DEFENCE or not literals.is_stable(name):
            continue
        if name == "Location" and _is_redirect(trial):
            continue  # the check of the redirect covers it
        check = Check(CheckKind.HEADER, (name,), value)
        yield from [check] if literals.is_stable(value) else by_shape(check)


def _binding_error_checks(trial: Trial) -> Iterator[Check]:
    for error in trial.errors:
        subject = (error.attribute, error.field)
        errors_of_field = sum((other.attribute, other.field) == subject for other in trial.errors)
        if not error.field:
            yield Check(CheckKind.HAS_ERRORS, (error.attribute,))
        elif errors_of_field == 1 and error.code is not None:
            yield Check(CheckKind.FIELD_ERROR, subject, error.code)
        else:  # the matcher for a code looks only at a field's first error, and their order is not fixed
            yield Check(CheckKind.FIELD_ERROR_EXISTS, subject)


def _model_checks(literals: LiteralWriter, name: str, snapshot: Snapshot) -> Iterator[Check]:
    if snapshot.size is not None and not is_array(snapshot):
        yield Check(CheckKind.MODEL_SIZE, (name,), integer(snapshot.size))
    elif (value := literals.of(snapshot)) is not None:
        yield Check(CheckKind.MODEL, (name,), value)
    else:
        yield from _model_object_checks(literals, name, snapshot)


def _model_object_checks(literals: LiteralWriter, name: str, snapshot: Snapshot) -> Iterator[Check]:
    values = []
    sizes = []
    for getter, inner in id_first(snapshot):
        if inner is None or not getter.startswith("get"):
            continue
        subject = (name, decapitalized(getter.removeprefix("get")))
        if inner.text is not None and not is_password_hash(inner.text) and (value := literals.of(inner)) is not None:
            values.append(Check(CheckKind.MODEL_PROPERTY, subject, value))
        if inner.size and not is_array(inner):
            sizes.append(Check(CheckKind.MODEL_PROPERTY_SIZE, subject, integer(inner.size)))
    yield from values
    yield from sizes
    if not values:
        yield Check(CheckKind.MODEL_EXISTS, (name,))


def _body_checks(literals: LiteralWriter, trial: Trial, json_body: Any) -> Iterator[Check]:
    response = trial.response
    body = response.body
    lists_several_errors = len(trial.errors) > 1  # in no fixed order
    if json_body is not None:
        for path, value in json_values(json_body):
            if lists_several_errors and (path,) != result_code_subject(trial):
                continue
            if not _is_frameworks_field(path, trial) and not is_password_hash(value):  # the latter is a finding
                yield from _json_checks(literals, path, value)
    elif body and literals.is_stable(body) and body.replace("\n", "").isprintable() and not lists_several_errors:
        yield Check(CheckKind.BODY, expected=body)
    elif response.body_length:
        if content_type := (response.content_type or "").partition(";")[0]:
            yield Check(CheckKind.CONTENT_TYPE, expected=media_type(content_type))
        yield Check(CheckKind.HAS_BODY)
    elif trial.status == 200 and trial.has_entered:
        yield Check(CheckKind.BODY, expected="")


def _is_frameworks_field(path: str, trial: Trial) -> bool:
    """In a successful answer, a field such as `type` or `path` is the project's own."""
    if trial.is_success and not path.startswith(_PAGING_DETAILS):
        return False
    return is_boilerplate_json_path(path)


def _json_checks(literals: LiteralWriter, path: str, value: Any) -> list[Check]:
    if isinstance(value, list):
        size = Check(CheckKind.JSON_SIZE, (path,), integer(len(value)))
        return [size, *_member_checks(literals, path, value)] if isinstance(value, UnorderedList) else [size]
    check = Check(CheckKind.JSON, (path,), json_literal(value))
    is_frameworks_wording = isinstance(value, str) and _FRAMEWORK_WORDING.search(value)
    is_too_large = isinstance(value, int) and abs(value) >= _LONG_LIMIT
    if is_frameworks_wording or is_too_large or not literals.is_stable(str(value)):
        return by_shape(check)
    return [check]


def _member_checks(literals: LiteralWriter, path: str, items: UnorderedList) -> Iterator[Check]:
    """Leaves out fractions, whose Java type depends on their digits."""
    if len(items) > _MOST_UNORDERED_ITEMS:
        return
    for rest, values in columns(items).items():
        exact = [check for value in sorted(values, key=repr) for check in _json_checks(literals, path, value)]
        if all(check.kind is CheckKind.JSON for check in exact) and float not in map(type, values):
            yield Check(CheckKind.JSON_MEMBERS, (path + rest,), several(check.expected for check in exact))


def json_literal(value: str | int | float | bool) -> Expression:
    """The Java literal that a JSON value equals."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return Literal("boolean", json.dumps(value))
    if isinstance(value, int):
        return integer(value)
    return Literal("double", repr(value))
