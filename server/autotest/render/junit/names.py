"""A test's name says what differs from the usual case, and what follows from it."""

import re
from collections.abc import Collection, Sequence

from autotest.model.endpoint import Endpoint
from autotest.model.java_types import capitalized
from autotest.render.junit.expectations import STATUS_NAMES
from autotest.search.assertions.scenario import Outcome, Scenario

_MOST_CONDITIONS = 3
_LONGEST_CONDITION = 60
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
_SUCCESSFUL = re.compile(r".*_(returns(Ok|Created|Accepted|NoContent|20\d)|redirects|shows\w*)(_\w+)?")
_FILLER = re.compile(r"\bthe |'s\b|(?<=[a-z])\.(?=[a-z])")
_STUTTER = re.compile(r"\b(\w+)'s (?=\1[A-Z])")  # "the menu's menuId"
_VARIANTS = ("", "_anotherWay", "_aThirdWay", "_aFourthWay", "_aFifthWay", "_aSixthWay")


def method_stem(endpoint: Endpoint, siblings: Sequence[Endpoint]) -> str:
    """The handler's name, and what tells the endpoint from others of that name."""
    stem = re.sub(r"\W", "", endpoint.method) or "route"
    twins = [other for other in siblings if other.method == endpoint.method and other != endpoint]
    if any(other.verb != endpoint.verb for other in twins):
        stem += "Via" + capitalized(endpoint.verb.lower())
    rivals = [set(_parts(other)) for other in twins if other.verb == endpoint.verb]
    own = [part for part in _parts(endpoint) if any(part not in parts for parts in rivals)]
    return stem + "".join(("By" if part.startswith("{") else "At") + _camel(part.partition(":")[0]) for part in own)


def test_name(stem: str, scenario: Scenario, taken: Collection[str]) -> str | None:
    result = _result_words(scenario.outcome)
    names = [
        "_".join(filter(None, [stem, _when(scenario.conditions[:count]), result]))
        for count in (_MOST_CONDITIONS, len(scenario.conditions))
    ]
    return next(
        (name for name in (names[0], *(names[1] + variant for variant in _VARIANTS)) if name not in taken), None
    )


def display_name(scenario: Scenario) -> str:
    conditions = " and ".join(scenario.conditions)
    return f"{scenario.endpoint.label} {_result_sentence(scenario.outcome)}" + (
        f" when {conditions}" if conditions else ""
    )


def names_a_success(test: str) -> bool:
    return bool(_SUCCESSFUL.fullmatch(test))


def _parts(endpoint: Endpoint) -> list[str]:
    segments = [segment or "slash" for segment in endpoint.path.split("/")[1:]]
    return [*segments, *endpoint.params, *endpoint.headers, *endpoint.consumes, *endpoint.produces]


def _when(conditions: Sequence[str]) -> str:
    plain = (_FILLER.sub(" ", _STUTTER.sub("", text)) for text in conditions)
    words = [_camel(text, spells_symbols=True)[:_LONGEST_CONDITION] for text in plain]
    return "when" + "And".join(words) if words else ""


def _camel(text: str, spells_symbols: bool = False) -> str:
    if spells_symbols:
        text = re.sub(
            r'(?<=s )"\W*"$', lambda quoted: " ".join(_SYMBOLS.get(c, "") for c in quoted[0]).strip() or "other", text
        )
        text = re.sub(
            r"(?<= )-(?=\d)|(?<=\d)\.(?=\d)", lambda symbol: f" {_SYMBOLS[symbol[0]]} ", re.sub(r"\.0$", "", text)
        )
    return "".join(
        word.capitalize() if word.isupper() else capitalized(word) for word in re.findall(r"[A-Za-z0-9]+", text)
    )


def _result_words(outcome: Outcome) -> str:
    if outcome.exception:
        is_generic = outcome.exception in ("Exception", "RuntimeException")
        return "isRefused" if is_generic else f"isRefusedWith{outcome.exception.removesuffix('Exception')}"
    if outcome.code:
        return "fails" if outcome.code == "False" else f"failsWithCode{_camel(outcome.code.replace('-', 'Minus '))}"
    if outcome.is_redirect:
        return "redirects" if outcome.is_success else "isRedirected"
    if outcome.view and outcome.status == 200:
        return "isRejected" if outcome.has_field_errors else "shows" + _camel(outcome.view.rpartition("/")[2])
    name = STATUS_NAMES.get(outcome.status, str(outcome.status))
    return f"returns{name}" if outcome.is_success or outcome.status >= 300 else "isRefused"


def _result_sentence(outcome: Outcome) -> str:
    if outcome.exception:
        return f"is refused with {outcome.exception}"
    if outcome.code:
        return "reports a failure" if outcome.code == "False" else f"fails with code {outcome.code}"
    if outcome.is_redirect:
        return "redirects"
    if outcome.view and outcome.status == 200:
        return "rejects the form" if outcome.has_field_errors else f"shows {outcome.view}"
    return f"answers {outcome.status}"
