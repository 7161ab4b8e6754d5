"""Asks a real worker all that tests may want to know about a module's classes."""

import contextlib
import json
import re

from autotest.build.interface import BuildOptions
from autotest.build.opener import open_build
from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.live_context import LiveContext
from autotest.spring.contexts.plan import ContextAdjustments
from tests.catalogs.recordings import REPOSITORY, SOURCES, Recording, question_of
from tests.search.fakes import FakeExecutor

# Classes that a test asks about, although neither the recorded projects nor the product name them.
EXTRA_CLASSES = (
    "com.example.Absent",
    "java.io.IOException",
    "java.lang.IllegalArgumentException",
    "java.lang.IllegalStateException",
    "java.time.Clock",
    "javax.sql.DataSource",
    "org.springframework.web.client.RestTemplate",
)
_CLASS_NAME = re.compile(r"\b(?:[a-z]\w*\.){2,}[A-Z][\w$]*")
_ANNOTATION = re.compile(r'"@":"([^"]+)"')


class LiveRecording(Recording):
    """Asks the worker whatever it has no answer to yet."""

    def __init__(self, name, live):
        build = {"libraries": [jar.name for jar in live.build.libraries], "languageLevel": live.build.language_level}
        # A folder's path belongs to one machine. All that counts is which classes share one.
        folders = {str(folder): f"classes-{number}" for number, folder in enumerate(live.build.class_folders)}
        index = [{**header, "folder": folders[header["folder"]]} for header in live.request("index")]
        super().__init__(name, {"build": _text(build), "index": _text(index)})
        self._live = live

    def request(self, operation, name=""):
        question = question_of(operation, name)
        if question not in self.answers:
            self.answers[question] = _text(self._live.request(operation, name=name))
        return super().request(operation, name)

    def record_own_classes(self):
        for header in self.request("index"):
            self.request("describe", header["name"])
            self.request("code", header["name"])

    def record_library_classes(self):
        """Takes those that the project or the product names, and those that planning and searching ask about."""
        product = "".join(file.read_text("utf-8") for file in (REPOSITORY / "server").rglob("*.py"))
        for name in {*_CLASS_NAME.findall("".join(self.answers.values()) + product), *EXTRA_CLASSES}:
            self.request("describe", name)
        for endpoint in self.endpoints:
            self._plan_and_list_slots(endpoint)
        while unasked := [name for name in self._annotations() if question_of("describe", name) not in self.answers]:
            for name in unasked:
                self.request("describe", name)

    def _plan_and_list_slots(self, endpoint):
        executor = FakeExecutor(self.endpoints, lambda run: None)
        for depth in Depth:
            for level in (each for each in ContextLevel if each is not ContextLevel.APPLICATION):
                context = self.search_context(executor, endpoint.controller, depth, ContextAdjustments(level=level))
                runner = CaseRunner(context, endpoint)
                runner.slots(runner.attempt(Case()))

    def _annotations(self):
        return set(_ANNOTATION.findall("".join(self.answers.values())))


@contextlib.contextmanager
def live_recording(name, project):
    """`project` is a copy of the recording's source."""
    module = SOURCES[name].module
    with open_build(project, BuildOptions(add_test_dependencies=True)) as build:
        live = LiveContext(build.compile([module])[module], build.tool_jars)
        with contextlib.closing(live):
            yield LiveRecording(name, live)


def _text(answer):
    return json.dumps(answer, separators=(",", ":"))
