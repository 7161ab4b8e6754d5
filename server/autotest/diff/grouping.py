"""Makes one entry of each change, however many scripts and endpoints show it."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from autotest.diff.comparison import Compared
from autotest.diff.edits import Edit
from autotest.diff.model import Change, ChangeKind
from autotest.diff.outcomes import Line
from autotest.diff.routes import Route
from autotest.graph.languages import is_source_file
from autotest.model.endpoint import Endpoint

_ANNOTATION_OR_VALUE = re.compile(r'[@"]|\b(\d|true|false|import|[A-Z_]{2,}\b)')
_MOST_DETAILS = 8
_MOST_EDITS = 5
_OF_ACCESS = (ChangeKind.ACCESS_WIDENED, ChangeKind.ACCESS_NARROWED)
_OF_SHAPE = (ChangeKind.FIELD_ADDED, ChangeKind.FIELD_REMOVED)


@dataclass(slots=True)
class _Entry:
    example: Compared
    edits: list[Edit]
    symptoms: set[tuple[ChangeKind, str]]
    routes: list[Route]
    further: list[str] = field(default_factory=list)  # other requests that show it, in words

    @property
    def kind(self) -> ChangeKind:
        return _kind_of(self.example)


def group(
    found: Iterable[Compared],
    edits: Sequence[Edit],
    runnable: frozenset[Line],
    endpoints: Mapping[Route, Endpoint],
    with_mocks: bool,
) -> list[Change]:
    """`runnable` has the changed lines that a request can run."""
    entries: list[_Entry] = []
    for compared in sorted(found, key=lambda each: _rank(each, edits)):
        behind = _edits_behind(compared, edits, runnable)
        entry = next((each for each in entries if _shows(compared, behind, each)), None)
        if entry is None:
            entries.append(_Entry(compared, behind, _symptoms_of(compared), [compared.script.route]))
        else:
            _add(entry, compared)
    return [_as_change(entry, endpoints, with_mocks) for entry in entries]


def _rank(compared: Compared, edits: Sequence[Edit]) -> tuple[object, ...]:
    """The best example comes first: no mere consequence, of the gravest kind, and a success on one side."""
    script = compared.script
    has_success = compared.before.is_success or compared.after.is_success
    is_aimed = any(script.route in edit.aimed for edit in edits)
    kind = _kind_of(compared)
    return compared.follows is not None, not has_success, kind.rank, not is_aimed, script.size, script.route.label


def _kind_of(compared: Compared) -> ChangeKind:
    return min((each.kind for each in compared.symptoms), key=lambda kind: kind.rank)


def _symptoms_of(compared: Compared) -> set[tuple[ChangeKind, str]]:
    return {(each.kind, each.subject) for each in compared.symptoms}


def _edits_behind(compared: Compared, edits: Sequence[Edit], runnable: frozenset[Line]) -> list[Edit]:
    """Those that the request ran, then those that no request can run, such as annotations and settings."""
    ran: list[Edit] = []
    declared: list[Edit] = []
    others: list[Edit] = []
    for edit in edits:
        lines = {(edit.file, number) for number in edit.numbers}
        if lines & compared.after.lines:
            ran.append(edit)
        elif compared.script.route in edit.affected:
            (declared if lines.isdisjoint(runnable) else others).append(edit)
    if ran:  # a new field or a method's header does nothing by itself
        declared = [edit for edit in declared if not is_source_file(edit.file) or _has_values(edit)]
    declared.sort(key=lambda edit: (compared.script.route not in edit.aimed, len(edit.affected)))
    return [*ran, *declared] or others  # a line that throws does not count as run


def _has_values(edit: Edit) -> bool:
    return any(_ANNOTATION_OR_VALUE.search(line) for line in (*edit.shown.removed, *edit.shown.added))


def _shows(compared: Compared, behind: list[Edit], entry: _Entry) -> bool:
    if compared.follows:
        return compared.follows in entry.routes or _symptoms_of(compared) <= entry.symptoms
    if behind and entry.edits and set(behind).isdisjoint(entry.edits):
        return False
    symptoms = _symptoms_of(compared)
    if symptoms <= entry.symptoms:
        return True
    if any(kind in (*_OF_ACCESS, *_OF_SHAPE) for kind, _ in symptoms - entry.symptoms):
        return False  # these must not hide behind another entry
    return not symptoms.isdisjoint(entry.symptoms) or (len(behind) == 1 and behind == entry.edits)


def _add(entry: _Entry, compared: Compared) -> None:
    script = compared.script
    symptoms = _symptoms_of(compared)
    is_other_caller = entry.kind in _OF_ACCESS and script.tests_access and compared.after.is_success
    is_other_input = _kind_of(compared) is entry.kind and entry.kind.startswith("validation")
    is_here = script.route == entry.routes[0] and len(script.conditions) <= 1
    if not compared.follows and (not symptoms <= entry.symptoms or (is_here and (is_other_caller or is_other_input))):
        where = "" if script.route == entry.routes[0] else f" at {script.route.label}"
        when = f" when {' and '.join(script.conditions)}" if script.conditions else ""
        entry.further.append(f"also{where}{when}: {compared.symptoms[0].detail}")
        entry.symptoms |= symptoms
    if script.route not in entry.routes:
        entry.routes.append(script.route)


def _as_change(entry: _Entry, endpoints: Mapping[Route, Endpoint], with_mocks: bool) -> Change:
    example = entry.example
    script = example.script
    endpoint = endpoints[script.route]
    in_order = sorted(example.symptoms, key=lambda each: each.kind.rank)
    by_subject = {(each.kind, each.subject): each.detail for each in reversed(in_order)}
    details = list(dict.fromkeys((*reversed(by_subject.values()), *entry.further)))
    if len(details) > _MOST_DETAILS:
        details[_MOST_DETAILS:] = [f"and {len(details) - _MOST_DETAILS} more"]
    change = Change(
        kind=entry.kind,
        verb=endpoint.verb,
        path=endpoint.path,
        details=tuple(details),
        caller=script.message.caller,
        conditions=script.conditions,
        requests=tuple(each.shown for each in script.messages),
        before=example.before.shown,
        after=example.after.shown,
        lines=tuple(edit.shown for edit in entry.edits[:_MOST_EDITS]),
        also_at=tuple(sorted(endpoints[route].label for route in entry.routes[1:])),
        with_mocks=with_mocks,
    )
    if entry.kind is ChangeKind.LATER_READ_CHANGED:
        reads = [each.shown for each in script.reads]
        read = next((each for each in reads if f" GET {each.url} " in details[0]), reads[0])
        return dataclasses.replace(change, requests=(*change.requests[:-1], read, change.requests[-1], read))
    return change
