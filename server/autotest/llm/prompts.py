"""The two questions that an audit asks: for cases as data, and for Java tests."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from autotest.graph.index.sources import simple_name
from autotest.graph.project import ProjectGraph
from autotest.llm.budget import Section, estimate_tokens, fitting
from autotest.llm.context import GAP_MARK, EndpointContext
from autotest.llm.provider import Message
from autotest.llm.replies import json_values
from autotest.llm.settings import ModelSettings
from autotest.model.endpoint import Endpoint
from autotest.system.redaction import Redactor

FOLDER = "model"  # below the report folder
MAX_CASES = 8
MAX_TESTS = 4
_GAPS = f"the lines marked{GAP_MARK.removeprefix(' ')}"
_CASES_ROLE = f"""\
You find inputs that take a Spring endpoint through {_GAPS}, or through their missing branches.
A case changes some of the listed inputs, which include the answers of the mocks. The rest keep their values.
null takes a value away, and [] empties a list.
Answer with JSON alone, at most {MAX_CASES} cases: {{"cases": [{{"INPUT NAME": VALUE}}]}}"""
_DATES = "Today is in {month}. today+12 is the date 12 days from today. Write a date that depends on today that way."
_FROM_TODAY = re.compile(r"today[+-]\d+")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NEAR_TODAY = 400  # days
_TESTS_ROLE = f"""\
You write JUnit tests for a Spring endpoint. Each asserts the response, and passes on the code as it is.
Answer with one ```java block: the imports, and a class with at most {MAX_TESTS} new test methods.
Use the given test class's fields and factories; add no field, and no annotation on the class.
Use no processes, files, network, reflection, native code or static initializer blocks."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """A question for the model, before it is redacted and fitted to a budget."""

    role: str
    task: str
    sections: Sequence[Section]

    def messages(self, tokens: int, redactor: Redactor) -> list[Message]:
        sections = [replace(section, body=redactor.text(section.body)) for section in self.sections]
        question = fitting(self.task, sections, tokens - estimate_tokens(self.role))
        return [Message("system", self.role), Message("user", question)]


def cases_prompt(endpoint: Endpoint, context: EndpointContext, inputs: Mapping[str, Any], outcome: str) -> Prompt:
    listed = Section("Inputs, with their values in the nearest passing case", _one_a_line(inputs), "json")
    hints = []
    if any(isinstance(value, str) and _FROM_TODAY.fullmatch(value) for value in inputs.values()):
        # The day itself stays out of the prompt, so that a stored reply serves for the rest of the month.
        today = date.today()
        hints.append(Section("Dates", _DATES.format(month=f"{today:%Y-%m}"), "text"))
        outcome = _ISO_DAY.sub(lambda found: _from_today(found[0], today), outcome)
    sections = [listed, *hints, *context.path(), Section("That case gave", outcome, "text"), *context.surroundings()]
    return Prompt(_CASES_ROLE, f"Find cases for {endpoint.label}.", sections)


def _from_today(day: str, today: date) -> str:
    with suppress(ValueError):
        days = (date.fromisoformat(day) - today).days
        if abs(days) <= _NEAR_TODAY:
            return f"today{days:+d}"
    return day


def cases_schema(inputs: Iterable[str]) -> dict[str, Any]:
    case = {"type": "object", "properties": {name: {} for name in inputs}, "additionalProperties": False}
    cases = {"type": "array", "items": case, "maxItems": MAX_CASES}
    return {"type": "object", "properties": {"cases": cases}, "required": ["cases"]}


def cases_in(reply: str) -> list[dict[str, Any]]:
    """The distinct cases that a reply proposes: under `cases`, as a bare list, or as one bare object."""
    distinct: dict[str, dict[str, Any]] = {}
    for value in json_values(reply):
        cases = value.get("cases", [value]) if isinstance(value, dict) else value
        if not isinstance(cases, list):
            continue
        for case in cases:
            if isinstance(case, dict) and case:
                distinct[json.dumps(case, sort_keys=True)] = case
    return list(distinct.values())[:MAX_CASES]


def java_prompt(
    endpoint: Endpoint, context: EndpointContext, skeleton: str, nearest_test: str, factories: str = ""
) -> Prompt:
    ours = [
        Section("The test class", skeleton),
        Section("The nearest passing test", nearest_test),
        Section("The factories that it imports", factories),
    ]
    sections = [*context.path(), *(each for each in ours if each.body), *context.surroundings(), *context.style()]
    aim = _GAPS if skeleton else "each of its branches"
    return Prompt(_TESTS_ROLE, f"Write tests that take {endpoint.label} through {aim}.", sections)


def transcript(messages: Iterable[Message]) -> str:
    return "".join(f"# {message.role.capitalize()}\n\n{message.text}\n\n" for message in messages).rstrip() + "\n"


def file_stem(endpoint: Endpoint) -> str:
    """Names an endpoint's files in the report folder. Two endpoints may get the same name."""
    words = f"{simple_name(endpoint.controller)}-{endpoint.verb}-{endpoint.path}"
    return f"{FOLDER}/{re.sub(r'[^A-Za-z0-9]+', '-', words).strip('-')[:120]}"


def analysis_files(
    graph: ProjectGraph,
    endpoints: Iterable[Endpoint],
    redactor: Redactor,
    tokens: int = ModelSettings().context_tokens,
) -> dict[str, str]:
    """Each endpoint's whole context, and the prompt that the budget makes of it, by name in the report folder."""
    files, seen = {}, Counter[str]()
    for endpoint in endpoints:
        stem = file_stem(endpoint)
        seen[stem.lower()] += 1
        stem += f".{seen[stem.lower()]}" if seen[stem.lower()] > 1 else ""
        prompt = java_prompt(endpoint, EndpointContext(graph, endpoint), "", "")
        whole = "\n\n".join([f"# {endpoint.label}", *map(str, prompt.sections)])
        files[f"{stem}.context.md"] = redactor.text(whole) + "\n"
        files[f"{stem}.prompt.md"] = transcript(prompt.messages(tokens, redactor))
    return files


def _one_a_line(values: Mapping[str, Any]) -> str:
    pairs = (json.dumps({name: value}, ensure_ascii=False)[1:-1] for name, value in values.items())
    return "{\n" + ",\n".join(pairs) + "\n}"
