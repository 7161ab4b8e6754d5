"""Names a test after its handler, what differs from the usual case, and what follows from that.

The name `cancel_whenOrderDoesNotExist_returnsNotFound` has those three parts. A later run finds its own tests by their
names, and `stored_names` reads them back, so a change of wording needs a `former_name`, or users get the test twice.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from autotest.model.endpoint import Endpoint
from autotest.model.java_types import capitalized
from autotest.render.junit.expectations import STATUS_NAMES
from autotest.search.assertions.conditions import Condition
from autotest.search.assertions.scenario import Scenario, ScenarioOutcome
from autotest.search.name_guesses import is_error_view

# These two keep a name short enough to read.
_MOST_CONDITIONS = 3  # unless more are needed to tell two tests apart
_LONGEST_CONDITION = 60  # characters
_SYMBOLS = {
    "-": "Minus",
    "+": "Plus",
    "*": "Star",
    "/": "Slash",
    ".": "Point",
    ",": "Comma",
    "?": "Question",
    "!": "Bang",
}
_FILLER = re.compile(r"\bthe |'s\b|(?<=[a-z])\.(?=[a-z])")
_REPEATED_OWNER = re.compile(r"\b(\w+)'s (?=\1[A-Z])")  # as in "the menu's menuId"
_QUOTED_SYMBOLS = re.compile(r'(?<=s )"\W*"$')  # as in `operator is "+"`
_SYMBOL_IN_NUMBER = re.compile(r"(?<= )-(?=\d)|(?<=\d)\.(?=\d)")
_SUFFIXES = ("", "_anotherWay", "_aThirdWay", "_aFourthWay", "_aFifthWay", "_aSixthWay")
_GENERIC_EXCEPTIONS = ("Exception", "RuntimeException")


def method_stem(endpoint: Endpoint, siblings: Sequence[Endpoint]) -> str:
    """The start of an endpoint's test names: its handler's name, and what tells it from others of that name."""
    stem = re.sub(r"\W", "", endpoint.method) or "route"
    namesakes = [other for other in siblings if other.method == endpoint.method and other != endpoint]
    if any(other.verb != endpoint.verb for other in namesakes):
        stem += "Via" + capitalized(endpoint.verb.lower())
    parts_of_others = [set(_mapping_parts(other)) for other in namesakes if other.verb == endpoint.verb]
    for part in _mapping_parts(endpoint):
        if any(part not in parts for parts in parts_of_others):
            preposition = "By" if part.startswith("{") else "At"
            stem += preposition + _pascal_case(part.partition(":")[0])
    return stem


def test_name(stem: str, scenario: Scenario, taken: Collection[str]) -> str | None:
    """The shortest name that is not taken, or None if too many tests read alike."""
    short = _name(stem, scenario.conditions[:_MOST_CONDITIONS], scenario.outcome)
    full = _name(stem, scenario.conditions, scenario.outcome)
    candidates = [short, *(full + suffix for suffix in _SUFFIXES)]
    return next((name for name in candidates if name not in taken), None)


def former_name(stem: str, scenario: Scenario) -> str:
    """The name that earlier releases gave the test, which a user's file may still have."""
    conditions = [replace(each, wording=each.former_wording or each.wording) for each in scenario.conditions]
    return _name(stem, conditions[:_MOST_CONDITIONS], scenario.outcome)


def display_name(scenario: Scenario) -> str:
    """A sentence such as "GET /orders/{id} answers 404 when the order does not exist"."""
    sentence = f"{scenario.endpoint.label} {_outcome_phrase(scenario.outcome)}"
    return f"{sentence} when {scenario.summary}" if scenario.conditions else sentence


def _mapping_parts(endpoint: Endpoint) -> list[str]:
    segments = [segment or "slash" for segment in endpoint.path.split("/")[1:]]
    return [*segments, *endpoint.params, *endpoint.headers, *endpoint.consumes, *endpoint.produces]


def _name(stem: str, conditions: Sequence[Condition], outcome: ScenarioOutcome) -> str:
    parts = [stem]
    if conditions:
        parts.append("when" + "And".join(map(_condition_name, conditions)))
    parts.append(_outcome_name(outcome))
    return "_".join(parts)


def _condition_name(condition: Condition) -> str:
    """Turns "the order's total is -1.5" into `OrderTotalIsMinus1Point5`."""
    text = _REPEATED_OWNER.sub("", condition.wording)
    text = _FILLER.sub(" ", text)
    text = _QUOTED_SYMBOLS.sub(lambda quoted: _symbol_words(quoted[0]) or "other", text)
    text = re.sub(r"\.0$", "", text)
    text = _SYMBOL_IN_NUMBER.sub(lambda symbol: f" {_symbol_words(symbol[0])} ", text)
    return _pascal_case(text)[:_LONGEST_CONDITION]


def _symbol_words(symbols: str) -> str:
    return " ".join(_SYMBOLS[symbol] for symbol in symbols if symbol in _SYMBOLS)


def _pascal_case(text: str) -> str:
    words = re.findall(r"[A-Za-z0-9]+", text)
    return "".join(word.capitalize() if word.isupper() else capitalized(word) for word in words)


def _outcome_name(outcome: ScenarioOutcome) -> str:
    if outcome.exception in _GENERIC_EXCEPTIONS:
        return "isRefused"
    if outcome.exception:
        return f"isRefusedWith{outcome.exception.removesuffix('Exception')}"
    if outcome.has_failure_flag:
        return "fails"
    if outcome.error_code:
        return f"failsWithCode{_pascal_case(outcome.error_code.replace('-', 'Minus '))}"
    if outcome.is_redirect:
        return "redirects" if outcome.is_success else "isRedirected"
    if outcome.view and outcome.status == 200:
        return "isRejected" if _rejects_form(outcome) else "shows" + _pascal_case(outcome.view.rpartition("/")[2])
    if not outcome.is_success and outcome.status < 300:
        return "isRefused"  # `returnsOk` would be read back as a success
    return f"returns{STATUS_NAMES.get(outcome.status, outcome.status)}"


def _rejects_form(outcome: ScenarioOutcome) -> bool:
    return outcome.has_field_errors or not (outcome.is_success or is_error_view(outcome.view or ""))


def _outcome_phrase(outcome: ScenarioOutcome) -> str:
    if outcome.exception:
        return f"is refused with {outcome.exception}"
    if outcome.has_failure_flag:
        return "reports a failure"
    if outcome.error_code:
        return f"fails with code {outcome.error_code}"
    if outcome.is_redirect:
        return "redirects"
    if outcome.view and outcome.status == 200:
        return "rejects the form" if _rejects_form(outcome) else f"shows {outcome.view}"
    return f"answers {outcome.status}"
