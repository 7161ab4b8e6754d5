"""Decides, once the rounds are over, whether the tests may enter the user's project."""

from autotest.audit.delivery import HELD_FOLDER, Delivery, deliver
from autotest.audit.rounds import Rounds
from autotest.audit.upkeep import BrokenFiles
from autotest.build.build_file_changes import describe_changes
from autotest.build.interface import Build
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.model.test_naming import declared_class, suffix_of
from autotest.report.model import Notice
from autotest.workspace.drafts import Drafts

MISSING_DEPENDENCIES = "missing-test-dependencies"
_KEPT_OUT = f"No new test was written to the project; any are in the report folder, under {HELD_FOLDER}/."
_SEE_THE_LOG = "See the warnings and the build's log."
_MAX_FILES_NAMED = 3


def deliver_if_safe(rounds: Rounds, unasked: BrokenFiles) -> Delivery:
    """Writes the tests, and the test dependencies if the user allows it, unless that could break the user's build."""
    build = rounds.build
    drafts = rounds.generator.drafts
    if obstacle := _reason_to_hold_all(rounds):
        return Delivery(held=list(drafts.changed), notices=[obstacle])
    unverified = unverified_modules(drafts, rounds.verification) if rounds.verification else {}
    unverified |= {drafts.module_of(file): unasked.notices[0] for file in unasked.files}
    if not rounds.generator.options.add_test_dependencies:
        return deliver(build.root, drafts, _modules_without_dependencies(build) | unverified)
    has_tests_to_write = any(drafts.module_of(file) not in unverified for file in drafts.files)
    try:
        build_files = build.add_test_dependencies() if has_tests_to_write else []
    except AutotestError as error:
        notice = Notice(error.code, f"{error.message} {_KEPT_OUT}", error.remedy)
        return Delivery(held=list(drafts.changed), notices=[notice])
    delivery = deliver(build.root, drafts, unverified)
    delivery.written = [*build_files, *delivery.written]
    return delivery


def unverified_modules(drafts: Drafts, verification: Verification) -> dict[str, Notice]:
    """Says for each module whose tests the build rejected or did not run why they are held back."""
    rejected = {rejection.file for rejection in verification.rejections}
    notices = {}
    for file, text in drafts.files.items():
        module = drafts.module_of(file)
        tests = "the tests" if module == "." else f"the tests of {module}"
        kept_out = f"The new ones are in the report folder, under {HELD_FOLDER}/."
        if declared_class(file, text) in verification.not_run:
            notices[module] = Notice("not-run", f"The build did not run all {tests}. {kept_out}", _SEE_THE_LOG)
        elif file in rejected and module not in notices:
            remedy = f"Exclude **/*GeneratedTest{suffix_of(file)} from that check, then run again."
            notices[module] = Notice("rejected-by-build", f"The project's checks reject {tests}. {kept_out}", remedy)
    return notices


def _modules_without_dependencies(build: Build) -> dict[str, Notice]:
    changes = build.missing_dependencies
    message = f"The build lacks what the tests need, so they are in the report folder, under {HELD_FOLDER}/."
    remedy = "Run again with --add-test-deps, or add the lines shown and run again."
    notice = Notice(MISSING_DEPENDENCIES, message, remedy, describe_changes(changes))
    return {change.module: notice for change in changes}


def _reason_to_hold_all(rounds: Rounds) -> Notice | None:
    """Says why the tests are not known to pass in the project as it is now."""
    if edited := _edited_inputs(rounds):
        names = ", ".join(edited[:_MAX_FILES_NAMED])
        message = f"{names} changed during the audit, whose results describe the earlier version."
        return Notice("edited-meanwhile", f"{message} {_KEPT_OUT}", "Run the audit again.")
    if rounds.failure:
        return Notice(rounds.failure.code, f"The build gave no verdict. {_KEPT_OUT}", rounds.failure.remedy)
    if rounds.verification and rounds.verification.crash:
        return Notice("not-run", f"The build did not run all the tests. {_KEPT_OUT}", _SEE_THE_LOG)
    return None


def _edited_inputs(rounds: Rounds) -> list[str]:
    """Edited test files do not count here: `deliver` looks at those that it would overwrite."""
    generator = rounds.generator
    test_folders = [folder for module in generator.plan.graph.layout.modules for folder in module.test_folders]
    edited = [file for file in rounds.build.edited_since_sync() if file in generator.fingerprints.inputs]
    return [file for file in edited if not is_inside(file, *test_folders)]
