"""Decides, once the rounds are over, whether the tests may enter the user's project."""

from autotest.audit.delivery import HELD_FOLDER, Delivery, deliver
from autotest.audit.rounds import Rounds
from autotest.build.build_file_changes import describe_changes
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.report.model import Notice

MISSING_DEPENDENCIES = "missing-test-dependencies"
_KEPT_OUT = f"No new test was written to the project; any are in the report folder, under {HELD_FOLDER}/."


def hand_over(rounds: Rounds) -> Delivery:
    build, drafts = rounds.build, rounds.generator.drafts
    obstacle, held, poms = _doubt(rounds), {}, []
    if not rounds.generator.options.add_test_dependencies:
        message = f"The build lacks what the tests need, so they are in the report folder, under {HELD_FOLDER}/."
        remedy = "Run again with --add-test-deps, or add the lines shown and run again."
        missing = Notice(MISSING_DEPENDENCIES, message, remedy, describe_changes(build.missing_dependencies))
        held = {change.module: missing for change in build.missing_dependencies}
    elif drafts.files and not obstacle:
        try:
            poms = build.add_test_dependencies()
        except AutotestError as error:
            obstacle = Notice(error.code, f"{error.message} {_KEPT_OUT}", error.remedy)
    if obstacle:
        return Delivery(held=list(drafts.changed), notices=[obstacle])
    delivery = deliver(build.root, drafts, held)
    delivery.written = [*poms, *delivery.written]
    return delivery


def _doubt(rounds: Rounds) -> Notice | None:
    """Why the tests are not known to pass in the project as it is now."""
    generator, verification = rounds.generator, rounds.verification
    test_folders = [folder for module in generator.plan.graph.layout.modules for folder in module.test_folders]
    inputs = (file for file in rounds.build.edited_since_sync() if file in generator.fingerprints.inputs)
    if edited := [file for file in inputs if not is_inside(file, *test_folders)]:
        message = f"{', '.join(edited[:3])} changed during the audit, whose results describe the earlier version."
        return Notice("edited-meanwhile", f"{message} {_KEPT_OUT}", "Run the audit again.")
    if rounds.failure:
        return Notice(rounds.failure.code, f"Maven gave no verdict. {_KEPT_OUT}", rounds.failure.remedy)
    if verification and (verification.crash or verification.not_run):
        return Notice("not-run", f"Maven did not run all the tests. {_KEPT_OUT}", "See the warnings and Maven's log.")
    if verification and verification.rejections:
        remedy = "Exclude **/*GeneratedTest.java from that check, then run again."
        return Notice("rejected-by-build", f"The project's checks reject the tests. {_KEPT_OUT}", remedy)
    return None
