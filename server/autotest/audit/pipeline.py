"""Runs a whole audit: preflight, indexing, the rounds of generating and verifying, delivery and the report."""

import contextlib
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from autotest.audit import preflight
from autotest.audit.cache.fingerprints import Fingerprints
from autotest.audit.cache.result_cache import AuditEntry, ResultCache
from autotest.audit.cache.same_code import CodeMemory, SameCode
from autotest.audit.compiling import compile_planned, unfetchable_servers
from autotest.audit.delivery import HELD_FOLDER, Delivery, deliver, writing_lock
from autotest.audit.delivery_gate import MISSING_DEPENDENCIES, deliver_if_safe
from autotest.audit.flow_hint import flow_hint
from autotest.audit.flow_search import FlowSearch
from autotest.audit.generating import AuditSearch
from autotest.audit.model.round import ModelRound
from autotest.audit.old_tests import notices_about
from autotest.audit.options import AuditOptions
from autotest.audit.plan import AuditPlan, chosen_modules, make_plan
from autotest.audit.report_assembly import attachments, base_report, full_report
from autotest.audit.rounds import Rounds
from autotest.audit.upkeep import add_upkeep, unasked_repairs
from autotest.build.interface import Build, BuildOptions
from autotest.build.opener import MISSING_TOOL_CODES, check_project, open_build
from autotest.graph.project import ProjectGraph
from autotest.llm.prompts import analysis_files
from autotest.llm.settings import load_model_settings
from autotest.model.depths import APPLICATION
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.events import Event, Listener, Noted, Progressed, ignore
from autotest.model.module_build import ModuleBuild
from autotest.model.results import Generation
from autotest.render.templates_only import write_templates
from autotest.report.accepted import read_accepted
from autotest.report.earlier import left_over
from autotest.report.folder import DEFAULT_REPORT_FOLDER, read_report, self_ignoring, write_report
from autotest.report.model import Notice, Report
from autotest.report.redacted import redacted, redacted_log
from autotest.report.sarif import folder_in_repository
from autotest.system.project_settings import depth_for, read_project_settings
from autotest.system.redaction import Redactor, secrets_in_arguments
from autotest.system.safe_files import as_utf8, confined, explain_system_error, write_files
from autotest.workspace.draft_verifier import DraftVerifier
from autotest.workspace.drafts import Drafts
from autotest.workspace.flows.existing import flow_support_files
from autotest.workspace.flows.joining import join_results
from autotest.workspace.indexing import index_project


@dataclass(frozen=True, slots=True)
class AuditResult:
    """What an audit found, and where it left it."""

    report: Report  # redacted
    report_folder: Path
    written: list[str] = field(default_factory=list)  # the project's files that this run changed


@dataclass(frozen=True, slots=True)
class AnalysisResult:
    """What `--analyze-only` wrote."""

    endpoint_count: int
    folder: Path
    files: list[str]  # relative to `folder`


def run_audit(
    project: Path | str,
    options: AuditOptions | None = None,
    listener: Listener = ignore,
    stop: threading.Event | None = None,
) -> AuditResult:
    """Writes and verifies tests for the project's endpoints, and writes the report.

    Raises `AutotestError` where the audit cannot start, and `Cancelled` once `stop` is set.
    """
    try:
        audit = _Audit(Path(project), options or AuditOptions(), listener, stop or threading.Event())
        with _redacting_errors(audit.redactor):
            return audit.run()
    except OSError as error:
        raise explain_system_error(error) from error


def run_analysis(project: Path, options: AuditOptions, listener: Listener = ignore) -> AnalysisResult:
    """Writes each endpoint's context and prompt files. Starts no JVM."""
    return _Audit(project, options, listener, threading.Event()).analyze()


