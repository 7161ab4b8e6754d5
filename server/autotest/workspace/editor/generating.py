"""Takes a request for tests through the search, and delivers the tests as an edit in the editor."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from autotest.build.build_file_changes import BuildFileChange, describe_changes
from autotest.build.source_encoding import encode_source
from autotest.graph.project import ProjectGraph
from autotest.model.depths import APPLICATION, SERVICES
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.results import Generation, Reason, Rewrite
from autotest.model.test_naming import belongs_to_flows
from autotest.system.project_settings import depth_for
from autotest.workspace.draft_verifier import DraftVerifier
from autotest.workspace.drafts import Drafts
from autotest.workspace.editor.confirming import Confirmer
from autotest.workspace.editor.editor_module import EditorModule
from autotest.workspace.editor.generated_tests import GeneratedTest
from autotest.workspace.editor.host import EditorHost
from autotest.workspace.editor.jobs import EditorJob, in_thread
from autotest.workspace.editor.marks import lines_to_cover
from autotest.workspace.editor.module_pool import ModulePool
from autotest.workspace.editor.project import EditorProject
from autotest.workspace.editor.recording import generation_change
from autotest.workspace.editor.settings import EditorSettings
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.editor.texts import is_same_text
from autotest.workspace.flows.existing import ReadFile, flow_support_files
from autotest.workspace.flows.joining import join_results, not_started
from autotest.workspace.flows.mock_work import FlowReach, MockWork, search_with_mocks
from autotest.workspace.rewrites import list_rewrites

_MAX_ATTEMPTS = 3  # the user may be typing in the very file that the tests go into
_AIMED_EFFORT = 2  # a line that the usual search left uncovered takes a longer one
_MAX_ENDPOINTS_FOR_A_LINE = 4  # each is searched while the user waits


@dataclass(frozen=True, slots=True)
class GenerationRequest:
    """The tests that the user has asked for."""

    title: str  # of the progress bar and of the edit
    endpoints: Sequence[Endpoint]  # all of one module
    aim: Collection[tuple[str, int]] = ()  # files and lines; if there are any, only tests that run one are kept
    is_update: bool = False  # tests whose behaviour has changed are recorded anew
    is_repair: bool = False  # tests that a refactoring broke are made to compile and start again

    @property
    def module(self) -> str:
        return self.endpoints[0].module


@dataclass(frozen=True, slots=True, kw_only=True)
class DeliveredTests:
    """What a request led to, once the editor has taken the edit."""

    generation: Generation
    snapshot: ProjectSnapshot  # with the edit
    changed_files: Sequence[str]
    tests: Sequence[GeneratedTest]  # all that the requested endpoints now have
    new_tests: Sequence[GeneratedTest]
    rewrites: Sequence[Rewrite]  # what was done to the tests that were there
    warnings: Sequence[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class _SearchResult:
    generation: Generation
    texts_before: dict[str, str]  # each file that changes, as the search read it
    texts_after: dict[str, str]  # empty for a file that goes
    rewrites: list[Rewrite]
    missing_dependencies: list[BuildFileChange]
    warnings: list[str]
    settings: EditorSettings  # with which the build lacks those dependencies


class _OnlyMocks(Exception):
    """The application did not start, and the build must be opened again without its servers. It holds the warning."""


def request_to_cover(snapshot: ProjectSnapshot, file: str, line: int) -> GenerationRequest:
    """Aims at the gap at a line, through the endpoints that are likeliest to get there. It blocks."""
    reaching = snapshot.graph.endpoints_reaching(file, line)
    if not reaching:
        raise AutotestError("no-endpoint", "No endpoint reaches this line.", "It takes a unit test of your own.")
    # Those that have tests are known to get through to their handler.
    tested_first = sorted(reaching, key=lambda endpoint: not snapshot.generated_tests(endpoint))
    endpoints = [endpoint for endpoint in tested_first if endpoint.module == tested_first[0].module]
    aim = [(file, number) for number in lines_to_cover(snapshot, file, line)]
    return GenerationRequest(f"Covering line {line}", endpoints[:_MAX_ENDPOINTS_FOR_A_LINE], aim)


class EditorGenerator:
    """Searches the text that the user sees, and delivers tests that have passed in the warm JVM."""

    def __init__(self, host: EditorHost, pool: ModulePool, confirmer: Confirmer) -> None:
        self._host = host
        self._pool = pool
        self._confirmer = confirmer

    async def generate(self, project: EditorProject, request: GenerationRequest) -> DeliveredTests:
        """Returns as soon as the editor has the tests. The build confirms them afterwards."""
        async with self._confirmer.paused(), self._host.start_job(request.title) as job:
            found = await self._search_current_text(project, request, job)
            job.raise_if_cancelled()
            # Nothing is awaited between the check of the text and the edit, so no keystroke can fall between them.
            earlier_ids = {test.id for test in _tests_of(project.snapshot(), request.endpoints)}
            await self._host.apply_edits(project.snapshot(), request.title, found.texts_after)
            self._confirmer.note_delivery(project, request.module, found.texts_before, found.texts_after)
        snapshot = project.snapshot().with_texts(found.texts_after)
        tests = _tests_of(snapshot, request.endpoints)
        return DeliveredTests(
            generation=found.generation,
            snapshot=snapshot,
            changed_files=list(found.texts_after),
            tests=tests,
            new_tests=[test for test in tests if test.id not in earlier_ids],
            rewrites=found.rewrites,
            warnings=found.warnings,
        )

    async def _search_current_text(
        self, project: EditorProject, request: GenerationRequest, job: EditorJob
    ) -> _SearchResult:
        """Searches again if a file that the tests go into was edited during the search."""
        for _ in range(_MAX_ATTEMPTS):
            snapshot = project.snapshot()
            module = self._pool.get(project, request.module)
            found = await in_thread(partial(self._search, module, snapshot, request, job))
            as_change = partial(generation_change, snapshot, found.generation, found.texts_after)
            project.record(await in_thread(partial(as_change, is_aimed=bool(request.aim))))
            if found.texts_after and found.missing_dependencies:
                await self._add_dependencies(project, request.module, found, job)
            current = await project.rescan()
            if all(is_same_text(current.text(file), text) for file, text in found.texts_before.items()):
                return found
        cause = "The test file kept changing while tests were generated, so none was added."
        raise AutotestError("edited-meanwhile", cause, "Finish your edit, then try again.")

    def _search(
        self, module: EditorModule, snapshot: ProjectSnapshot, request: GenerationRequest, job: EditorJob
    ) -> _SearchResult:
        settings = self._host.settings
        try:
            return self._search_with(settings, module, snapshot, request, job)
        except _OnlyMocks as refusal:
            found = self._search_with(replace(settings, depth=SERVICES), module, snapshot, request, job)
            return replace(found, warnings=[str(refusal), *found.warnings])

    def _search_with(
        self,
        settings: EditorSettings,
        module: EditorModule,
        snapshot: ProjectSnapshot,
        request: GenerationRequest,
        job: EditorJob,
    ) -> _SearchResult:
        graph = snapshot.graph
        drafts = Drafts(graph.layout, snapshot.buffer_texts)

        def read_file(file: str) -> str | None:
            text = drafts.read(file)
            return text if text and text.strip() else None  # an undone edit leaves a blank buffer behind

        with (
            module.use(snapshot, settings, job, watches_stop=True) as running,
            running.session.repairing(request.is_repair),
        ):
            checker = DraftVerifier(running.build, drafts, running.redactor)
            flows = Generation()
            refusal = None
            # A line that the user points at is one that flows did not reach.
            if not request.aim and _needs_flows(snapshot, request, settings):
                found = running.session.generate_flows(
                    graph, request.endpoints, read_file, stop=job.stop, update=request.is_update
                )
                if isinstance(found, Reason):
                    notice = not_started(request.module, found)
                    refusal = running.redactor.text(f"{notice.message} {notice.remedy}")
                    if running.build.missing_dependencies and not flow_support_files(graph.layout, [request.module]):
                        raise _OnlyMocks(refusal)
                else:
                    flows = _drafted(found, drafts, checker)
            effort = _AIMED_EFFORT if request.aim else 1
            generate = partial(running.session.generate, stop=job.stop, effort=effort, update=request.is_update)
            mocks = search_with_mocks(generate, graph, _work_for_mocks(graph, request, flows, read_file), read_file)
            missing_dependencies = running.build.missing_dependencies
            # If the build is going to confirm the tests, that run names these.
            obstacles = [] if settings.verify else running.build.plain_run_obstacles()

        generation = join_results(flows, _drafted(mocks, drafts, checker))
        encoding = graph.layout.module(request.module).encoding
        texts_after = {file: _savable(text, encoding) for file, text in drafts.changed.items()}
        rewrites = list_rewrites(drafts, generation, texts_after)
        texts_after |= dict.fromkeys(drafts.replaced, "")
        return _SearchResult(
            generation=generation,
            texts_before={file: drafts.original(file) or "" for file in texts_after},
            texts_after=texts_after,
            rewrites=rewrites,
            missing_dependencies=missing_dependencies,
            warnings=[*filter(None, [refusal]), *checker.warnings, *map(str, obstacles)],
            settings=settings,
        )

    async def _add_dependencies(
        self, project: EditorProject, module_name: str, found: _SearchResult, job: EditorJob
    ) -> None:
        """Asks for consent first, and raises without it, because the new tests would break the user's build."""
        changes = found.missing_dependencies
        self._host.log(describe_changes(changes))
        reasons = "; ".join(dict.fromkeys(change.reason for change in changes))
        question = f"The tests passed, but your build cannot run them yet: {reasons}."
        consent = f"Add to {changes[-1].file.rpartition('/')[2]}"
        if await job.wait_for(self._host.ask(question, [consent])) is None:
            cause = "No test was added, because the build lacks what they need."
            remedy = "Add the lines in the log to the build file, then try again."
            raise AutotestError("missing-test-dependencies", cause, remedy)
        module = self._pool.get(project, module_name)  # the one that searched may have ended during the question
        await in_thread(partial(module.add_test_dependencies, project.snapshot(), found.settings, job))


