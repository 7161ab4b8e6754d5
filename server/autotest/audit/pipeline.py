"""A whole audit: preflight, index, rounds of generating and verifying, delivery, report."""

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from autotest.audit.assembling import attachments, base_report, full_report
from autotest.audit.cache.fingerprints import Fingerprints
from autotest.audit.cache.result_cache import AuditEntry, ResultCache
from autotest.audit.delivery import HELD_FOLDER, Delivery, deliver, writing_lock
from autotest.audit.generating import Generator
from autotest.audit.handover import MISSING_DEPENDENCIES, hand_over
from autotest.audit.model.round import ModelRound
from autotest.audit.options import AuditOptions
from autotest.audit.plan import Plan, chosen_modules, make_plan
from autotest.audit.preflight import check_endpoints, check_project
from autotest.audit.rounds import Rounds
from autotest.build.interface import Build, BuildOptions
from autotest.build.opener import open_build
from autotest.graph.project import ProjectGraph
from autotest.llm.prompts import analysis_files
from autotest.llm.settings import load_model_settings
from autotest.model.errors import AutotestError
from autotest.model.events import Event, Listener, Noted, Progressed, ignore
from autotest.model.layout import Layout
from autotest.model.results import Generation
from autotest.render.templates_only import write_templates
from autotest.report.accepted import read_accepted
from autotest.report.folder import DEFAULT_REPORT_FOLDER, write_report
from autotest.report.model import Notice, Report
from autotest.report.redacted import redacted, redacted_log
from autotest.system.redaction import Redactor, secrets_in_arguments
from autotest.system.safe_files import as_utf8, confined, explain_system_error, write_files
from autotest.workspace.drafts import Drafts
from autotest.workspace.indexing import index_project
from autotest.workspace.verifying import Checker

_NO_TOOLS = ("no-jdk", "jdk-mismatch", "no-maven")


@dataclass(frozen=True, slots=True)
class AuditResult:
    report: Report  # redacted
    report_folder: Path
    written: list[str] = field(default_factory=list)  # the project's files that this run changed


class Analysis(NamedTuple):
    endpoints: int
    folder: Path
    files: list[str]


def run_audit(
    project: Path | str,
    options: AuditOptions | None = None,
    listener: Listener = ignore,
    stop: threading.Event | None = None,
) -> AuditResult:
    """Raises `AutotestError` where the audit cannot start, and `Cancelled` once `stop` is set."""
    try:
        audit = _Audit(Path(project), options or AuditOptions(), listener, stop or threading.Event())
        with _redacting_errors(audit.redactor):
            return audit.run()
    except OSError as error:
        raise explain_system_error(error) from error


def run_analysis(project: Path, options: AuditOptions, listener: Listener = ignore) -> Analysis:
    """Writes each endpoint's context and prompt files. Starts no JVM."""
    audit = _Audit(project, options, listener, threading.Event())
    graph = audit.index()
    check_endpoints(graph)
    endpoints = make_plan(graph, options).endpoints
    files = analysis_files(graph, endpoints, audit.redactor, audit.settings.context_tokens)
    write_files(audit.folder, files)
    return Analysis(len(endpoints), audit.folder, sorted(files))