class _Audit:
    def __init__(self, project: Path, options: AuditOptions, listener: Listener, stop: threading.Event) -> None:
        self._root = check_project(project, options.build_tool)
        self._options = replace(options, depth=depth_for(self._root, options.depth))
        preflight.check_options(self._options)
        self._has_default_depth = options.depth is None and read_project_settings(self._root).depth is None
        self._hint: str | None = None
        self._endpoints: Sequence[Endpoint] = ()  # all of the project's
        self._listener = listener
        self._stop = stop
        self._model_settings = load_model_settings(self._root, options.model)
        secrets = [*self._model_settings.secrets, *secrets_in_arguments(options.maven_arguments)]
        self.redactor = Redactor.for_project(self._root, secrets)
        self._accepted = read_accepted(self._root)
        if options.report_folder:
            self._report_folder = options.report_folder.absolute()
        else:
            self._report_folder = confined(self._root, DEFAULT_REPORT_FOLDER)
        preflight.check_report_folder_is_writable(self._report_folder)
        self._notify(Noted(self._model_settings.announcement))
        for warning in self._model_settings.warnings:
            self._notify(Noted(warning, is_warning=True))

    def analyze(self) -> AnalysisResult:
        graph = self._index()
        preflight.check_endpoints(graph)
        endpoints = make_plan(graph, self._options).endpoints
        files = analysis_files(graph, endpoints, self.redactor, self._model_settings.context_tokens)
        write_files(self._report_folder, {**self_ignoring(self._report_folder), **files})
        return AnalysisResult(len(endpoints), self._report_folder, sorted(files))

    def run(self) -> AuditResult:
        options = self._options
        graph = self._index()
        preflight.check_report_folder_is_not_compiled(self._report_folder, graph.layout)
        generator_modules = _modules_that_generate_sources(graph, options)
        if not generator_modules:  # every endpoint is known, so a wrong --api is reported before anything is compiled
            preflight.check_endpoints(graph)
            plan = make_plan(graph, options)
            if not plan.modules:
                return self._publish(self._redacted_entry(base_report(plan, options, [], {}), []), [])
        try:
            with open_build(self._root, self._build_options(graph)) as build:
                graph.refresh()  # it must describe the text that was copied
                if generator_modules:
                    built = build.compile(generator_modules)[generator_modules[0]]
                    graph = self._index(built_root=built.root)
                    preflight.check_endpoints(graph)
                return self._run_with_build(build, make_plan(graph, options))
        except AutotestError as error:
            if options.run_maven or error.code not in MISSING_TOOL_CODES:
                raise
            return self._write_templates(make_plan(graph, options), error)

    def _index(self, built_root: Path | None = None) -> ProjectGraph:
        self._notify(Progressed("Indexing", self._root.name))
        graph = index_project(
            self._root, write_cache=built_root is None, built_root=built_root, build_tool=self._options.build_tool
        )
        self._endpoints = graph.endpoints
        return graph

    def _build_options(self, graph: ProjectGraph) -> BuildOptions:
        has_flows = bool(flow_support_files(graph.layout, chosen_modules(graph, self._options)))
        return BuildOptions(
            tool=self._options.build_tool,
            arguments=self._options.maven_arguments,
            timeout_seconds=self._options.maven_timeout_seconds,
            add_test_dependencies=self._options.add_test_dependencies,
            with_database=has_flows or self._options.depth == APPLICATION,
            listener=self._notify,
            stop=self._stop,
        )

    def _run_with_build(self, build: Build, plan: AuditPlan) -> AuditResult:
        options = self._options
        cache = ResultCache(self._root, options.use_cache)
        entry_name = f"audit {plan.shard} {options.modules}"
        active_model = self._model_settings if self._model_settings.is_active else None
        memory = CodeMemory(cache, entry_name, options, active_model)
        if same := memory.recall(build, plan):
            return self._publish_for_same_code(same, plan)
        if edited := memory.edited_bodies(build):
            build.compile_edited_methods(edited.digests_before)
        no_servers = unfetchable_servers(build, plan) if options.depth == APPLICATION else None
        plan, modules = compile_planned(build, plan)
        self._choose_hint(plan, modules)
        before = Fingerprints(plan, options, modules, build.digests)
        will_edit_build_files = options.add_test_dependencies and build.missing_dependencies
        is_cache_usable = not will_edit_build_files and not plan.unbuilt and not no_servers
        cached = cache.load(AuditEntry, entry_name, before.of_audit(active_model)) if is_cache_usable else None
        # What only the tests themselves lack is not known to the build before they are compiled.
        is_held = cached and any(notice.code == MISSING_DEPENDENCIES for notice in cached.report.notices)
        if cached and not (is_held and options.add_test_dependencies):
            self._notify(Noted("Nothing has changed, so the last results stand (--no-cache audits anew)."))
            return self._publish(cached, [])

        drafts = Drafts(plan.graph.layout)
        model = ModelRound(active_model, self.redactor, self._notify, self._stop) if active_model else None
        generator = AuditSearch(
            plan=plan,
            options=options,
            modules=modules,
            tool_jars=build.tool_jars,
            drafts=drafts,
            cache=cache,
            fingerprints=before,
            model=model,
            listener=self._notify,
            stop=self._stop,
            edits=edited.for_search(before) if edited else None,
        )
        flows = FlowSearch(generator, dict.fromkeys(plan.modules, no_servers) if no_servers else {})
        rounds = Rounds(build, generator, DraftVerifier(build, drafts, self.redactor), flows)
        with contextlib.closing(model) if model else contextlib.nullcontext():
            rounds.run()
        build.check_disk_space()  # else what failed on a full disk would count against the project

        mocked = rounds.final_results()
        results = join_results(rounds.final_flows(), *mocked.values())
        report = full_report(rounds, results)
        unasked = unasked_repairs(rounds, results)
        delivery = deliver_if_safe(rounds, unasked)
        report.notices += [*delivery.notices, *rounds.flows.notices, *self._notices_about_old_tests(drafts, results)]
        add_upkeep(report, rounds, results, delivery.written, unasked)
        held = [(f"{HELD_FOLDER}/{file}", drafts.encoded(file)) for file in delivery.held]
        entry = self._redacted_entry(report, [*attachments(rounds), *held])
        published = self._publish(entry, delivery.written)

        is_news = bool(report.rewrites or results.repaired)  # the next audit must not tell it again
        if not is_news and (after := _fingerprints_to_remember(rounds, delivery)):
            generator.settle(after, mocked, rounds.first_tasks)
            rounds.flows.settle(after)
            if not generator.has_failed and not rounds.flows.refusals and not plan.unbuilt:
                cache.store(entry_name, after.of_audit(active_model), entry)
        memory.remember(build, plan, generator.modules)
        return published

    def _publish_for_same_code(self, same: SameCode, plan: AuditPlan) -> AuditResult:
        self._choose_hint(plan, same.modules)
        note = "Only comments and layout have changed, so the last results stand (--no-cache audits anew)."
        self._notify(Noted(note if same.is_exact else f"{note} Lines are counted as they were broken then."))
        return self._publish(self._redacted_entry(same.entry.report, same.entry.attachments.items()), [])

    def _choose_hint(self, plan: AuditPlan, modules: Mapping[str, ModuleBuild]) -> None:
        if self._has_default_depth:
            self._hint = flow_hint(plan.graph, modules.values())

    def _notices_about_old_tests(self, drafts: Drafts, results: Generation) -> list[Notice]:
        """Looks at the files that the user already had, as the audit leaves them."""
        saved = {file: drafts.on_disk(file) for file in drafts.files if drafts.original(file) is not None}
        files = {file: text for file, text in saved.items() if text}
        return notices_about(files, self.redactor, date.today(), results.dated)

    def _write_templates(self, plan: AuditPlan, missing_tool: AutotestError) -> AuditResult:
        """Writes unverified templates, which need neither a JDK nor a build tool."""
        drafts = Drafts(plan.graph.layout)
        endpoints = [endpoint for endpoint in plan.endpoints if endpoint.module in plan.modules]
        templates = write_templates(plan.graph, endpoints, drafts.read)
        for file, text in templates.files.items():
            drafts.put(file, text)
        delivery = deliver(self._root, drafts, {})
        held = templates.held | {file: drafts.files[file] for file in delivery.held}
        report = base_report(plan, self._options, [Generation(endpoints=templates.endpoints)], drafts.files | held)
        message = f"{missing_tool.message} So only unverified templates were written."
        report.notices = [Notice(missing_tool.code, message, missing_tool.remedy), *delivery.notices]
        attached = [(f"{HELD_FOLDER}/{file}", text.encode()) for file, text in held.items()]
        return self._publish(self._redacted_entry(report, attached), delivery.written)

    def _redacted_entry(self, report: Report, attached: Iterable[tuple[str, str | bytes]]) -> AuditEntry:
        """Redacts the report and attached text. Bytes are data, or were checked for secrets when they were made."""
        files = {}
        for name, content in attached:
            files[name] = as_utf8(redacted_log(content, self.redactor)) if isinstance(content, str) else content
        return AuditEntry(redacted(report, self.redactor), files)

    def _publish(self, entry: AuditEntry, written: list[str]) -> AuditResult:
        """Writes the report, judged by this run's targets and accepted findings even if the entry is a cached one."""
        report = replace(entry.report, accepted=self._accepted, targets=self._options.targets, hint=self._hint)
        report.folder_in_repository = folder_in_repository(self._root)
        with writing_lock(self._report_folder):
            if not report.shard:
                with contextlib.suppress(AutotestError):  # no report yet, or a damaged one
                    report.earlier = left_over(read_report(self._report_folder), report, self._endpoints)
            write_report(self._report_folder, report, entry.attachments)
        return AuditResult(report, self._report_folder, written)

    def _notify(self, event: Event) -> None:
        if isinstance(event, Noted):
            event = replace(event, message=self.redactor.text(event.message))
        self._listener(event)


