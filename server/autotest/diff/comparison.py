"""Says what a client would notice between two outcomes of one script."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from autotest.diff.differences import Difference, How, Trees
from autotest.diff.model import ChangeKind
from autotest.diff.outcomes import ITEM, Outcome, Place
from autotest.diff.routes import Route
from autotest.diff.scripts import Script
from autotest.model.wording import plural

_TURNED_AWAY = ("401", "403")
_INVALID = ("400", "422")
_LONGEST_VALUE = 120
_KINDS_IN_BODY = {
    How.GAINED: ChangeKind.FIELD_ADDED,
    How.LOST: ChangeKind.FIELD_REMOVED,
    How.LONGER: ChangeKind.ITEMS_ADDED,
    How.SHORTER: ChangeKind.ITEMS_REMOVED,
    How.REORDERED: ChangeKind.ORDER_CHANGED,
    How.CHANGED: ChangeKind.VALUE_CHANGED,
}
_KINDS_OF_PARTS = {
    "headers": ChangeKind.HEADER_CHANGED,
    "stored": ChangeKind.STORED_CHANGED,
    "calls": ChangeKind.CALLS_CHANGED,
    "reads": ChangeKind.LATER_READ_CHANGED,
}
_OF_SHAPE = (ChangeKind.FIELD_ADDED, ChangeKind.FIELD_REMOVED, ChangeKind.HEADER_CHANGED)

Schema = Mapping[str, Collection[str]]  # the columns, by table


@dataclass(frozen=True, slots=True)
class Symptom:
    """One way in which two outcomes differ. Two with equal kinds and subjects are taken for one change."""

    kind: ChangeKind
    subject: str
    detail: str


@dataclass(frozen=True, slots=True)
class Compared:
    """A script whose outcomes differ."""

    script: Script
    before: Outcome
    after: Outcome
    symptoms: tuple[Symptom, ...]
    follows: Route | None = None  # an earlier request of the script that has stored something else already


@dataclass(frozen=True, slots=True)
class Comparer:
    """A table, a column or a method that only one revision has may be a renamed one, which no client notices."""

    schema: Schema  # what both revisions have
    shared_calls: Collection[str]  # the mocks' methods that both call anywhere

    def compare(self, script: Script, before: Outcome, after: Outcome) -> list[Compared]:
        """What may only follow from an earlier request's change comes apart from what cannot."""
        trees = Trees(before, after)
        symptoms = tuple(dict.fromkeys(self._symptoms(script, before, after, trees)))
        causes = (
            each.route
            for each in script.messages[:-1]
            if any(trees.differences(*self._stored(before.earlier, after.earlier, each.key), ("", each.key)))
        )
        cause = next(causes, None) if symptoms else None
        own = tuple(each for each in symptoms if cause is None or each.kind in _OF_SHAPE)
        following = tuple(each for each in symptoms if each not in own)
        parts = (Compared(script, before, after, own), Compared(script, before, after, following, cause))
        return [each for each in parts if each.symptoms]

    def _symptoms(self, script: Script, before: Outcome, after: Outcome, trees: Trees) -> Iterator[Symptom]:
        one, other = _verdict(before, after), _verdict(after, before)
        if one != other or _is_redirected_anew(script, before, after):
            yield _of_verdicts(script, before, after, f"{one} became {other}")
            return
        was_same = not any(trees.differences(before.earlier.get("reads"), after.earlier.get("reads"), ("", "reads")))
        # Of several violations, an application may report any one.
        is_arbitrary = len(before.violations) > 1 and before.violations == after.violations
        pairs = {
            "body": (before.parts.get("body"), after.parts.get("body")),
            "headers": (before.parts.get("headers"), after.parts.get("headers")),
            "stored": self._stored(before.parts, after.parts, "stored"),
            "calls": (self._calls(before, after), self._calls(after, before)),
            "reads": (before.parts.get("reads"), after.parts.get("reads")) if was_same else (None, None),
        }
        found = [each for part, pair in pairs.items() for each in trees.differences(*pair, (part,))]
        for each in found:
            part = each.place[0]
            is_explained = part == "reads" and any(other.place[0] != "reads" for other in found)
            if not is_explained and not (is_arbitrary and part == "body" and each.how is How.CHANGED):
                yield _symptom(each, before, after)

    def _stored(self, before: Mapping[str, Any], after: Mapping[str, Any], name: str) -> tuple[Any, Any]:
        def shared(stored: Mapping[str, Mapping[str, list[Mapping[str, Any]]]]) -> Any:
            return {
                table: {
                    action: [{key: value for key, value in row.items() if key in self.schema[table]} for row in rows]
                    for action, rows in actions.items()
                }
                for table, actions in stored.items()
                if table in self.schema
            }

        return shared(before.get(name, {})), shared(after.get(name, {}))

    def _calls(self, outcome: Outcome, other: Outcome) -> dict[str, Any]:
        """Calls that may be renamed ones are compared by their values, however those are passed."""
        calls, others = outcome.parts.get("calls", {}), other.parts.get("calls", {})
        own = [name for name in calls if name not in self.shared_calls]
        if len(own) != sum(name not in self.shared_calls for name in others):
            own = []
        shown = {}
        for name, made in calls.items():
            is_alike = name in others and _outline(made[0]) == _outline(others[name][0])
            label = f"renamed method {own.index(name) + 1}" if name in own else name
            shown[label] = made if is_alike else [sorted(set(_values_in(each))) for each in made]
        return shown


