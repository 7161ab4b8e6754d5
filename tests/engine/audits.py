"""One real audit of a project, and questions about what it left."""

import json
import socket
from dataclasses import dataclass
from pathlib import Path

from autotest.render.merge import merging
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.member_roles import is_context, needed_by
from tests.audit.commands import autotest, edit


@dataclass
class Audit:
    project: Path
    report: dict
    files: dict[str, str]  # the Java files among the project's tests, as the audit left them

    @property
    def endpoints(self):
        return {label_of(endpoint): endpoint for endpoint in self.report["endpoints"]}

    @property
    def findings(self):
        return [(finding["kind"], label_of(finding)) for finding in self.report["findings"]]

    def not_tested(self, prefix="/"):
        chosen = {label: each for label, each in self.endpoints.items() if each["path"].startswith(prefix)}
        assert chosen
        return {label: each["reason"] for label, each in chosen.items() if each["outcome"] != "tested"}

    def methods(self, label):
        """The source of each of the endpoint's tests, by name. It ends in its cases and what it shares."""
        return {
            test.name: _with_its_members(test.name, text)
            for file, text in self.files.items()
            if file.endswith(("GeneratedTest.java", "GeneratedTest.kt"))
            for test in merging.test_methods(text)
            if (test.display_name or "").startswith(f"{label} ")
        }

    def source(self, label):
        return "\n".join(self.methods(label).values())

    def missing_from(self, label, *expected):
        source = self.source(label)
        return [text for text in expected if text not in source]

    def assert_all_tests_passed(self):
        tests = self.report["tests"]
        assert tests["run"] == tests["passed"] > 0, self.report["failures"] or self.report["explanation"]


def _with_its_members(name, text):
    members = read_outline(text).members
    test = next(each for each in members if each.is_test and each.name == name)
    shared = [each for each in members if not each.is_test and not is_context(each)]
    return "\n".join(each.text for each in (test, *needed_by([test], shared)))


def audit(project, *flags, env=None):
    """With one worker, since other tests run on the other core."""
    done = autotest("audit", project, "--json", "--jobs=1", *flags, env=env)
    assert done.returncode in (0, 1, 3), done.stderr
    paths = [*project.glob("**/src/test/java/**/*.java"), *project.glob("**/src/test/kotlin/**/*.kt")]
    files = {path.relative_to(project).as_posix(): path.read_bytes().decode() for path in paths}
    return Audit(project, json.loads(done.stdout), files)


def label_of(entry):
    return f"{entry['verb']} {entry['path']}"


class Listener:
    """A loopback port that nothing may connect to. A connection waits in its backlog until it is looked for."""

    def __init__(self):
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.port = self._socket.getsockname()[1]

    def stand_in_for_the_servers_of(self, project):
        edit(project / "src/main/resources/application.properties", "listener-port=0", f"listener-port={self.port}")

    def was_reached(self):
        try:
            self._socket.accept()[0].close()
        except BlockingIOError:
            return False
        return True

    def close(self):
        self._socket.close()
