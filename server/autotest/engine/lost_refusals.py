"""Finds the failing tests whose request was refused and now succeeds, and reports those that were about the caller."""

import dataclasses
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from autotest.engine.partial_runs import PartialRun, with_only_tests
from autotest.engine.redirects import redirected_like_a_success
from autotest.java.syntax import field_text, text_of
from autotest.jvm.workbench import TestResult
from autotest.model.endpoint import Endpoint
from autotest.model.results import ChangedBehaviour, EndpointResult, Finding, HttpRequest
from autotest.model.test_naming import class_name_of, suffix_of
from autotest.render.junit.stored_names import names_a_success
from autotest.render.merge.class_outline import is_kotlin
from autotest.render.merge.editing import TextEdit, edited, nodes_in, syntax_of
from autotest.render.merge.merging import ListedTest
from autotest.render.merge.rewrites import sends_request, statements_of

_STATUS = re.compile(r"(?i)status expected:<(\d{3})[^>]*> but was:<(\d{3})")
_NOTHING_THROWN = re.compile(r"nothing was thrown|Expecting code to raise a throwable")
_CODE_OF_SUCCESS = re.compile(r"(?i)but:? was:? ?<?\"?(200|0+|true|ok|success)\b")  # in a body that reports errors
_ABOUT_THE_CALLER = re.compile(
    r"\b40[13]\b|AccessDenied|Forbidden|Unauthori[sz]ed|Authentication|\bcaller\b|another user"
)
_STUBS = re.compile(r"\b(when`?|whenever|given)\(|\b(coE|e)very \{")
_MOST_LENDERS = 2
_KEY_LENGTH = 12


def lost_refusals(
    text: str,
    tests: Mapping[Endpoint, Sequence[ListedTest]],
    outcome: PartialRun,
    run: Callable[[str, set[str]], PartialRun],
) -> dict[str, TestResult]:
    """Returns each such test with the failure that shows the success. `run` runs some tests of another text.

    A refusal's test stubs nothing behind the check that refused it. Where that is gone, the request may stumble over
    the next mock, so it is tried again with the stubs of the endpoint's successful tests.
    """
    failures = outcome.failures
    successes: dict[str, list[str]] = {}  # for each refusal that fails, the passing successes of its endpoint
    for own in tests.values():
        passing = [test.name for test in own if names_a_success(test.name) and test.name in outcome.passed]
        successes |= {test.name: passing for test in own if test.name in failures and not names_a_success(test.name)}

    def succeeded(text: str, outcome: PartialRun) -> dict[str, TestResult]:
        found = redirected_like_a_success(text, successes, outcome, run) | _succeeded(outcome)
        return {name: result for name, result in found.items() if name in successes}

    lost = succeeded(text, outcome)
    lenders = {
        name: names
        for name, names in successes.items()
        if _STATUS.search(failures[name].message) or not failures[name].failure[0].is_a("AssertionError")
    }
    for turn in range(_MOST_LENDERS):
        pairs = {name: names[turn] for name, names in lenders.items() if len(names) > turn and name not in lost}
        if edits := list(_borrowed_stubs(text, pairs)):
            borrowing = edited(text, edits)
            lost = succeeded(borrowing, run(borrowing, set(pairs))) | lost
    return lost


def _succeeded(outcome: PartialRun) -> dict[str, TestResult]:
    """Any case of a parameterized test counts, not only the first that fails."""
    return {each.method: each for each in reversed(outcome.run.results) if _has_succeeded(each.method, each)}


def _has_succeeded(name: str, result: TestResult) -> bool:
    if status := _STATUS.search(result.message):
        return not status[1].startswith("2") and status[2].startswith("2")
    if "_fails" in name:
        return _CODE_OF_SUCCESS.search(result.message) is not None
    return _NOTHING_THROWN.search(result.message) is not None


def _borrowed_stubs(text: str, lenders: Mapping[str, str]) -> Iterator[TextEdit]:
    """The stubs go first and into a block, so that the test's own stubs and variables win."""
    methods = {field_text(node, "name"): node for node in nodes_in(syntax_of(text), "method_declaration")}
    opening = "run {\n" if is_kotlin(text) else "{\n"
    for name, lender in lenders.items():
        arranging = []
        for statement in statements_of(methods[lender]):
            if sends_request(statement):
                break
            arranging.append(text_of(statement))
        own = statements_of(methods[name])
        if own and _STUBS.search("".join(arranging)):
            yield TextEdit(own[0].start_byte, own[0].start_byte, opening + "\n".join(arranging) + "\n}\n")


@dataclasses.dataclass(frozen=True, slots=True)
class LostRefusal:
    """A test of a refusal whose request succeeds now."""

    endpoint: Endpoint
    test: ListedTest
    change: ChangedBehaviour
    source: str  # of its class, before any update


def access_findings(refusals: Iterable[LostRefusal], results: Sequence[EndpointResult]) -> Iterator[Finding]:
    """The reproducer is the old test itself, which `--update` takes out of the project."""
    examples = {result.endpoint: result.example for result in results}
    for lost in refusals:
        endpoint, test = lost.endpoint, lost.test
        expectation = (test.display_name or "").removeprefix(f"{endpoint.label} ")
        if not _ABOUT_THE_CALLER.search(expectation):
            continue
        condition = expectation.partition(" when ")[2]
        key = hashlib.sha256(f"lost refusal {endpoint.label} {expectation}".encode()).hexdigest()[:_KEY_LENGTH]
        folder, _, file_name = lost.change.file.rpartition("/")
        old_name = class_name_of(file_name)
        new_name = f"{old_name.removesuffix('GeneratedTest')}Bug{key[:6].upper()}Test"
        yield Finding(
            kind="missing-authorization",
            verb=endpoint.verb,
            path=endpoint.path,
            file=endpoint.file,
            line=endpoint.line,
            message=f'A caller who was refused now succeeds. {test.name} expected that it "{expectation}".',
            request=examples.get(endpoint) or HttpRequest(endpoint.verb, endpoint.path),
            key=key,
            state=(condition,) if condition else (),
            reproducer_file=f"{folder}/{new_name}{suffix_of(file_name)}",
            reproducer=with_only_tests(lost.source, {test.name}).replace(old_name, new_name),
        )
