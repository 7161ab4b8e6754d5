"""What to assert about a response: all that stayed the same over several runs, and the shape of the rest."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from autotest.model.expressions import ClassOf, Expression, Literal, integer
from autotest.model.java_types import decapitalized
from autotest.search.assertions.scenario import Check
from autotest.search.assertions.snapshots import Literals, Snapshot
from autotest.search.core.trial import CLIENT_ERRORS, Trial, TrialOutcome
from autotest.search.inputs.clients import media_type
from autotest.search.name_guesses import BOOKKEEPING

_MOST_JSON_CHECKS = 16
_MOST_MODEL_PROPERTIES = 1
_PLUMBING_HEADERS = re.compile(
    r"(?i)content-(type|length|language)|cache-control|pragma|expires|vary|date|set-cookie|accept-ranges|x-frame.*"
    r"|x-xss.*|x-content-type.*|access-control.*|strict-transport.*|[a-z-]+-policy|last-modified|transfer-enc.*"
)
_BOILERPLATE_FIELDS = re.compile(r"\$\.(type|instance|timestamp|path|requestId|pageable\..*|sort\..*)")
_ALWAYS_CHECKED = ("status", "view", "redirect", "redirect_pattern", "raised", "field_error", "has_errors", "body")


def stable_checks(literals: Literals, replays: Sequence[Trial]) -> list[Check]:
    first, *others = [list(_checks(literals, trial)) for trial in replays]
    stable = []
    for check in first:
        if all(check in checks for checks in others):
            stable.append(check)
        elif all(any(other.subject == check.subject for other in checks) for checks in others):
            stable += _by_shape(check)
    return list(dict.fromkeys(stable))


def without_wording(checks: list[Check], trial: Trial) -> list[Check]:
    code = _code_subject(trial)
    worded = [
        c
        for c in checks
        if c.kind in ("json", "body", "field_error") and isinstance(c.expected, str) and c.subject != code
    ]
    shapes = [Check(c.kind, c.subject) if c.kind == "field_error" else _by_shape(c)[0] for c in worded]
    return [check for check in checks if check not in worded] + shapes


def worth_writing(checks: list[Check], usual: list[Check] | None, trial: Trial) -> list[Check]:
    """A test of a variation asserts what differs from the usual case, which asserts the rest."""
    code = _code_subject(trial)
    if usual is not None:
        subjects = {check.subject for check in checks}
        gone = [
            c
            for c in usual
            if c.kind in ("json", "json_shape") and c.subject not in subjects and trial.verdict is TrialOutcome.SUCCESS
        ]
        absent = [Check("json_absent", check.subject) for check in gone if _is_absent(trial.json, check.subject[0])]
        differing = [c for c in checks if c not in usual or c.kind in _ALWAYS_CHECKED or c.subject == code] + absent[:2]
        content = [check for check in checks if check.kind.startswith(("json", "model")) and check.subject != code]
        is_bare = not any(check in differing for check in content)
        checks = [*differing, max(content, key=_depth)] if is_bare and content else differing
    if trial.verdict is not TrialOutcome.SUCCESS:
        checks = [check for check in checks if check.kind != "content_type" and not check.kind.startswith("model")]
    json_checks = [check for check in checks if check.kind.startswith("json")]
    kept = sorted(json_checks, key=_importance)[:_MOST_JSON_CHECKS]
    return [check for check in checks if check not in json_checks or check in kept]


def _code_subject(trial: Trial) -> tuple[str] | None:
    return (f"$.{trial.envelope.key}",) if trial.envelope else None


def _depth(check: Check) -> int:
    return min(2, check.subject[0].count(".") + check.subject[0].count("["))


def _importance(check: Check) -> tuple[bool, int]:
    path = check.subject[0]
    return bool(BOOKKEEPING.fullmatch(path.rpartition(".")[2])), path.count(".")


def _checks(literals: Literals, trial: Trial) -> Iterator[Check]:
    observed, thrown = trial.observed, trial.thrown
    if trial.verdict is TrialOutcome.RAISED and thrown:
        has_own_words = thrown.message and not thrown.is_a(*CLIENT_ERRORS) and literals.is_lasting(thrown.message)
        yield Check("raised", (), ClassOf(literals.visible_type(thrown.types)))
        if has_own_words:
            yield Check("message", (), thrown.message)
        return
    yield Check("status", (), integer(trial.status))
    if redirect := observed.get("redirect"):
        if trial.status // 100 == 3:
            check = Check("redirect", (), redirect)
            yield from [check] if literals.is_lasting(redirect) else _by_shape(check)
    elif observed.get("view"):
        yield Check("view", (), observed["view"])
    for name, value in observed.get("headers", {}).items():
        if (
            not _PLUMBING_HEADERS.fullmatch(name)
            and literals.is_lasting(name)
            and not (name == "Location" and trial.status // 100 == 3)
            and trial.has_entered
        ):
            check = Check("header", (name,), value)
            is_springs_own = value == "inline;filename=f.txt"  # its defence against reflected downloads
            yield from [] if is_springs_own else [check] if literals.is_lasting(value) else _by_shape(check)
    yield from _error_checks(trial)
    for name, snapshot in observed.get("flash", {}).items():
        yield Check("flash", (name,), literals.of(snapshot))
    for name, snapshot in observed.get("model", {}).items() if not redirect else ():
        yield from _model_checks(literals, name, snapshot)
    if "view" not in observed and observed.get("async") != "open":
        yield from _body_checks(literals, trial)
    elif observed.get("async") == "open":
        yield Check("streaming")


def _error_checks(trial: Trial) -> Iterator[Check]:
    if "view" not in trial.observed:
        return
    for attribute, field, code in trial.errors:
        is_only_one = sum(error[:2] == (attribute, field) for error in trial.errors) == 1
        yield (
            Check("field_error", (attribute, field), code if is_only_one else None)
            if field
            else Check("has_errors", (attribute,))
        )


def _model_checks(literals: Literals, name: str, snapshot: Snapshot) -> Iterator[Check]:
    if snapshot is None:
        return
    if "size" in snapshot and not snapshot["type"].endswith("[]"):
        yield Check("model_size", (name,), integer(snapshot["size"]))
    elif (value := literals.of(snapshot)) is not None:
        yield Check("model", (name,), value)
    else:
        getters = sorted(snapshot.get("getters", {}).items(), key=lambda item: item[0] != "getId")
        properties = [
            (getter, value)
            for getter, inner in getters
            if getter.startswith("get") and inner and "text" in inner and (value := literals.of(inner)) is not None
        ]
        for getter, value in properties[:_MOST_MODEL_PROPERTIES]:
            yield Check("model_property", (name, decapitalized(getter[3:])), value)
        for getter, inner in getters:
            if getter.startswith("get") and inner and inner.get("size") and not inner["type"].endswith("[]"):
                yield Check("model_property_size", (name, decapitalized(getter[3:])), integer(inner["size"]))
        if not properties:
            yield Check("model_exists", (name,))


def _body_checks(literals: Literals, trial: Trial) -> Iterator[Check]:
    body, content_type = trial.observed.get("body"), (trial.observed.get("contentType") or "").partition(";")[0]
    if trial.json is not None:
        for path, value in _leaves("$", trial.json):
            is_unordered = len(trial.errors) > 1 and (path,) != _code_subject(trial)
            if not is_unordered and (
                trial.verdict is TrialOutcome.SUCCESS
                and not path.startswith(("$.pageable.", "$.sort."))
                or not _BOILERPLATE_FIELDS.fullmatch(path)
            ):
                yield from _json_checks(literals, path, value, trial)
    elif body and literals.is_lasting(body) and body.replace("\n", "").isprintable() and len(trial.errors) < 2:
        yield Check("body", (), body)
    elif trial.observed.get("bodyLength"):
        if content_type:
            yield Check("content_type", (), media_type(content_type))
        yield Check("has_body")
    elif trial.status == 200 and trial.has_entered:
        yield Check("body", (), "")


def _json_checks(literals: Literals, path: str, value: Any, trial: Trial) -> Iterator[Check]:
    if isinstance(value, list):
        yield Check("json_size", (path,), integer(len(value)))
        return
    check = Check("json", (path,), _json_literal(value))
    # Spring's own wording changes with its version, and names the project's classes.
    is_frameworks = isinstance(value, str) and re.search(r"java\.(lang|util)\.|org\.springframework|\[Source:", value)
    is_whole = not isinstance(value, int) or abs(value) < 2**63
    yield from [check] if literals.is_lasting(str(value)) and not is_frameworks and is_whole else _by_shape(check)


def _json_literal(value: str | int | float | bool) -> Expression:
    if isinstance(value, bool):
        return Literal("boolean", json.dumps(value))
    return (
        value
        if isinstance(value, str)
        else integer(value)
        if isinstance(value, int)
        else Literal("double", repr(value))
    )


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Scalars, and each list for its size. Of a list, only the first two entries."""
    if isinstance(value, dict):
        for key, member in value.items():
            if not re.search(r"['%\\]", key):
                yield from _leaves(f"{path}.{key}" if key.isidentifier() else f"{path}['{key}']", member)
    elif isinstance(value, list):
        yield path, value
        for index, item in enumerate(value[:2]):
            yield from list(_leaves(f"{path}[{index}]", item))[: 1 if index else None]
    elif value is not None:
        yield path, value


def _is_absent(body: Any, path: str) -> bool:
    """Only for a missing member of an object that is there: the size of a list already says what it lacks."""
    parent = path.rpartition(".")[0]
    paths = [leaf for leaf, _ in _leaves("$", body)] if body is not None else []
    return any(leaf.startswith(parent + ".") for leaf in paths) and not any(leaf.startswith(path) for leaf in paths)


def _by_shape(check: Check) -> list[Check]:
    if check.kind == "json":
        kind = (
            "String"
            if isinstance(check.expected, str)
            else "Boolean"
            if check.expected in (Literal("boolean", "true"), Literal("boolean", "false"))
            else "Number"
        )
        return [Check("json_shape", check.subject, kind)]
    if check.kind == "redirect":
        return [Check("redirect_pattern", (), re.sub(r"[^/]*\d[^/]*", "*", str(check.expected)))]
    shapes = {
        "header": "header_exists",
        "flash": "flash",
        "body": "has_body",
        "model": "model_exists",
        "model_property": "model_exists",
    }
    return [Check(shapes[check.kind], check.subject[:1])] if check.kind in shapes else []
