"""A session and a build that need no JVM, for tests of what an audit asks of them and makes of their answers."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from autotest.build.build_file_changes import BuildFileChange
from autotest.build.junit_xml import TestCase as Case
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk, ModuleBuild
from autotest.model.results import Access, EndpointResult, Generation, Reason, SearchRecord, WrittenTest
from autotest.model.test_naming import TestNaming, declared_class
from autotest.render.merge.merging import merge
from autotest.workspace.drafts import listed_tests
from autotest.workspace.flows.mock_work import reachable_lines

STEPS = "src/test/java/com/example/shop/generated/FlowSteps.java"
FIXTURES = "src/test/java/com/example/shop/generated/Fixtures.java"


@dataclass
class Script:
    """What the fakes answer, and what they were asked. Endpoints go by their labels."""

    refusal: Reason | None = None  # the application does not start
    without_flow: set = field(default_factory=set)
    unreached: set = field(default_factory=set)  # the files and lines that no flow runs
    flows: Generation = field(default_factory=Generation)  # what the flows find besides tests
    mocked_findings: list = field(default_factory=list)
    failing: set = field(default_factory=set)  # the methods that fail in the build
    libraries: tuple = ()
    lacks_server: bool = False  # the pom does
    lacks_for_tests: bool = False  # the build finds that out only when it compiles them
    is_offline: bool = False

    calls: list = field(default_factory=list)
    searched: dict = field(default_factory=dict)  # the aim of each endpoint's mocked search; None for all its tests
    covered_probes: dict | None = None  # what the last mocked search had to add to
    saved_cases: list = field(default_factory=list)  # that the mocked searches were given
    build_options: list = field(default_factory=list)

    def install(self, monkeypatch):
        monkeypatch.setattr(
            "autotest.engine.session.ModuleSession", lambda _, __, options, *___: _Session(self, options)
        )
        monkeypatch.setattr("autotest.audit.pipeline.open_build", lambda root, options: _Build(self, root, options))
        return self

    def forget_calls(self):
        self.calls.clear()
        self.searched.clear()
        self.saved_cases.clear()


class _Session:
    def __init__(self, script, options):
        self._script = script
        self._options = options

    def close(self):
        self._script.calls.append("close")

    def generate_flows(self, graph, endpoints, read_file, *, stop, update):
        script = self._script
        script.calls.append("flows with update" if update else "flows")
        if script.refusal:
            return script.refusal
        found = Generation(covered_lines=reachable_lines(graph, endpoints) - script.unreached)
        found.add(script.flows)
        for endpoint in endpoints:
            if endpoint.label in script.without_flow:
                reason = Reason("no-success", "Every request was refused.", "Give an example.")
                found.endpoints.append(EndpointResult(endpoint, "blocked", "application", reason))
                continue
            test = _add_test(found, read_file, TestNaming(endpoint.controller).flow_class, endpoint, "flow", STEPS)
            found.endpoints.append(EndpointResult(endpoint, "tested", "application", tests=(test,)))
            found.access.append(Access(endpoint, "anonymous", 200, True))
        return found

    def generate(self, graph, endpoints, read_file, *, aim, only_aimed, covered_probes, earlier=(), **_):
        script = self._script
        script.saved_cases += [record.cases for record in earlier]
        script.covered_probes = covered_probes
        script.calls.append(f"mocks at {self._options.depth}")
        found = Generation()
        for endpoint in endpoints:
            script.searched[endpoint.label] = aim if only_aimed else None
            class_name = TestNaming(endpoint.controller).class_for(beside_controller=False)
            test = _add_test(found, read_file, class_name, endpoint, "mocked", FIXTURES)
            found.endpoints.append(EndpointResult(endpoint, "tested", "slice", None, (test,), None, ("aspects-off",)))
            methods = frozenset((each.file, each.name) for each in graph.reachable_methods(endpoint))
            found.records.append(SearchRecord(endpoint, methods, endpoint.label.encode()))
            found.findings += [each for each in script.mocked_findings if f"{each.verb} {each.path}" == endpoint.label]
        return found


def _add_test(found, read_file, class_name, endpoint, kind, support_file):
    file = TestNaming.file_for("src/test/java", class_name)
    package, _, name = class_name.rpartition(".")
    support = support_file.rpartition("/")[2].removesuffix(".java")
    method = f"{endpoint.method}_{kind}_returnsOk"
    test = f'    @Test\n    @DisplayName("{endpoint.label} answers 200")\n    void {method}() {{\n    }}\n'
    step = f"    public static void {endpoint.method}{name}() {{\n    }}\n"
    sources = {
        file: f"package {package};\n\nclass {name} extends {support} {{\n\n{test}}}\n",
        support_file: f"package com.example.shop.generated;\n\npublic class {support} {{\n\n{step}}}\n",
    }
    for each, source in sources.items():
        found.files[each] = merge(found.files.get(each) or read_file(each), source).text
    return WrittenTest(class_name, method, file, is_success=True)


class _Build:
    tool_jars = None

    def __init__(self, script, root, options):
        self._script = script
        self.root = root
        self._with_database = options.with_database
        script.build_options.append(options)

    def __enter__(self):
        self.sync()
        return self

    def __exit__(self, *_):
        pass

    def sync(self):
        self._has_compiled_tests = False
        files = {path.relative_to(self.root).as_posix(): path for path in self.root.rglob("*") if path.is_file()}
        kept = [name for name in files if not name.startswith((".", "src/test/report/"))]
        self.digests = {name: hashlib.sha256(files[name].read_bytes()).hexdigest() for name in kept}

    @property
    def missing_dependencies(self):
        if self._has_compiled_tests and self._script.lacks_for_tests:
            return [BuildFileChange(".", "build.gradle", "dependencies", ("a library",), "tests name it", True)]
        is_missing = self._with_database and self._script.lacks_server
        return [BuildFileChange(".", "pom.xml", "<dependencies>", ("the server",), "flows")] if is_missing else []

    def add_test_dependencies(self):
        self._script.lacks_for_tests = False
        return []

    def leave_out_database(self):
        self._with_database = False

    def compile_edited_methods(self, digests_before):
        pass

    def compile(self, names):
        if self.missing_dependencies and self._script.is_offline:
            raise AutotestError("dependency-unresolved", "The server's jar cannot be fetched.", "Go online.")
        resources = self.root / "src/main/resources"
        libraries = tuple(Path(f"{name}-1.0.jar") for name in self._script.libraries)
        jdk = Jdk(Path("jdk"), 17)
        return {
            name: ModuleBuild(
                name, self.root, self.root, "", (), (resources,), resources, libraries, (), jdk, 17, "utf-8"
            )
            for name in names
        }

    def format(self, files):
        return dict(files)

    def verify(self, files, *, with_coverage):
        self._script.calls.append("verify")
        self._has_compiled_tests = True
        cases = [
            Case(".", declared_class(file, text), method, "failed" if method in self._script.failing else "passed")
            for file, text in files.items()
            for method in listed_tests(text)
        ]
        return Verification(cases=tuple(cases))

    def check_disk_space(self):
        pass

    def edited_since_sync(self):
        return []
