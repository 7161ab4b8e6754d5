"""The graph's endpoints against those that each application registers when it really starts."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from autotest.workspace.indexing import index_project

LISTER = Path(__file__).with_name("RunningEndpoints.java")
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


pytestmark = pytest.mark.jvm


def registered_by_spring(graph, jdk, mocked):
    [application] = graph.index.classes("annotated:SpringBootApplication")
    target = graph.root / application.file.module.name / "target"
    options = f"{os.environ.get('MAVEN_OPTS', '')} {QUICK_START}"
    environment = {**os.environ, "JAVA_HOME": str(jdk.home), "MAVEN_OPTS": options}

    def run(*command):
        done = subprocess.run(command, cwd=graph.root, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]

    listing = ("dependency:build-classpath", "-Dmdep.outputFile=target/libraries", "-DincludeScope=runtime")
    run(shutil.which("mvn") or "mvn", "-B", "-q", "compile", *listing)
    class_path = f"{target / 'classes'}{os.pathsep}{(target / 'libraries').read_text()}"
    run(jdk.tool("java"), *QUICK_START.split(), "-cp", class_path, LISTER, application.name, target / "list", *mocked)
    return (target / "list").read_text("utf-8").splitlines()


def row_of(endpoint):
    if endpoint.is_functional:
        return f"{endpoint.verb}\t{endpoint.path}"
    conditions = (endpoint.params, endpoint.headers, endpoint.consumes, endpoint.produces)
    cells = (endpoint.verb, endpoint.path, endpoint.controller, endpoint.method)
    return "\t".join((*cells, *(",".join(sorted(each)) for each in conditions)))


@pytest.mark.parametrize(
    ("project", "mocked"),
    [
        ("tests/graph/mappings", []),
        ("samples/demo-springboot", []),
        ("samples/multi-module", []),
        ("tests/fixtures/boot4-webflux", ["com.example.weather.StationRepository"]),
    ],
)
def test_endpoints_are_those_that_spring_registers(project, mocked, copy_project, find_jdk):
    graph = index_project(copy_project(project))
    found = sorted(map(row_of, graph.endpoints))

    expected = registered_by_spring(graph, find_jdk(17), mocked)

    assert expected
    # Spring holds an empty mapping as both "" and "/", which are one endpoint.
    assert found == sorted(set(expected))
    assert graph.problems == ()
