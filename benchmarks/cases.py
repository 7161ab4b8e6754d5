"""Compares the search's cases a second with a Java loop of the same stubs and request, in one JVM and context.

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
LOOP = "/* loop */"
TEST_BODY = re.compile(r"@Test\b.*?throws Exception \{(.*?)\n    \}", re.DOTALL)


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
            sources = looping_test(controller, endpoint)

            def searching(count):
                for _ in range(count):
                    search.runner.run(search.selector.usual.case)

            def looping(count):
                loop = f"for (int i = 0; i < {count}; i++) "
                run = session.run_tests({name: text.replace(LOOP, loop) for name, text in sources.items()})
                assert run.results and run.results[0].passed, run
                search.runner.activate()

            rates = [rate(searching), rate(looping)]
    print(f"{endpoint.label}: search {rates[0]:.0f}/s, bare loop {rates[1]:.0f}/s, {rates[1] / rates[0]:.1f} times")


def looping_test(controller, endpoint):
    """The files of the endpoint's usual test, with `LOOP` before its body and no checks of the response."""
    usual = controller.tests([endpoint], lambda *line: False, only_aimed=False, strengthens=False)[0]
    bare = dataclasses.replace(usual, scenario=usual.scenario.expecting(()))
    selected = controller.selected
    name = f"{selected.skeleton.package}.Loop"
    sources = selected.writer.sources(name, [bare], selected.context.fixtures.factories)
    # The mocks are set up each time, as for a case, since a request may use up a row: an order takes its stock.
    body = TEST_BODY.search(sources[name])[1]
    mocks = ", ".join(sorted(set(re.findall(r"\bwhen\((\w+)", body))))
    sources[name] = sources[name].replace(body, f"{LOOP} {{ org.mockito.Mockito.reset({mocks}); {body} }}")
    return {f"{each.replace('.', '/')}.java": text for each, text in sources.items()}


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
