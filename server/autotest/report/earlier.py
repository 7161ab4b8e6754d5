"""Carries an earlier report's results over into one that covers only some of the endpoints."""

from collections.abc import Collection
from dataclasses import replace

from autotest.model.endpoint import Endpoint
from autotest.model.results import Finding
from autotest.report.findings import merge_findings
from autotest.report.model import EarlierResults, Report, endpoint_order


def left_over(previous: Report, current: Report, existing: Collection[Endpoint]) -> EarlierResults:
    """What `previous` says of the `existing` endpoints that `current` does not cover."""
    covered = {_identity(result.endpoint) for result in current.endpoints}
    others = {_identity(endpoint): endpoint for endpoint in existing if _identity(endpoint) not in covered}
    results = [
        replace(result, endpoint=others[_identity(result.endpoint)])
        for result in (*previous.endpoints, *previous.earlier.endpoints)
        if _identity(result.endpoint) in others
    ]
    labels = {result.endpoint.label for result in results}
    found_again = {finding.key for finding in current.findings}
    findings = [
        finding
        for finding in (*previous.findings, *previous.earlier.findings)
        if finding.key not in found_again and not labels.isdisjoint(_labels_of(finding))
    ]
    return EarlierResults(tuple(sorted(results, key=endpoint_order)), tuple(merge_findings(findings)))


def _identity(endpoint: Endpoint) -> tuple[object, ...]:
    """Stays the same when the handler moves or is renamed."""
    return (
        endpoint.module,
        endpoint.label,
        endpoint.params,
        endpoint.headers,
        endpoint.consumes,
        endpoint.produces,
        endpoint.version,
        endpoint.conditions,
    )


def _labels_of(finding: Finding) -> set[str]:
    return {f"{finding.verb} {finding.path}", *finding.also_at}
