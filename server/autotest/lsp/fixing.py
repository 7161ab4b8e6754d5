"""The quick fix on a finding: the model's change, once the finding's reproducer has passed with it."""

from autotest.java.text import decode
from autotest.lsp.editor import Editor
from autotest.model.errors import AutotestError
from autotest.model.results import Finding
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.project import EditorProject
from autotest.workspace.editor.texts import is_same_text

_APPLY = "Apply"


async def fix(editor: Editor, project: EditorProject, finding: Finding) -> None:
    """Lets the agents fix a finding, and offers the change as an edit that stays unsaved."""
    # The agents and their libraries are slow to import, and most sessions never need them.
    from autotest.agents.fix import fix_finding
    from autotest.agents.options import LoopOptions
    from autotest.llm.settings import load_model_settings

    settings = editor.settings
    model = load_model_settings(project.root, settings.model_choices)
    if not (model.is_active and model.allow_execution):
        cause = "A fix needs a model, and your consent to run the code that it writes."
        raise AutotestError(
            "no-model", cause, "Set autotest.modelUrl and autotest.allowModelExecution in your user settings."
        )
    project.snapshot().require_saved(lambda file: True, "The fix")

    options = LoopOptions(maven_arguments=settings.build_arguments)
    async with editor.start_job(f"Fixing {finding.verb} {finding.path}") as job:
        proposal = await in_thread(
            lambda: fix_finding(project.root, finding, model, options, listener=job.listener, stop=job.stop)
        )
    if not proposal.passed:
        raise AutotestError(
            "not-fixed", f"The model found no fix: {proposal.summary}", f"Its steps are in {proposal.trace_file}."
        )
    editor.log(proposal.diff)
    names = ", ".join(file.rpartition("/")[2] for file in proposal.changes)
    question = f"A change to {names} makes the finding's reproducer pass. The log has the diff."
    if not await editor.ask(question, [_APPLY]):
        return

    snapshot = await project.rescan()
    for file in proposal.changes:
        original_text, _ = decode(proposal.originals.get(file, b""), proposal.encoding)
        if not is_same_text(snapshot.text(file), original_text):
            cause = f"{file} changed while the model worked, so the fix was not applied."
            raise AutotestError("edited-meanwhile", cause, "Ask again, or take it from the diff in the log.")
    await editor.apply_edits(snapshot, "Fix by the model", proposal.changes, saves=False)
