"""Says which of the user's generated files are broken, and what the audit did to the tests in the others."""

from collections.abc import Collection
from dataclasses import dataclass, field

from autotest.audit.rounds import Rounds
from autotest.model.depths import APPLICATION
from autotest.model.errors import AutotestError
from autotest.model.results import Generation
from autotest.model.test_naming import (
    TestNaming,
    belongs_to_flows,
    class_name_of,
    extends_base_class,
    is_generated_test,
)
from autotest.render.merge.merging import test_methods
from autotest.render.merge.rewrites import changes_users_code
from autotest.report.model import Notice, Report
from autotest.workspace.rewrites import list_rewrites

NEEDS_REPAIR = "tests-need-repair"
_MAX_NAMED = 3


@dataclass(slots=True)
class BrokenFiles:
    """Generated files that fail in the user's project for another reason than changed behaviour."""

    files: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def unasked_repairs(rounds: Rounds, results: Generation) -> BrokenFiles:
    """An audit repairs its drafts to see what else has changed. The project gets the repairs only on request."""
    drafts, options = rounds.generator.drafts, rounds.generator.options
    files = [file for file in drafts.changed if results.repaired.get(file) not in (None, drafts.original(file))]
    has_users_code = any(
        changes_users_code(drafts.before(file) or "", results.repaired[file]) for file in files if drafts.before(file)
    )
    if not files or options.repair or (options.update and not has_users_code):
        return BrokenFiles()
    message = f"A refactoring broke {_names(files)}. The results are those of repaired copies; nothing was written."
    remedy = "Run again with --repair, which keeps every request and expected response."
    if options.update:
        remedy = "Run again with --repair as well: the repair reaches into tests that you edited, and keeps your edits."
    return BrokenFiles(files, [Notice(NEEDS_REPAIR, message, remedy)])


def add_upkeep(
    report: Report, rounds: Rounds, results: Generation, written: Collection[str], held: BrokenFiles
) -> None:
    """`held` are the `unasked_repairs`, whose notice the report has already."""
    drafts = rounds.generator.drafts
    report.rewrites = list_rewrites(drafts, results, written)
    broken = _not_compiled(rounds)
    report.broken_files = [*(drafts.moves.get(file, file) for file in held.files), *broken.files]
    report.notices += broken.notices
    if left := _without_a_controller(rounds):
        report.warnings.append(f"The controller of {_names(left)} is gone, so those tests fail. Delete them.")
    modules = {drafts.module_of(file) for file in broken.files}
    errors = rounds.verification.compile_errors if rounds.verification else ()
    explained = {error.file for error in errors if drafts.module_of(error.file) in modules}
    explained -= {change.file for change in results.changed}
    recorded = {(each.file, each.method) for each in report.rewrites if each.action != "repaired"}
    report.changed = [
        change
        for change in report.changed
        if change.file not in explained and (not change.is_updated or (change.file, change.method) in recorded)
    ]


def _without_a_controller(rounds: Rounds) -> list[str]:
    """A class that extends the base class does not name its controller, so it still compiles."""
    drafts, plan = rounds.generator.drafts, rounds.generator.plan
    namings = [TestNaming(name) for name in {endpoint.controller for endpoint in plan.graph.endpoints}]
    others = sorted(set(filter(is_generated_test, rounds.build.digests)) - drafts.files.keys() - drafts.replaced.keys())
    unowned = (file for file in others if not any(naming.owns(file) for naming in namings))
    paths = {file: plan.graph.root / file for file in unowned if drafts.module_of(file) in plan.modules}
    return [file for file, path in paths.items() if path.is_file() and extends_base_class(path.read_text("latin-1"))]


def _not_compiled(rounds: Rounds) -> BrokenFiles:
    """The files that the build cannot compile and that no search could look into."""
    drafts = rounds.generator.drafts
    errors = rounds.verification.compile_errors if rounds.verification else ()
    broken = BrokenFiles()
    flows = []
    for file in sorted({error.file for error in errors} & drafts.files.keys()):
        try:
            test_methods(drafts.files[file])
        except AutotestError as error:
            broken.files.append(file)
            broken.notices.append(Notice(error.code, error.message, error.remedy))
            continue
        if belongs_to_flows(file, drafts.files[file]) and rounds.generator.options.depth != APPLICATION:
            flows.append(file)
    if flows and not broken.files:
        message = f"Of the flow tests, {_names(flows)} no longer compiled."
        return BrokenFiles(flows, [Notice(NEEDS_REPAIR, message, "Run again with --depth=application --repair.")])
    return broken


def _names(files: list[str]) -> str:
    names = ", ".join(map(class_name_of, files[:_MAX_NAMED]))
    return f"{names} and {len(files) - _MAX_NAMED} more" if len(files) > _MAX_NAMED else names
