"""Chooses which checks of a response go into a test: those that hold in every replay, and that say something new."""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from http import HTTPStatus

from autotest.model.expressions import integer
from autotest.search.assertions.checks import JSON_TYPE_KINDS, Check, CheckKind
from autotest.search.assertions.json_order import without_chance_order
from autotest.search.assertions.json_paths import json_objects, lacking_member
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.response_checks import by_shape, response_checks, result_code_subject
from autotest.search.assertions.varying_texts import loosened
from autotest.search.core.trial import Trial
from autotest.search.examples import PASSWORD, is_password_hash
from autotest.search.name_guesses import is_boilerplate_json_path, is_bookkeeping, is_error_attribute

# These two keep a test short enough to read.
_MOST_JSON_CHECKS = 16
_MOST_ABSENT_MEMBERS = 2
_MOST_JSON_CHECKS_OF_WHOLE = 48  # for the one test that holds all of a response
_MOST_COUNTED_OBJECTS = 8
_MOST_MODEL_PROPERTIES = 2  # of one object on a page; its id comes first
_REASON_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_DEEPEST_PREFERRED_PATH = 2  # steps; this reaches into a wrapper or a list, and going deeper says no more
# These say how the request ended, so every test asserts them.
_ALWAYS_CHECKED = frozenset(
    {
        CheckKind.STATUS,
        CheckKind.VIEW,
        CheckKind.REDIRECT,
        CheckKind.REDIRECT_PATTERN,
        CheckKind.RAISED,
        CheckKind.FIELD_ERROR,
        CheckKind.FIELD_ERROR_EXISTS,
        CheckKind.HAS_ERRORS,
        CheckKind.BODY,
        CheckKind.BODY_ONE_OF,
        CheckKind.BODY_CONTAINS,
    }
)


def stable_checks(literals: LiteralWriter, replays: Sequence[Trial], choices: Collection[str] = ()) -> list[Check]:
    """The checks that hold in all replays. A value that is always there but varies is checked by its shape.

    A text that varies only among a few of the `choices` is checked to be one of those.
    """
    bodies = without_chance_order([trial.json for trial in replays])
    first, *others = [list(response_checks(literals, *each)) for each in zip(replays, bodies, strict=True)]
    subjects_of_others = [{check.subject for check in checks} for checks in others]
    stable = []
    for check in itertools.filterfalse(_echoes_password, first):
        if all(check in checks for checks in others):
            stable.append(check)
        elif loose := loosened(check, [first, *others], choices):
            stable.append(loose)
        elif all(check.subject in subjects for subjects in subjects_of_others):
            stable += _shared_shape(check, others)
    return list(dict.fromkeys(stable))


def _echoes_password(check: Check) -> bool:
    """No test should hold an endpoint to that. A constraint may have cut the password short."""
    return check.kind is CheckKind.JSON and isinstance(check.expected, str) and check.expected.startswith(PASSWORD[:6])


def _shared_shape(check: Check, others: list[list[Check]]) -> list[Check]:
    """A JSON value may be a text on one day and a number on the next, and a body may be empty."""
    shapes = by_shape(check)
    if check.kind is CheckKind.JSON:
        rivals = [other for checks in others for other in checks if other.subject == check.subject]
        return shapes if all(shapes in ([other], by_shape(other)) for other in rivals) else []
    if check.kind is CheckKind.REDIRECT:
        is_shared = all(any(shapes in ([other], by_shape(other)) for other in checks) for checks in others)
        return shapes if is_shared else []
    is_sometimes_empty = any(Check(CheckKind.BODY, expected="") in checks for checks in [[check], *others])
    return [] if check.kind is CheckKind.BODY and is_sometimes_empty else shapes


def without_wording(checks: list[Check], trial: Trial) -> list[Check]:
    """Checks the texts of a refusal only by their shape, for when they may name any of several violations."""
    kept = []
    shapes = []
    for check in checks:
        if not isinstance(check.expected, str) or check.subject == result_code_subject(trial):
            kept.append(check)
        elif check.kind is CheckKind.FIELD_ERROR:
            shapes.append(Check(CheckKind.FIELD_ERROR_EXISTS, check.subject))
        elif check.kind in (CheckKind.JSON, CheckKind.BODY):
            shapes += by_shape(check)
        else:
            kept.append(check)
    return kept + shapes


def checks_worth_writing(
    checks: list[Check], usual: list[Check] | None, trial: Trial, about: Collection[str] = ()
) -> list[Check]:
    """The checks that a test asserts. Given those of the usual case, it asserts mainly what differs from them.

    `about` are the names of the values that its case changes.
    """
    checks = _with_few_properties(checks if usual is None else _differences(checks, usual, trial, about))
    if not trial.is_success:
        checks = [check for check in checks if _says_why(check)]
    return _with_best_json_checks(checks, _MOST_JSON_CHECKS)


