"""Reads test results in the JUnit XML format, which Surefire, Gradle and most test runners write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autotest.build.xml_files import Element, children, name_of, stream

# A test that passes only on a retry counts as failed.
_FAILURE_TAGS = ("failure", "error", "flakyFailure", "flakyError")
_MAX_MESSAGE_LENGTH = 2000
# Surefire's `reportNameSuffix` follows a name in parentheses.
_CLASS_NAME = re.compile(r"(?P<name>(?P<package>(?:[^\WA-Z\d]\w*\.)*)[\w$]+)(?:\(.+\))?")


@dataclass(frozen=True, slots=True)
class TestCase:
    """The result of one test method."""

    __test__ = False  # keeps pytest from collecting this class

    module: str
    class_name: str  # qualified; a nested class follows a `$`
    method: str  # empty where the class failed as a whole
    outcome: Literal["passed", "failed", "skipped"]
    message: str = ""

    @property
    def top_level_class(self) -> str:
        return self.class_name.partition("$")[0]


def read_cases(report: Path, module: str) -> Iterator[TestCase]:
    """Yields the results in one report file. Raises `BadXml`.

    A report's <properties> hold every system property, secrets too, and are never read.
    """
    for element in stream(report, "testcase"):
        yield _read_case(element, module, _class_of(element, report))


def _class_of(case: Element, report: Path) -> str:
    """`classname` may hold a display name or even the method's; the suite's or the file's name is then the class's.

    A suite can also gather several classes, so a `classname` that is a class in a package goes first.
    """
    stated = case.get("classname", "")
    suite = case.getparent()
    labels = [stated, "" if suite is None else suite.get("name", ""), report.stem.removeprefix("TEST-")]
    own, of_suite, of_file = map(_CLASS_NAME.fullmatch, labels)
    for match in (own, of_suite, of_file):
        if match and match["package"]:
            return match["name"]
    # A class in the default package cannot be told from a display name of one word.
    if own and (of_suite is None or own["name"].partition("$")[0] == of_suite["name"]):
        return own["name"]
    return of_suite["name"] if of_suite else stated


def _read_case(element: Element, module: str, class_name: str) -> TestCase:
    name = element.get("name", "")
    # A parameterised test has its arguments after its name.
    method = "" if name == class_name else re.split(r"[(\[{]", name)[0]
    details = {name_of(child): child for child in children(element, "*")}
    for tag in _FAILURE_TAGS:
        if tag in details:
            return TestCase(module, class_name, method, "failed", _failure_message(details[tag]))
    return TestCase(module, class_name, method, "skipped" if "skipped" in details else "passed")


def failure_message(message: str, deepest_cause: str) -> str:
    """Adds the deepest cause, since "Failed to load ApplicationContext" alone says nothing."""
    message = message[:_MAX_MESSAGE_LENGTH]
    if deepest_cause not in message:
        return f"{message}\nCaused by: {deepest_cause[:_MAX_MESSAGE_LENGTH]}"
    return message


def _failure_message(failure: Element) -> str:
    trace = "".join(map(str, failure.itertext())).strip()
    causes = re.findall(r"^Caused by: (.*)", trace, re.MULTILINE)
    message = failure.get("message") or failure.get("type") or trace.partition("\n")[0]
    return failure_message(message, causes[-1] if causes else "")
