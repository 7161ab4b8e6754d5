"""Chooses which verifications of mocks go into a test: those that say something new."""

import dataclasses

from autotest.search.assertions.scenario import Matcher, MatcherKind, Verification
from autotest.search.core.trial import Trial

# These two keep a test short enough to read.
_MOST_ARGUMENT_CHECKS = 14
_MOST_SKIPPED_WRITES = 2


def verifications_worth_writing(
    verifications: list[Verification], usual: list[Verification] | None, trial: Trial
) -> list[Verification]:
    """The verifications that a test makes.

    Given those of the usual case, it verifies what differs from them, and that the writes which it skips do not happen.
    """
    verifications = [each for each in verifications if each.call.is_write or trial.is_success]
    if usual is None:
        return _telling([_without_untouched(verification) for verification in verifications])
    usual_by_call = {verification.call.key: verification for verification in usual}
    differing = []
    for verification in verifications:
        if not trial.is_success and verification.call.key in usual_by_call:
            continue  # the start of the usual work, which a transaction would undo
        if difference := _difference(verification, usual_by_call.get(verification.call.key)):
            differing.append(difference)
    differing = _telling(differing)
    if not trial.has_entered:  # the handler did not run, so there is no doubt that it wrote nothing
        return differing
    return differing + _skipped_writes(usual, trial)[:_MOST_SKIPPED_WRITES]


def _telling(verifications: list[Verification]) -> list[Verification]:
    """That something is read says nothing to a client. Only what is asked for does, and only once."""
    kept = []
    criteria: set[Matcher] = set()
    for verification in verifications:
        asked = {each for each in verification.matchers if each.kind is not MatcherKind.ANY}
        if verification.call.is_write or not asked <= criteria:
            kept.append(verification)
        criteria |= {each for each in asked if each.kind is MatcherKind.CAPTOR}
    return kept


def last_write(verifications: list[Verification]) -> list[Verification]:
    """For a success that stores what the usual one does: that it is stored at all."""
    for write in reversed([each for each in verifications if each.call.is_write]):
        matchers = (_as_any(each) if each.kind is MatcherKind.CAPTOR else each for each in write.matchers)
        return [dataclasses.replace(write, matchers=tuple(matchers))]
    return []


def _difference(verification: Verification, usual: Verification | None) -> Verification | None:
    if usual is None or len(usual.matchers) != len(verification.matchers):
        return _without_untouched(verification)
    if verification == usual:
        return None
    pairs = zip(verification.matchers, usual.matchers, strict=True)
    matchers = tuple(_with_new_checks_only(matcher, usual_matcher) for matcher, usual_matcher in pairs)
    if verification.times == usual.times and all(matcher.kind is MatcherKind.ANY for matcher in matchers):
        return None
    return dataclasses.replace(verification, matchers=matchers)


def _skipped_writes(usual: list[Verification], trial: Trial) -> list[Verification]:
    skipped = []
    for verification in usual:
        call = verification.call
        is_plain_write = call.is_write and not call.is_chained and not call.is_on_spy
        if is_plain_write and not any(call.key.is_same_method(key) for key in trial.calls):
            skipped.append(Verification(call, tuple(map(_as_any, verification.matchers)), times=0))
    return skipped


def _without_untouched(verification: Verification) -> Verification:
    matchers = tuple(_with_new_checks_only(matcher, _as_any(matcher)) for matcher in verification.matchers)
    return dataclasses.replace(verification, matchers=matchers)


def _with_new_checks_only(matcher: Matcher, usual: Matcher) -> Matcher:
    """Drops the checks that `usual` has too. An untouched property is checked only if the usual case changes it."""
    if matcher.kind is not MatcherKind.CAPTOR:
        return matcher
    usually_changed = {check.getters for check in usual.checks if not check.is_untouched}
    checks = [
        check
        for check in matcher.checks
        if check not in usual.checks and (not check.is_untouched or check.getters in usually_changed)
    ]
    if not checks:
        return _as_any(matcher)
    return dataclasses.replace(matcher, checks=tuple(checks[:_MOST_ARGUMENT_CHECKS]))


def _as_any(matcher: Matcher) -> Matcher:
    return Matcher(MatcherKind.ANY, matcher.parameter_type)