def _needs_flows(snapshot: ProjectSnapshot, request: GenerationRequest, settings: EditorSettings) -> bool:
    """Flows that fail are recorded anew or repaired at any depth."""
    failing = {test.file for test in _tests_of(snapshot, request.endpoints) if snapshot.failure_of(test)}
    if (request.is_update or request.is_repair) and any(
        belongs_to_flows(file, snapshot.text(file)) for file in failing
    ):
        return True
    return depth_for(snapshot.graph.root, settings.chosen_depth) == APPLICATION


def _work_for_mocks(
    graph: ProjectGraph, request: GenerationRequest, flows: Generation, read_file: ReadFile
) -> MockWork:
    if request.aim:
        return MockWork(tuple(request.endpoints), tuple(request.endpoints), frozenset(request.aim))
    return FlowReach.of(graph, flows, read_file).work_left(graph, request.endpoints, read_file)


def _drafted(generation: Generation, drafts: Drafts, checker: DraftVerifier) -> Generation:
    """Puts the files into the drafts, and gives the results without the tests that hold a secret."""
    for file, text in generation.files.items():
        drafts.put(file, text)
    drafts.moves |= generation.moved
    checker.withhold_secrets()
    return replace(generation, endpoints=[checker.corrected(result, None) for result in generation.endpoints])


def _tests_of(snapshot: ProjectSnapshot, endpoints: Sequence[Endpoint]) -> list[GeneratedTest]:
    return list(dict.fromkeys(test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)))


def _savable(text: str, encoding: str) -> str:
    """Escapes the characters that the module's encoding lacks, so that the editor can save the file."""
    return encode_source(text, encoding).decode(encoding, "replace")
