"""Runs a whole diff: finds the base and the edits, compares each module that they can affect, and makes the report."""

import contextlib
import dataclasses
import threading
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from autotest.audit.preflight import check_endpoints
from autotest.build.opener import build_tool_of, check_project, read_layout
from autotest.diff.checkout import Checkout, changed_submodules, checked_out, find_base
from autotest.diff.edits import Edit, Side, changed_files, read_edits
from autotest.diff.gaps import gaps
from autotest.diff.grouping import group
from autotest.diff.model import Change, ChangeKind, DiffOptions, DiffReport, NotCompared
from autotest.diff.module_diff import ModuleDiff, ModuleResult
from autotest.diff.recording import RecordingFile
from autotest.diff.revision import BASE, HEAD, Revision, RunningModule
from autotest.diff.routes import Route, routes_of
from autotest.jvm.client import JvmLost
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Event, Listener, Noted, Progressed, ignore
from autotest.model.results import MachineFault
from autotest.system.project_settings import read_project_settings
from autotest.system.redaction import Redactor, secrets_in_arguments
from autotest.system.safe_files import explain_system_error

_MOST_EDITS = 3  # shown with an endpoint that came or went
_SUBMODULE = "This submodule has changed, but both sides use its files as the working tree has them."
_QUOTING_SOURCE = ("removed", "added", "message", "notes")


def run_diff(
    project: Path | str,
    options: DiffOptions | None = None,
    listener: Listener = ignore,
    stop: threading.Event | None = None,
) -> DiffReport:
    """Reports what a client would notice between the base and the working tree. It writes nothing into the project.

    Raises `AutotestError` where the diff cannot start, and `Cancelled` once `stop` is set.
    """
    options = options or DiffOptions()
    stop = stop or threading.Event()
    root = check_project(Path(project), options.build_tool)
    redactor = Redactor.for_project(root, secrets_in_arguments(options.maven_arguments))

    def notify(event: Event) -> None:
        listener(
            dataclasses.replace(event, message=redactor.text(event.message)) if isinstance(event, Noted) else event
        )

    try:
        commit = find_base(root, options.base)
        while True:
            day = date.today()
            report = _diff(root, commit, options, notify, stop)
            if day == date.today():  # else the two sides have sent other dates
                result: DiffReport = _redacted(report, redactor)
                return result
    except AutotestError as error:
        error.message = redactor.text(error.message)
        raise
    except JvmLost as lost:
        if stop.is_set():
            raise Cancelled from None
        raise AutotestError("worker-lost", f"The JVM that runs the project was lost. {lost}", "Try again.") from None
    except OSError as error:
        raise explain_system_error(error) from error


def _diff(root: Path, commit: str, options: DiffOptions, listener: Listener, stop: threading.Event) -> DiffReport:
    # The base might choose another tool by its own files.
    options = dataclasses.replace(options, build_tool=build_tool_of(root, options.build_tool))
    listener(Progressed("Reading the changes", f"since {commit[:10]}"))
    with contextlib.ExitStack() as resources:
        head = resources.enter_context(contextlib.closing(Revision(HEAD, root, options, listener, stop)))
        layout = read_layout(root, options.build_tool)
        checkout = resources.enter_context(checked_out(layout, commit, head.build.digests))
        files = changed_files(
            layout, checkout.files.intersection(_missing(root, checkout)) | head.build.digests.keys(), checkout.root
        )
        unseen = tuple(NotCompared("submodule", _SUBMODULE, file=name) for name in changed_submodules(root, commit))
        if not files and not options.all_endpoints:
            note = "No file of the application differs from the base. --base=BRANCH compares with that branch."
            return DiffReport(base=commit, not_compared=unseen, notes=() if unseen else (note,))
        base = resources.enter_context(
            contextlib.closing(Revision(BASE, checkout.root, options, listener, _Either(stop)))
        )
        report = _Comparison(base, head, checkout.key, files, options).report(commit)
        report = dataclasses.replace(report, not_compared=(*report.not_compared, *unseen))
        redacted: DiffReport = _redacted(report, Redactor.for_project(checkout.root))  # the base has secrets of its own
        return redacted


def _missing(root: Path, checkout: Checkout) -> Iterator[str]:
    return (name for name in checkout.files if not (root / name).is_file())


class _Either(threading.Event):
    """Is also set once the other is, so that the base can be stopped without touching the caller's event."""

    def __init__(self, other: threading.Event) -> None:
        super().__init__()
        self._other = other

    def is_set(self) -> bool:
        return super().is_set() or self._other.is_set()


