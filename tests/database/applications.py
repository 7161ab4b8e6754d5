"""Opens a project's application, and runs tests that extend its base class."""

import contextlib
from dataclasses import dataclass

from autotest.build.interface import Build, BuildOptions
from autotest.build.opener import open_build, read_layout
from autotest.engine.application import Application, start_application
from autotest.engine.worker_tests import run_in_worker
from autotest.graph.project import ProjectGraph
from autotest.model.events import ignore
from autotest.model.expressions import Call, Context, Edit, Edited, New, Static
from autotest.model.java_types import JavaType
from autotest.spring.contexts.live_context import LiveContext


@dataclass
class Opened:
    build: Build
    application: Application  # or the reason why it did not start

    def insert(self, table, **values):
        return self.call("insert", table, as_map(values))

    def update(self, table, where, **values):
        self.call("update", table, as_map(where), as_map(values))

    def call(self, method, *arguments):
        return self.application.live.value_of(Static(self.application.database_class, method, arguments))

    def column(self, query):
        rows = self.application.live.value_of(Static(f"{self.application.package}.FlowProbe", "query", (query,)))
        return [value for [value] in rows]

    def table(self, name):
        return next(table for table in self.application.tables if table.name == name)

    def run_in_worker(self, files):
        """Returns the failure of each test by its name, which is empty if it passed."""
        run = run_in_worker(self.application.live, files, self.application.module.dialect.is_junit4)
        assert run.compile_errors == ()
        return {result.method: result.message for result in run.results}

    def started_at(self):
        return self.application.live.value_of(Call(Context(), "getStartupDate"))


def as_map(values):
    edits = tuple(Edit("call", "put", item) for item in values.items())
    return Edited(New("java.util.LinkedHashMap"), edits, JavaType("java.util.Map"))


@contextlib.contextmanager
def opened(project):
    with open_build(project, BuildOptions(with_database=True)) as build:
        live = LiveContext(build.compile(["."])["."], build.tool_jars)
        try:
            yield Opened(build, start_application(live, ProjectGraph(read_layout(project)), ignore, lambda name: None))
        finally:
            live.close()
