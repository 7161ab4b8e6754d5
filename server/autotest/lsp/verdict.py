"""Maven's word on a module's generated tests: run by Surefire, measured by JaCoCo, and judged by the build's checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autotest.audit.preflight import check_project
from autotest.build.maven.build import MavenBuild
from autotest.lsp.evidence import Handover
from autotest.lsp.jobs import Job
from autotest.lsp.recording import Change, with_cases, with_coverage
from autotest.lsp.settings import Settings
from autotest.lsp.snapshot import Snapshot
from autotest.model.errors import AutotestError
from autotest.report.model import CaseResult
from autotest.system.redaction import Redactor
from autotest.workspace.coverage_lines import lines_of
from autotest.workspace.drafts import Drafts
from autotest.workspace.verifying import Checker


@dataclass(frozen=True, slots=True)
class Verdict:
    corrected: dict[str, str] = field(default_factory=dict)  # files without the new tests that did not get through
    cases: list[CaseResult] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def maven_verdict(
    snapshot: Snapshot, module: str, ours: Mapping[str, Handover], settings: Settings, job: Job
) -> Verdict:
    """Only the files in `ours` are corrected. It blocks."""
    root = check_project(snapshot.graph.root)
    before = {file: handover.before for file, handover in ours.items()}
    drafts = Drafts(snapshot.graph.layout, snapshot.texts | before)
    for file in {*snapshot.generated_files(module), *ours}:
        drafts.put(file, ours[file].after if file in ours else drafts.original(file))
    if not drafts.files:
        return Verdict(changes=[with_coverage(snapshot, [module], {})])

    redactor, warnings = Redactor.for_project(root), []
    with MavenBuild(root, maven_arguments=settings.for_maven, listener=job.listen, stop=job.stop) as build:
        build.sync(snapshot.unsaved | before)
        checker = Checker(build, drafts, redactor)
        checker.prepare()
        verification = checker.verify(with_coverage=True)
        coverage = verification.coverage
        if coverage and settings.measure_own_tests:
            own = build.run_own_tests([module])
            if together := build.coverage(verification, own):
                coverage = together
            else:
                warnings = ["Your own tests could not be measured, so the marks leave them out.", *own.warnings]

    if rejections := [each for each in verification.rejections if each.file in ours]:
        complaint = rejections[0].message.partition("\n")[0]  # more would push the remedy out of an editor's message
        cause = f"The new tests were taken out again, as {rejections[0].plugin} rejects them: {complaint}"
        return Verdict(before, warnings=[redactor.text(cause), "Exclude **/*GeneratedTest.java from that check."])
    if not verification.cases and verification.compile_errors:
        error = verification.compile_errors[0]
        cause = f"Maven could not confirm the tests: {error.file}:{error.line}: {error.message}"
        raise AutotestError("compile-failed", cause, "Fix that, then run them from the endpoint's lens.")

    corrected = {file: text for file in ours if (text := drafts.files.get(file, "")) != ours[file].after}
    confirmed = snapshot.with_texts(corrected)
    cases = [CaseResult(c.class_name, c.method, c.outcome, redactor.text(c.message)) for c in verification.cases]
    changes = [with_cases(confirmed, cases)]
    if coverage:
        changes.append(with_coverage(confirmed, [module], lines_of(coverage)))
    warnings = [*checker.warnings, *verification.warnings, *warnings]
    return Verdict(corrected, cases, changes, [redactor.text(warning) for warning in warnings])