def _says_why(check: Check) -> bool:
    """Of a refusal's page, only the message does."""
    if check.is_about_model:
        return is_error_attribute(check.subject[0]) or check.subject[0] in ("message", "msg")
    return check.kind is not CheckKind.CONTENT_TYPE


def whole_response(checks: list[Check]) -> list[Check]:
    """The checks of the success whose test holds all of the response."""
    return _with_best_json_checks(_with_few_properties(checks), _MOST_JSON_CHECKS_OF_WHOLE)


def _with_few_properties(checks: list[Check]) -> list[Check]:
    properties: Counter[str] = Counter()
    kept = []
    for check in checks:
        properties.update(check.subject[:1] if check.kind is CheckKind.MODEL_PROPERTY else ())
        if check.kind is not CheckKind.MODEL_PROPERTY or properties[check.subject[0]] <= _MOST_MODEL_PROPERTIES:
            kept.append(check)
    return kept


def _with_best_json_checks(checks: list[Check], most: int) -> list[Check]:
    kept = sorted((check for check in checks if check.is_about_json), key=_json_rank)[:most]
    return [check for check in checks if not check.is_about_json or check in kept]


def member_counts(replays: Sequence[Trial], counted: Collection[Check]) -> list[Check]:
    """How many members each object has that is not `counted` yet, so that a field which comes or goes fails a test."""
    bodies = without_chance_order([trial.json for trial in replays])
    first, *others = [
        {path: len(members) for path, members in json_objects(body) if not any(map(is_password_hash, members.values()))}
        for body in bodies
    ]
    counts = [
        Check(CheckKind.JSON_MEMBER_COUNT, (path,), integer(count))
        for path, count in first.items()
        if (count or path == "$")
        and all(each.get(path) == count for each in others)
        and not is_boilerplate_json_path(f"{path}.")
    ]
    return [check for check in counts if check not in counted][:_MOST_COUNTED_OBJECTS]


def without_repeats(checks: list[Check], shown: Collection[Check], trial: Trial) -> list[Check]:
    """Of a refusal's body, leaves out the frame that an earlier one with this status has `shown`, such as its title.

    If the message is the same too, one check of it stays.
    """
    echoes = (integer(trial.status), _REASON_PHRASES.get(trial.status))
    code = result_code_subject(trial)
    repeats = [check for check in checks if check.is_about_json and check in shown and check.subject != code]
    if all(check in repeats for check in checks if check.is_about_json and check.subject != code):
        messages = [check for check in repeats if isinstance(check.expected, str) and check.expected not in echoes]
        longest = max(messages, key=lambda check: len(str(check.expected)), default=None)
        repeats = [check for check in repeats if check is not longest]
    return [check for check in checks if check not in repeats]


def _differences(checks: list[Check], usual: list[Check], trial: Trial, about: Collection[str]) -> list[Check]:
    code = result_code_subject(trial)
    differing = [
        check for check in checks if check not in usual or check.kind in _ALWAYS_CHECKED or check.subject == code
    ]
    if trial.is_success:
        differing += _absent_members(checks, usual, trial)[:_MOST_ABSENT_MEMBERS]

    # Even where the content is as usual, one check shows that there is some.
    content = [check for check in checks if (check.is_about_json or check.is_about_model) and check.subject != code]
    if content and not any(check in differing for check in content):
        differing.append(max(content, key=lambda each: (each.subject[-1].rpartition(".")[2] in about, _depth(each))))
    return differing


def _absent_members(checks: list[Check], usual: list[Check], trial: Trial) -> list[Check]:
    """Checks that the JSON members which only the usual case has are missing here."""
    subjects = {check.subject for check in checks}
    usual_values = [check for check in usual if check.kind is CheckKind.JSON or check.kind in JSON_TYPE_KINDS]
    lacking = (lacking_member(trial.json, each.subject[0]) for each in usual_values if each.subject not in subjects)
    return [Check(CheckKind.JSON_ABSENT, (path,)) for path in dict.fromkeys(lacking) if path]


def _depth(check: Check) -> int:
    path = check.subject[0]
    return min(_DEEPEST_PREFERRED_PATH, path.count(".") + path.count("["))


def _json_rank(check: Check) -> tuple[bool, int]:
    """Sorts shallow fields first, and those such as `createdAt` last."""
    path = check.subject[0]
    return is_bookkeeping(path.rpartition(".")[2]), path.count(".")
