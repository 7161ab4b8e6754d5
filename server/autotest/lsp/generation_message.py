"""Tells the user in one message what a request for tests led to."""

from autotest.lsp.editor import Editor
from autotest.model.wording import plural
from autotest.workspace.editor.generated_tests import id_of
from autotest.workspace.editor.generating import DeliveredTests, GenerationRequest
from autotest.workspace.editor.host import Severity


def tell_outcome(editor: Editor, request: GenerationRequest, delivered: DeliveredTests) -> None:
    """Says what was added, then what needs the user's attention."""
    generation = delivered.generation
    failing = sum(not change.is_updated for change in generation.changed)
    # A search that is aimed at a line drops the endpoint's other tests, so its outcomes say nothing.
    results = [] if request.aim else generation.endpoints
    blocked = [result for result in results if result.reason and result.outcome != "tested"]

    sentences = _what_was_added(request, delivered, updated=len(generation.changed) - failing)
    if failing and request.is_update:
        sentences.append(f"Kept {plural(failing, 'failing test')} that you edited, or that could not be recorded anew.")
    elif failing:
        sentences.append(f"Behaviour changed: {plural(failing, 'earlier test')} would fail now.")
    if generation.findings:
        sentences.append(f"{plural(len(generation.findings), 'finding')}: see the warnings in the code.")
    if blocked and (reason := blocked[0].reason):
        others = f" and {plural(len(blocked) - 1, 'other')}" if len(blocked) > 1 else ""
        sentences.append(f"{blocked[0].endpoint.label}{others}: {reason.message} {reason.remedy}")
    if generation.orphans:
        sentences.append(f"{generation.orphans[0].method} tests an endpoint that is gone.")
    sentences += delivered.warnings
    severity = Severity.WARNING if blocked or failing or delivered.warnings else Severity.INFO
    editor.tell(" ".join(sentences) or "No test was added.", severity)


def _what_was_added(request: GenerationRequest, delivered: DeliveredTests, updated: int) -> list[str]:
    sentences = []
    # A test's name says what it expects, so one that is recorded anew may come back under another.
    remaining = {test.id for test in delivered.tests}
    renamed = sum(change.is_updated and id_of(change) not in remaining for change in delivered.generation.changed)
    if updated:
        sentences.append(f"Recorded {plural(updated, 'test')} anew.")
    if (added := len(delivered.new_tests) - renamed) > 0:
        sentences.append(f"Added {plural(added, 'passing test')}.")
    if sentences:
        return sentences
    if request.aim:
        return ["No request or answer of a mock that was tried gets there. It may take a test of your own."]
    if total := len(delivered.tests):
        return [f"Nothing to add to the {plural(total, 'test')} that {'exists' if total == 1 else 'exist'}."]
    return []