class _Comparison:
    def __init__(self, base: Revision, head: Revision, base_key: str, files: list[str], options: DiffOptions) -> None:
        self._revisions = base, head
        self._base_key = base_key
        self._files = files
        self._options = options
        graphs = base.index(), head.index()
        if not graphs[0].endpoints:
            check_endpoints(graphs[1])
        before, after = routes_of(graphs[0].endpoints, graphs[1].endpoints)
        self._base, self._head = Side(graphs[0], before), Side(graphs[1], after)
        self._edits = read_edits(self._base, self._head, files)

    def report(self, commit: str) -> DiffReport:
        before, after = self._base.endpoints, self._head.endpoints
        affected = {route for edit in self._edits for route in edit.affected}
        wanted = [each for each in after if each not in before or each in affected or self._options.all_endpoints]
        settings = read_project_settings(self._head.graph.root)
        excluded = [each for each in wanted if settings.excludes(after[each].verb, after[each].path)]
        wanted = sorted((each for each in wanted if each not in excluded), key=lambda each: after[each].controller)
        modules = sorted({route.module for route in wanted} & {route.module for route in before})
        results = {module: self._compare([each for each in wanted if each.module == module]) for module in modules}

        changes = list(self._come_and_gone(results))
        for result in results.values():
            changes += group(result.found, self._edits, result.runnable, after, bool(result.mocks_because))
        return DiffReport(
            base=commit,
            changes=tuple(sorted(changes, key=lambda each: each.kind.rank)),
            not_compared=(
                *(each for result in results.values() for each in result.not_compared),
                *(NotCompared("excluded", "autotest.toml excludes it.", after[each].label) for each in excluded),
                *gaps(self._edits, results.values()),
            ),
            changed_files=tuple(self._files),
            endpoints=tuple(after[route].label for result in results.values() for route in result.cases),
            cases=sum(count for result in results.values() for count in result.cases.values()),
            notes=(
                *(_mocks_note(module, result) for module, result in results.items() if result.mocks_because),
                *(["Only comments and layout differ from the base."] if self._files and not self._edits else []),
            ),
        )

    def _compare(self, routes: Sequence[Route]) -> ModuleResult:
        module = routes[0].module
        file = RecordingFile(self._head.graph.root, module, self._base_key, self._options)
        recordings = file.load()
        shared = [route for route in routes if route in self._base.endpoints]
        with (
            contextlib.closing(RunningModule(self._revisions[0], self._base, module, (), recordings)) as base,
            contextlib.closing(
                RunningModule(self._revisions[1], self._head, module, set(self._files), recordings)
            ) as head,
        ):
            head.compile_like(base.revision)
            diff = ModuleDiff(base, head, recordings, self._edits, self._options.seed)
            result = diff.run(shared, [route for route in routes if route not in shared])
        if isinstance(recordings.refusal, MachineFault):
            recordings.refusal = None  # the next run may not meet it
        file.store(recordings)
        return result

    def _come_and_gone(self, results: Mapping[str, ModuleResult]) -> Iterator[Change]:
        sides = (
            (self._base, self._head, ChangeKind.ENDPOINT_REMOVED),
            (self._head, self._base, ChangeKind.ENDPOINT_ADDED),
        )
        for side, other, kind in sides:
            for route, endpoint in side.endpoints.items():
                if route in other.endpoints:
                    continue
                change = Change(
                    kind=kind,
                    verb=endpoint.verb,
                    path=endpoint.path,
                    details=("it is new" if side is self._head else "it is gone",),
                    before={},
                    after={},
                    lines=tuple(edit.shown for edit in _nearest(self._edits, route, endpoint)),
                )
                result = results.get(route.module)
                if result and route in result.added:
                    script, outcome = result.added[route]
                    requests = tuple(each.shown for each in script.messages)
                    change = dataclasses.replace(
                        change, caller=script.message.caller, requests=requests, after=outcome.shown
                    )
                yield change


def _nearest(edits: Sequence[Edit], route: Route, endpoint: Endpoint) -> list[Edit]:
    affecting = [edit for edit in edits if route in edit.affected]
    in_file = [edit for edit in affecting if edit.file == endpoint.file]
    return ([edit for edit in in_file if endpoint.line in edit.numbers] or in_file or affecting)[:_MOST_EDITS]


def _mocks_note(module: str, result: ModuleResult) -> str:
    where = "" if module == "." else f" in {module}"
    return f"Mocks stood in for the database{where}, so queries and migrations did not run. {result.mocks_because}"


def _redacted(value: Any, redactor: Redactor, quotes_source: bool = False) -> Any:
    """A made-up password in a request stays, or the request would not work."""
    if isinstance(value, ChangeKind):
        return value
    if isinstance(value, str):
        return redactor.text(value) if quotes_source else redactor.values(value)
    if isinstance(value, dict):
        return {key: _redacted(item, redactor) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_redacted(item, redactor, quotes_source) for item in value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value)]
        return dataclasses.replace(
            value, **{name: _redacted(getattr(value, name), redactor, name in _QUOTING_SOURCE) for name in names}
        )
    return value
