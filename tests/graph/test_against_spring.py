"""The graph's endpoints against those that each application registers when it really starts."""

import os
import subprocess
from pathlib import Path

import pytest

from autotest.audit.indexing import index_project
from autotest.maven.build import MavenBuild

LISTER = Path(__file__).with_name("RunningEndpoints.java")


def registered_by_spring(root, graph, output):
    [application] = graph.index.classes("annotated:SpringBootApplication")
    module = application.file.module.name
    with MavenBuild(root) as maven:
        maven.sync()
        build = maven.compile([module])[module]
        class_path = os.pathsep.join(map(str, (*build.class_folders, *build.libraries)))
        command = [
            build.jdk.tool("java"),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            class_path,
            LISTER,
            application.name,
            output,
        ]
        run = subprocess.run(command, cwd=output.parent, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout[-3000:] + run.stderr[-3000:]
    return output.read_text("utf-8").splitlines()


def row_of(endpoint):
    if endpoint.is_functional:
        return f"{endpoint.verb}\t{endpoint.path}"
    conditions = (endpoint.params, endpoint.headers, endpoint.consumes, endpoint.produces)
    cells = (endpoint.verb, endpoint.path, endpoint.controller, endpoint.method)
    return "\t".join((*cells, *(",".join(sorted(each)) for each in conditions)))


@pytest.mark.parametrize(
    "project",
    ["tests/graph/mappings", "samples/demo-springboot", "samples/multi-module", "tests/fixtures/boot4-webflux"],
)
def test_endpoints_are_those_that_spring_registers(project, copy_project, tmp_path):
    root = copy_project(project)
    graph = index_project(root)

    expected = registered_by_spring(root, graph, tmp_path / "endpoints.tsv")

    assert expected
    # Spring holds an empty mapping as both "" and "/", which are one endpoint.
    assert sorted(map(row_of, graph.endpoints)) == sorted(set(expected))
    assert graph.problems == ()
