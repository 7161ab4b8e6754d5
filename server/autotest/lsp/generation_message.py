"""Tells the user in one message what a request for tests led to."""

import re
from collections.abc import Sequence

from autotest.lsp.editor import Editor
from autotest.model.failure_messages import was_and_is
from autotest.model.results import Rewrite
from autotest.model.wording import plural
from autotest.report import advice
from autotest.workspace.editor.generated_tests import id_of
from autotest.workspace.editor.generating import DeliveredTests, GenerationRequest
from autotest.workspace.editor.host import Severity
from autotest.workspace.editor.texts import common_prefix_length

_MAX_NAMED_REWRITES = 3
_LONGEST_QUOTE = 80
_EXPECTATION = re.compile(r"^\.andExpect\((.*)\)$")


def tell_outcome(editor: Editor, request: GenerationRequest, delivered: DeliveredTests) -> None:
    """Says what was added, then what needs the user's attention."""
    generation = delivered.generation
    failing = sum(not change.is_updated for change in generation.changed)
    # A search that is aimed at a line drops the endpoint's other tests, so its outcomes say nothing.
    results = [] if request.aim else generation.endpoints
    blocked = [result for result in results if result.reason and result.outcome != "tested"]

    sentences = _what_was_added(request, delivered, updated=len(generation.changed) - failing)
    rewritten = _what_was_rewritten(editor, delivered.rewrites)
    if sentences and rewritten:  # an editor shows only the start of a long message
        sentences[0] = f"{sentences[0].removesuffix('.')}: {rewritten.pop(0)}"
    if lost := next((each for each in delivered.rewrites if each.is_refusal_lost), None):
        sentences.insert(0, f"A refusal became a success: {lost.method}.")
    if failing and request.is_repair:
        sentences.append(f"{plural(failing, 'test')} would still fail: a repair accepts no changed behaviour.")
    elif failing and request.is_update:
        sentences.append(f"Kept {plural(failing, 'failing test')} that you edited, or that could not be recorded anew.")
    elif failing:
        compared = [
            (each.old, each.new) for each in generation.changed if each.old is not None and each.new is not None
        ]
        lead = was_and_is(*compared[0]) if compared else "Behaviour changed"
        sentences.insert(0, f"{lead}: {plural(failing, 'earlier test')} would fail now.")
    sentences += rewritten
    if generation.findings:
        sentences.append(f"{plural(len(generation.findings), 'finding')}: see the warnings in the code.")
    if blocked and (reason := blocked[0].reason):
        others = f" and {plural(len(blocked) - 1, 'other')}" if len(blocked) > 1 else ""
        sentences.append(f"{blocked[0].endpoint.label}{others}: {reason.with_remedy}")
    if generation.orphans:
        sentences.append(f"{generation.orphans[0].method} tests an endpoint that is gone.")
    sentences += delivered.warnings
    severity = Severity.WARNING if blocked or failing or lost or delivered.warnings else Severity.INFO
    editor.tell(" ".join(sentences) or "No test was added.", severity)


def _what_was_added(request: GenerationRequest, delivered: DeliveredTests, updated: int) -> list[str]:
    sentences = []
    # A test's name says what it expects, so one that is recorded anew may come back under another.
    remaining = {test.id for test in delivered.tests}
    renamed = sum(change.is_updated and id_of(change) not in remaining for change in delivered.generation.changed)
    if updated:
        sentences.append(f"Recorded {plural(updated, 'test')} anew.")
    if repaired := len({each.file for each in delivered.rewrites if each.action == "repaired"}):
        sentences.append(f"Repaired {plural(repaired, 'test file')}.")
    if (added := len(delivered.new_tests) - renamed) > 0 and not repaired:  # a moved class brings its tests along
        sentences.append(f"Added {plural(added, 'passing test')}.")
    if sentences:
        return sentences
    if request.is_repair:
        return ["Nothing could be repaired." if delivered.generation.changed else "Nothing needed repair."]
    if request.aim:
        return ["No request or answer of a mock that was tried gets there. It may take a test of your own."]
    if total := len(delivered.tests):
        return [f"Nothing to add to the {plural(total, 'test')} that {'exists' if total == 1 else 'exist'}."]
    return []


def _what_was_rewritten(editor: Editor, rewrites: Sequence[Rewrite]) -> list[str]:
    """The message has the first change of the first few tests. The log has all, as an audit prints them."""
    sentences = []
    for rewrite in sorted(rewrites, key=lambda each: not each.is_refusal_lost and _first_exchange(each) is None):
        name = rewrite.method or rewrite.file.rpartition("/")[2]
        editor.log("\n    ".join([f"{name}: {advice.what_was_done(rewrite)}", *advice.as_diff(rewrite)]))
        exchange = _first_exchange(rewrite)
        sentences.append(f"{exchange} in {name}." if exchange else f"{name} was {rewrite.action}.")
    if len(rewrites) > _MAX_NAMED_REWRITES or any(len(rewrite.replacements) > 1 for rewrite in rewrites):
        sentences[_MAX_NAMED_REWRITES:] = ["The log lists every change."]
    return sentences


def _first_exchange(rewrite: Rewrite) -> str | None:
    """Gives the first code that took the place of other code, without what the two begin with if they are long."""
    for each in rewrite.replacements:
        if each.old and each.new:
            old, new = (_EXPECTATION.sub(r"\1", " ".join(code.split())) for code in (each.old, each.new))
            is_long = max(len(old), len(new)) > _LONGEST_QUOTE
            start = max(0, common_prefix_length(old, new) - _LONGEST_QUOTE // 2) if is_long else 0
            return f"{_excerpt(old, start)} → {_excerpt(new, start)}"
    return None


def _excerpt(code: str, start: int) -> str:
    end = start + _LONGEST_QUOTE
    return f"{'…' if start else ''}{code[start:end]}{'…' if code[end:] else ''}"
