"""The quick fix on a finding: the model's change, once the finding's reproducer has passed with it."""

from autotest.java.text import decode
from autotest.lsp.edits import apply_edits, is_same_text
from autotest.lsp.jobs import in_thread
from autotest.lsp.project import Project
from autotest.lsp.workspace import Workspace
from autotest.model.errors import AutotestError
from autotest.model.results import Finding

_APPLY = "Apply"


async def fix(workspace: Workspace, project: Project, finding: Finding) -> None:
    # The agents and their libraries are slow to import, and most sessions never need them.
    from autotest.agents.fix import fix_finding
    from autotest.agents.options import LoopOptions
    from autotest.llm.settings import load_model_settings

    editor, settings = workspace.editor, workspace.settings
    model = load_model_settings(project.root, settings.model_choices)
    if not (model.is_active and model.allow_execution):
        cause = "A fix needs a model, and your consent to run the code that it writes."
        raise AutotestError(
            "no-model", cause, "Set autotest.modelUrl and autotest.allowModelExecution in your user settings."
        )
    project.snapshot().require_saved(lambda file: True, "The fix")

    options = LoopOptions(maven_arguments=settings.for_maven)
    async with workspace.jobs.start(f"Fixing {finding.verb} {finding.path}") as job:
        proposal = await in_thread(
            lambda: fix_finding(project.root, finding, model, options, listener=job.listen, stop=job.stop)
        )
    if not proposal.passed:
        raise AutotestError(
            "not-fixed", f"The model found no fix: {proposal.summary}", f"Its steps are in {proposal.trace_file}."
        )
    editor.log(proposal.diff)
    names = ", ".join(file.rpartition("/")[2] for file in proposal.changes)
    if await editor.ask(f"A change to {names} makes the finding's reproducer pass. The log has the diff.", [_APPLY]):
        snapshot = await project.rescan()
        for file in proposal.changes:
            if not is_same_text(snapshot.lines(file).text, decode(proposal.originals.get(file, b""))[0]):
                cause = f"{file} changed while the model worked, so the fix was not applied."
                raise AutotestError("edited-meanwhile", cause, "Ask again, or take it from the diff in the log.")
        await apply_edits(editor, snapshot, "Fix by the model", proposal.changes, saves=False)
