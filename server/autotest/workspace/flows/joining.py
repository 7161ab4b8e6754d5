"""Makes one result of what flows and mocks found."""

from dataclasses import replace

from autotest.model.results import EndpointResult, Finding, Generation, Outcome, Reason
from autotest.report.model import Notice

NOT_STARTED = "application-not-started"
_BEST_FIRST: tuple[Outcome, ...] = ("tested", "partial", "unverified", "blocked")


def join_results(flows: Generation, *mocked_parts: Generation) -> Generation:
    """Gives one result for each endpoint, and leaves out the findings of mocks that flows confirm or refute."""
    mocks = Generation()
    for part in mocked_parts:
        mocks.add(part)
    joined = Generation()
    joined.add(flows)
    joined.add(replace(mocks, endpoints=[], findings=[each for each in mocks.findings if _stands(each, flows)]))
    results = {each.endpoint: replace(each, limits=()) if each.context else each for each in flows.endpoints}
    joined.endpoints = []
    for mocked in mocks.endpoints:
        flow = results.pop(mocked.endpoint, None)
        joined.endpoints.append(_joined(flow, mocked) if flow else mocked)
        if flow and flow.reason and mocked.outcome == "tested":
            label = flow.endpoint.label
            cause = flow.reason.message.removesuffix(".")
            joined.warnings.append(f"Only mocks get {label} to succeed. {cause}. {flow.reason.remedy}")
    joined.endpoints += results.values()
    return joined


def not_started(module: str, reason: Reason) -> Notice:
    """Tells the user why a module gets no flows, and what to set."""
    application = "The application" if module == "." else f"The application of {module}"
    place = ":".join(str(part) for part in (reason.file, reason.line) if part)
    cause = f"{place}: {reason.message}" if place else reason.message
    return Notice(NOT_STARTED, f"{application} did not start, so its new tests use mocks. {cause}", reason.remedy)


def _joined(flow: EndpointResult, mocked: EndpointResult) -> EndpointResult:
    """The context and the limits are those of the tests that get furthest. On a tie, the flows count."""
    best = min(flow, mocked, key=lambda result: _BEST_FIRST.index(result.outcome))
    return replace(
        best,
        tests=flow.tests + mocked.tests,
        reason=None if best.outcome == "tested" else flow.reason or mocked.reason,
        example=best.example or mocked.example or flow.example,
    )


def _stands(mocked: Finding, flows: Generation) -> bool:
    """Flows say nothing about a crash on a line that they never ran."""
    was_reached = mocked.kind != "server-error" or (mocked.file, mocked.line) in flows.covered_lines
    is_refuted = was_reached and (mocked.verb, mocked.path, mocked.kind) in flows.refuted
    return not is_refuted and not any(_confirms(finding, mocked) for finding in flows.findings)


def _confirms(finding: Finding, mocked: Finding) -> bool:
    is_same_endpoint = f"{mocked.verb} {mocked.path}" in (f"{finding.verb} {finding.path}", *finding.also_at)
    is_same_fault = (finding.kind, finding.file, finding.line) == (mocked.kind, mocked.file, mocked.line)
    return finding.key == mocked.key or (is_same_endpoint and is_same_fault)
