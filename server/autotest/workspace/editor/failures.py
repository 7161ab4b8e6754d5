"""The failing tests, placed where the user should see them, and put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autotest.model.endpoint import Endpoint
from autotest.model.failure_messages import compared_subject, was_and_is, without_exception
from autotest.model.results import ChangedBehaviour
from autotest.model.test_naming import declared_class
from autotest.workspace.editor.generated_tests import GeneratedTest
from autotest.workspace.editor.history import DOES_NOT_COMPILE
from autotest.workspace.editor.snapshot import LineRange, ProjectSnapshot

_DOES_NOT_START = ("Failed to load ApplicationContext", "ApplicationContext failure threshold")
_LONGEST_LEAD = 300


@dataclass(frozen=True, slots=True)
class Failure:
    """A generated test that fails."""

    test: GeneratedTest
    change: ChangedBehaviour

    @property
    def is_broken(self) -> bool:
        """Whether it never got as far as its request, so that it needs a repair."""
        message = self.change.message
        return message.startswith(DOES_NOT_COMPILE) or any(words in message for words in _DOES_NOT_START)

    @property
    def lead(self) -> str:
        """What is different, with the old and the new value first. It has no full stop."""
        change = self.change
        if change.old is None or change.new is None or self.is_broken:
            last_cause = change.message.rpartition("\ncaused by ")[2] if self.is_broken else change.message
            return " ".join(without_exception(last_cause).split())[:_LONGEST_LEAD].removesuffix(".")
        subject = compared_subject(change.message)
        return was_and_is(change.old, change.new) + (f" ({subject})" if subject else "")


def failures_of(snapshot: ProjectSnapshot, endpoint: Endpoint) -> list[Failure]:
    return list(_failing(snapshot, snapshot.generated_tests(endpoint))) if snapshot.history.failures else []


def failures_in(snapshot: ProjectSnapshot, test_file: str) -> list[Failure]:
    if not any(recorded.change.file == test_file for recorded in snapshot.history.failures.values()):
        return []
    class_name = declared_class(test_file, snapshot.text(test_file))
    return list(_failing(snapshot, snapshot.tests_in(test_file, class_name)))


def failures_caused_in(snapshot: ProjectSnapshot, file: str) -> dict[LineRange, list[Failure]]:
    """Gives the edited lines of a source or a resource, as they are now, with the tests that have failed since."""
    placed: dict[LineRange, list[Failure]] = {}
    for recorded in snapshot.history.failures.values():
        change = recorded.change
        for cause in (each for each in recorded.causes if each.file == file):
            tests = [test for test in snapshot.tests_in(change.file, change.class_name) if test.method == change.method]
            line_map = snapshot.line_map(file, cause.fingerprint)
            first, last = line_map.nearest_line(cause.first_line), line_map.nearest_line(cause.last_line)
            for failure in _failing(snapshot, tests):
                if first and last and failure not in placed.setdefault(LineRange(first, last), []):
                    placed[LineRange(first, last)].append(failure)
    return placed


def endpoints_of(snapshot: ProjectSnapshot, failures: Sequence[Failure]) -> list[Endpoint]:
    """Gives the endpoints that these tests request. For a class whose controller was renamed, it goes by the labels."""
    endpoints = []
    for failure in failures:
        test = failure.test
        owners = [each for each in snapshot.endpoints_tested_in(test.file) if test in snapshot.generated_tests(each)]
        module = snapshot.graph.layout.module_of(test.file)
        in_module = (each for each in snapshot.graph.endpoints if module and each.module == module.name)
        endpoints += owners or [each for each in in_module if test.describes(each)]
    return list(dict.fromkeys(endpoints))


def _failing(snapshot: ProjectSnapshot, tests: Sequence[GeneratedTest]) -> Iterator[Failure]:
    return (Failure(test, change) for test in tests if (change := snapshot.failure_of(test)))
