"""Has the project's own build run and measure a module's generated tests, and apply its checks to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autotest.build.build_file_changes import describe_changes
from autotest.build.coverage import MeasuredCoverage
from autotest.build.interface import Build
from autotest.build.opener import check_project
from autotest.build.verification import Rejection, Verification
from autotest.model.errors import AutotestError
from autotest.model.test_naming import is_flow_support, suffix_of
from autotest.report.model import CaseResult
from autotest.system.redaction import Redactor
from autotest.workspace.coverage_lines import lines_of
from autotest.workspace.draft_verifier import DraftVerifier
from autotest.workspace.drafts import Drafts
from autotest.workspace.editor.editor_module import create_build
from autotest.workspace.editor.history import HistoryChange, UnconfirmedEdit
from autotest.workspace.editor.recording import cases_change, coverage_change
from autotest.workspace.editor.settings import EditorSettings
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.job_control import JobControl


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildCheck:
    """What the build made of a module's generated tests."""

    corrected: dict[str, str] = field(default_factory=dict)  # file texts without the new tests that did not pass
    cases: list[CaseResult] = field(default_factory=list)
    history_changes: list[HistoryChange] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def check_with_build(
    snapshot: ProjectSnapshot,
    module: str,
    edits: Mapping[str, UnconfirmedEdit],
    settings: EditorSettings,
    job: JobControl,
) -> BuildCheck:
    """Runs all the module's generated tests, but withdraws only tests that `edits` added. It blocks."""
    root = check_project(snapshot.graph.root)
    texts_before = {file: edit.before for file, edit in edits.items()}
    drafts = Drafts(snapshot.graph.layout, snapshot.buffer_texts | texts_before)
    for file in {*snapshot.generated_files(module), *edits}:
        drafts.put(file, edits[file].after if file in edits else drafts.original(file))
    if not drafts.files:
        return BuildCheck(history_changes=[coverage_change(snapshot, [module], {})])

    redactor = Redactor.for_project(root)
    has_flows = any(map(is_flow_support, drafts.files))
    # A build of its own leaves the warm module free for the user's next request.
    with create_build(root, settings, job.listener, job.stop, with_database=has_flows) as build:
        build.sync(snapshot.unsaved | texts_before)
        checker = DraftVerifier(build, drafts, redactor)
        checker.prepare()
        verification = checker.verify(with_coverage=True)
        lacking = [change for change in build.missing_dependencies if change.is_for_given_tests]
        coverage = verification.coverage
        own_test_warnings: list[str] = []
        if coverage and settings.measure_own_tests:
            coverage, own_test_warnings = _coverage_with_own_tests(build, module, verification)

    rejections = [rejection for rejection in verification.rejections if rejection.file in edits]
    if rejections:
        return BuildCheck(corrected=texts_before, warnings=_rejection_warnings(rejections[0], redactor))
    if lacking and edits:
        cause = f"The new tests were taken out again, as the build lacks something: {lacking[0].reason}."
        remedy = f"Add these lines, then generate them again.\n{describe_changes(lacking)}"
        return BuildCheck(corrected=texts_before, warnings=[cause, remedy])
    if not verification.cases and verification.compile_errors:
        error = verification.compile_errors[0]
        cause = f"The build could not confirm the tests: {error.file}:{error.line}: {error.message}"
        raise AutotestError("compile-failed", cause, "Fix that, then run them from the endpoint's lens.")

    final_texts = {file: drafts.files.get(file, "") for file in edits}
    corrected = {file: text for file, text in final_texts.items() if text != edits[file].after}
    confirmed = snapshot.with_texts(corrected)
    cases = [
        CaseResult(case.class_name, case.method, case.outcome, redactor.text(case.message))
        for case in verification.cases
    ]
    history_changes = [cases_change(confirmed, cases)]
    if coverage:
        history_changes.append(coverage_change(confirmed, [module], lines_of(coverage)))
    warnings = [redactor.text(text) for text in (*checker.warnings, *verification.warnings, *own_test_warnings)]
    return BuildCheck(corrected=corrected, cases=cases, history_changes=history_changes, warnings=warnings)


def _coverage_with_own_tests(
    build: Build, module: str, generated: Verification
) -> tuple[MeasuredCoverage | None, list[str]]:
    """Gives the joint coverage, or else that of the generated tests together with the warnings that say why."""
    own = build.run_own_tests([module])
    if together := build.coverage(generated, own):
        return together, []
    return generated.coverage, ["Your own tests could not be measured, so the marks leave them out.", *own.warnings]


def _rejection_warnings(rejection: Rejection, redactor: Redactor) -> list[str]:
    first_line = rejection.message.partition("\n")[0]  # more would push the remedy out of an editor's message
    cause = f"The new tests were taken out again, as {rejection.plugin} rejects them: {first_line}"
    return [redactor.text(cause), f"Exclude **/*GeneratedTest{suffix_of(rejection.file)} from that check."]