def _verdict(outcome: Outcome, other: Outcome) -> str:
    has_code = None not in (outcome.code, other.code) and outcome.status == other.status and outcome.code != other.code
    return f"{outcome.status} with code {outcome.code}" if has_code else str(outcome.status)


def _is_redirected_anew(script: Script, before: Outcome, after: Outcome) -> bool:
    """A page sends a stranger to the sign-in form with the status that a success has too."""
    locations = {each.parts.get("headers", {}).get("Location") for each in (before, after)}
    return script.tests_access and before.is_success != after.is_success and len(locations) > 1


def _of_verdicts(script: Script, before: Outcome, after: Outcome, detail: str) -> Symptom:
    def is_one_of(outcome: Outcome, statuses: Collection[str]) -> bool:
        return str(outcome.status) in statuses or str(outcome.code) in statuses

    def is_kept_out(outcome: Outcome, other: Outcome) -> bool:
        is_refused = not outcome.is_success and isinstance(outcome.status, int) and outcome.status < 500
        is_quietly = script.tests_access and is_refused and other.is_success and not is_one_of(outcome, _INVALID)
        # A request that is valid but for its caller gets a 404 only to hide what is there.
        refusals = (*_TURNED_AWAY, "404") if script.tests_access else _TURNED_AWAY
        return is_quietly or (is_one_of(outcome, _TURNED_AWAY) and not is_one_of(other, refusals))

    def is_invalid(outcome: Outcome) -> bool:
        return bool(outcome.violations) or is_one_of(outcome, _INVALID)

    def alone_refuses_input(outcome: Outcome, other: Outcome) -> bool:
        """Between two refusals, a 400 that names no constraint may be the same refusal under another status."""
        return is_invalid(outcome) and not is_invalid(other) and (other.is_success or bool(outcome.violations))

    has_crashed = any(not isinstance(each.status, int) or each.status >= 500 for each in (before, after))
    if is_kept_out(before, after) and (after.is_success or not has_crashed):
        return Symptom(ChangeKind.ACCESS_WIDENED, "", detail)
    if is_kept_out(after, before) and (before.is_success or not has_crashed):
        return Symptom(ChangeKind.ACCESS_NARROWED, "", detail)
    if alone_refuses_input(before, after):
        return Symptom(ChangeKind.VALIDATION_LOOSENED, "", detail)
    if alone_refuses_input(after, before) and not has_crashed:
        return Symptom(ChangeKind.VALIDATION_TIGHTENED, "", detail)
    return Symptom(ChangeKind.STATUS_CHANGED, detail, detail)


def _symptom(difference: Difference, before: Outcome, after: Outcome) -> Symptom:
    part, *inner = difference.place
    kind = _KINDS_OF_PARTS.get(part) or _KINDS_IN_BODY[difference.how]
    if part == "body" and before.violations != after.violations:
        is_looser = len(after.violations) < len(before.violations)
        kind = ChangeKind.VALIDATION_LOOSENED if is_looser else ChangeKind.VALIDATION_TIGHTENED
        return Symptom(kind, "", _detail(difference))
    if part == "body" and not before.is_success and difference.how in (How.LONGER, How.SHORTER):
        kind = ChangeKind.VALUE_CHANGED
    return Symptom(kind, next((name for name in reversed(inner) if name != ITEM), ""), _detail(difference))


def _detail(difference: Difference) -> str:
    name = _name_of(difference.place)
    before, after = _shown(difference.before), _shown(difference.after)
    match difference.how:
        case How.GAINED:
            return f"{name} is new: {after}"
        case How.LOST:
            return f"{name} is gone; it was {before}"
        case How.LONGER | How.SHORTER:
            return f"{name} had {plural(len(difference.before), 'item')} and has {len(difference.after)}"
        case How.REORDERED:
            return f"{name} is in another order"
    return f"{name} was {before} and is {after}"


def _name_of(place: Place) -> str:
    def path(names: Collection[str]) -> str:
        return "".join(name if name == ITEM else f".{name}" for name in names)

    match place:
        case ("headers", name):
            return f"the header {name}"
        case ("stored", table, _, _, column):
            return f"the stored {table}.{column}"
        case ("stored", table, action, *_):
            return f"what is {action} in {table}"
        case ("stored", table):
            return f"the write to {table}"
        case ("calls", method, _, _, *inner):
            return f"an argument of {method}{f' ({path(inner)[1:]})' if inner else ''}"
        case ("calls", method, *_):
            return f"the call of {method}"
        case ("reads", url, *inner):
            return f"afterwards, ${path(inner)} of GET {url}"
    return f"${path(place[1:])}" if place[1:] else "the body"


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _outline(arguments: list[Any]) -> list[object]:
    return [sorted(each) if isinstance(each, Mapping) else isinstance(each, list) for each in arguments]


def _values_in(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _values_in(item)
    elif value:
        yield str(value)
