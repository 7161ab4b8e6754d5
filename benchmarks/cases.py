"""Compares the search's cases a second with a bare MockMvc loop in the same JVM and context.

python benchmarks/cases.py PROJECT "POST /orders" [-- MAVEN_ARGUMENTS]
"""

import argparse
import dataclasses
import re
import time
from pathlib import Path

from autotest.build.interface import BuildOptions
from autotest.build.opener import open_build
from autotest.engine.session import GenerationOptions, ModuleSession
from autotest.graph.endpoints.selection import select_endpoints
from autotest.workspace.indexing import index_project

REQUESTS = 3000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("endpoint")
    parser.add_argument("maven_arguments", nargs="*")
    arguments = parser.parse_args()
    graph = index_project(arguments.project)
    [endpoint] = select_endpoints(graph.endpoints, [arguments.endpoint])
    with open_build(arguments.project, BuildOptions(arguments=arguments.maven_arguments)) as build:
        module = build.compile([endpoint.module])[endpoint.module]
        with ModuleSession(module, build.tool_jars, GenerationOptions(skip_runtime=True)) as session:
            controller = session.search_of(graph, endpoint.controller)
            search = controller.advance(endpoint, 1, None, ())
            source = looping_test(controller, endpoint)

            def searching(count):
                for _ in range(count):
                    search.runner.run(search.selector.usual.case)

            def looping(count):
                run = session.run_tests({"Loop.java": source.replace("COUNT", str(count))})
                assert run.results and run.results[0].passed, run
                search.runner.activate()

            rates = [rate(searching), rate(looping)]
    print(f"{endpoint.label}: search {rates[0]:.0f}/s, bare loop {rates[1]:.0f}/s, {rates[1] / rates[0]:.1f} times")


def looping_test(controller, endpoint):
    """The endpoint's usual test, with its request in a loop and nothing asserted."""
    usual = controller.tests([endpoint])[0]
    bare = dataclasses.replace(usual, scenario=dataclasses.replace(usual.scenario, checks=(), verifications=()))
    selected = controller.selected
    name = f"{selected.skeleton.package}.Loop"
    source = selected.writer.sources(name, [bare], selected.context.fixtures.factories)[name]
    return re.sub(r"mvc\.perform\(", "for (int i = 0; i < COUNT; i++) mvc.perform(", source, count=1)


def rate(work):
    """Requests a second, once warm and without the fixed cost of one call."""
    work(REQUESTS)
    return REQUESTS / (seconds(work, REQUESTS + 1) - seconds(work, 1))


def seconds(work, count):
    start = time.perf_counter()
    work(count)
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