class _Audit:
    def __init__(self, project: Path, options: AuditOptions, listener: Listener, stop: threading.Event) -> None:
        self.root = check_project(project)
        self.options = options
        self.settings = load_model_settings(self.root, options.model)
        secrets = [*self.settings.secrets, *secrets_in_arguments(options.maven_arguments)]
        self.redactor = Redactor.for_project(self.root, secrets)
        self.accepted = read_accepted(self.root)
        self.folder = _report_folder(self.root, options)
        self._listener = listener
        self._stop = stop
        self._tell(Noted(self.settings.announcement))
        for warning in self.settings.warnings:
            self._tell(Noted(warning, is_warning=True))

    def index(self, built_root: Path | None = None) -> ProjectGraph:
        self._tell(Progressed("Indexing", self.root.name))
        return index_project(self.root, write_cache=built_root is None, built_root=built_root)

    def run(self) -> AuditResult:
        graph, options = self.index(), self.options
        _check_not_compiled(self.folder, graph.layout)
        chosen = chosen_modules(graph, options)
        generating = [each for each in graph.layout.modules if each.generators and each.in_build]
        needed = [each.name for each in generating if not chosen.isdisjoint(graph.layout.related(each.name))]
        if not needed:  # then a wrong --api is told before anything is compiled
            check_endpoints(graph)
            if not (plan := make_plan(graph, options)).modules:
                return self._publish(self._entry(base_report(plan, options, [], {}), []), [])
        try:
            with open_build(
                self.root,
                BuildOptions(
                    arguments=options.maven_arguments,
                    timeout_seconds=options.maven_timeout_seconds,
                    add_test_dependencies=options.add_test_dependencies,
                    listener=self._tell,
                    stop=self._stop,
                ),
            ) as build:
                graph.refresh()  # it must describe the text that was copied
                if needed:
                    graph = self.index(build.compile(needed)[needed[0]].root)
                    check_endpoints(graph)
                return self._run_in(build, make_plan(graph, options))
        except AutotestError as error:
            if options.run_maven or error.code not in _NO_TOOLS:
                raise
            return self._write_templates(make_plan(graph, options), error)

    def _run_in(self, build: Build, plan: Plan) -> AuditResult:
        options, modules = self.options, build.compile(plan.modules)
        cache = ResultCache(self.root, options.use_cache)
        before = Fingerprints(plan, options, modules, build.digests)
        name, model_key = f"audit {plan.shard} {options.modules}", self.settings.is_active and self.settings
        will_edit_poms = options.add_test_dependencies and build.missing_dependencies
        if not will_edit_poms and (entry := cache.load(AuditEntry, name, before.of_audit(model_key))):
            self._tell(Noted("Nothing has changed, so the last results stand (--no-cache audits anew)."))
            return self._publish(entry, [])

        drafts = Drafts(plan.graph.layout)
        model = ModelRound(self.settings, self.redactor, self._tell, self._stop) if self.settings.is_active else None
        generator = Generator(
            plan, options, modules, build.tool_jars, drafts, cache, before, model, self._tell, self._stop
        )
        rounds = Rounds(build, generator, Checker(build, drafts, self.redactor))
        with contextlib.closing(model) if model else contextlib.nullcontext():
            rounds.run()
        build.check_room()  # else what failed for want of room would count against the project
        final = rounds.final()
        report = full_report(rounds, final.values())
        delivery = hand_over(rounds)
        report.notices += delivery.notices
        held = [(f"{HELD_FOLDER}/{file}", drafts.encoded(file)) for file in delivery.held]
        entry = self._entry(report, [*attachments(rounds), *held])
        result = self._publish(entry, delivery.written)

        if after := _fingerprints_to_remember(rounds, delivery):
            generator.settle(after, final, rounds.first_aims)
            if not generator.has_failed:
                cache.store(name, after.of_audit(model_key), entry)
        return result

    def _write_templates(self, plan: Plan, error: AutotestError) -> AuditResult:
        drafts = Drafts(plan.graph.layout)
        endpoints = [endpoint for endpoint in plan.endpoints if endpoint.module in plan.modules]
        templates = write_templates(plan.graph, endpoints, drafts.read)
        for file, text in templates.files.items():
            drafts.put(file, text)
        delivery = deliver(self.root, drafts, {})
        held = templates.held | {file: drafts.files[file] for file in delivery.held}
        report = base_report(plan, self.options, [Generation(endpoints=templates.endpoints)], drafts.files | held)
        notice = Notice(error.code, f"{error.message} So only unverified templates were written.", error.remedy)
        report.notices = [notice, *delivery.notices]
        attached = [(f"{HELD_FOLDER}/{file}", text.encode()) for file, text in held.items()]
        return self._publish(self._entry(report, attached), delivery.written)

    def _entry(self, report: Report, attached: Iterable[tuple[str, str | bytes]]) -> AuditEntry:
        """Bytes are data, or were checked for secrets when they were made; text is redacted here."""
        files = {n: as_utf8(redacted_log(c, self.redactor)) if isinstance(c, str) else c for n, c in attached}
        return AuditEntry(redacted(report, self.redactor), files)

    def _publish(self, entry: AuditEntry, written: list[str]) -> AuditResult:
        report = replace(entry.report, accepted=self.accepted, targets=self.options.targets)
        with writing_lock(self.folder):
            write_report(self.folder, report, entry.attachments)
        return AuditResult(report, self.folder, written)

    def _tell(self, event: Event) -> None:
        self._listener(replace(event, message=self.redactor.text(event.message)) if isinstance(event, Noted) else event)


@contextlib.contextmanager
def _redacting_errors(redactor: Redactor) -> Iterator[None]:
    """An error may quote Maven's log or the project's source."""
    try:
        yield
    except AutotestError as error:
        error.message = redactor.text(error.message)
        raise


def _fingerprints_to_remember(rounds: Rounds, delivery: Delivery) -> Fingerprints | None:
    """Of the project as the audit leaves it. None if another run might well end differently."""
    if rounds.had_trouble or any(notice.code != MISSING_DEPENDENCIES for notice in delivery.notices):
        return None
    try:
        rounds.build.sync()
    except AutotestError:  # the report stands all the same
        return None
    generator = rounds.generator
    after = Fingerprints(generator.plan, generator.options, generator.modules, rounds.build.digests)
    differing = {file for file, _ in generator.fingerprints.inputs.items() ^ after.inputs.items()}
    return after if differing <= set(delivery.written) else None


def _report_folder(root: Path, options: AuditOptions) -> Path:
    """Checked first: an audit must not run for minutes and then find no place for its report."""
    folder = options.report_folder.absolute() if options.report_folder else confined(root, DEFAULT_REPORT_FOLDER)
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        problem = "is not writable" if existing.is_dir() else "is not a folder"
        message = f"The report cannot be written to {folder}: {existing} {problem}."
        raise AutotestError("cannot-write", message, "Name a writable folder with --report-dir.")
    return folder


def _check_not_compiled(report_folder: Path, layout: Layout) -> None:
    """A report holds Java files that fail on purpose, so the build must not pick it up."""
    for folder in (each for module in layout.modules for each in (*module.source_folders, *module.test_folders)):
        if report_folder.resolve().is_relative_to((layout.root / folder).resolve()):
            message = f"The report cannot be written to {report_folder}: the build compiles all that is in {folder}."
            raise AutotestError("cannot-write", message, "Name another folder with --report-dir.")
