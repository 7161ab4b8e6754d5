"""Small projects for the graph's tests, written as Java in strings."""

import re
from textwrap import dedent

from autotest.graph.endpoints.selection import select_endpoints
from autotest.workspace.indexing import index_project

MAIN = "src/main/java"
RESOURCES = "src/main/resources"


def pom(artifact="app", body=""):
    return f"<project><groupId>g</groupId><artifactId>{artifact}</artifactId>{body}</project>"


def controller(name, path):
    return f"@RestController class {name} {{ @GetMapping({path}) void get() {{}} }}"


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return root


def graph_of(root, *sources, files=None):
    """Each source goes to a file named after its package and first class."""
    named = {}
    for source in sources:
        package = re.search(r"package ([\w.]+);", source)
        name = re.search(r"(?<!\.)(?:class|interface|enum|record) (\w+)", source)[1]
        named["/".join([MAIN, *(package[1].split(".") if package else ()), f"{name}.java"])] = source
    return index_project(write(root, {"pom.xml": pom(), **named, **(files or {})}))


def labels(endpoints):
    return [endpoint.label for endpoint in endpoints]


def codes(graph):
    return [problem.code for problem in graph.problems]


def endpoint(graph, api):
    [found] = select_endpoints(graph.endpoints, [api])
    return found


def place_of(graph, text):
    """The file and line of the one main source line that holds the text."""
    lines = [
        (file, number, line)
        for file in graph.index.files
        for number, line in enumerate(graph.source_of(file).split("\n"), 1)
    ]
    [found] = [(file, number) for file, number, line in lines if text in line]
    return found