@contextlib.contextmanager
def _redacting_errors(redactor: Redactor) -> Iterator[None]:
    """An error may quote the build's log or the project's source."""
    try:
        yield
    except AutotestError as error:
        error.message = redactor.text(error.message)
        raise


def _modules_that_generate_sources(graph: ProjectGraph, options: AuditOptions) -> list[str]:
    """Lists the modules that must be built before all the chosen endpoints can be found."""
    chosen = chosen_modules(graph, options)
    with_generators = [module.name for module in graph.layout.modules if module.generators and module.in_build]
    return [name for name in with_generators if not chosen.isdisjoint(graph.layout.related(name))]


def _fingerprints_to_remember(rounds: Rounds, delivery: Delivery) -> Fingerprints | None:
    """Returns the fingerprints of the project as the audit leaves it, or None if another run might end differently."""
    if rounds.had_trouble or any(notice.code != MISSING_DEPENDENCIES for notice in delivery.notices):
        return None
    try:
        rounds.build.sync()
    except AutotestError:  # the report stands all the same
        return None
    generator = rounds.generator
    after = Fingerprints(generator.plan, generator.options, generator.modules, rounds.build.digests)
    changed_files = {file for file, _ in generator.fingerprints.inputs.items() ^ after.inputs.items()}
    return after if changed_files <= set(delivery.written) else None
