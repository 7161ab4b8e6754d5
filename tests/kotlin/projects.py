"""Small projects for the tests of Kotlin, written in strings."""

from autotest.graph.explanation import explain
from autotest.workspace.indexing import index_project
from tests.graph.projects import pom, write

KOTLIN = "src/main/kotlin"


def kotlin_graph(root, **sources):
    """Each keyword names a file: `Api="..."` is Api.kt, and `Api_java="..."` is Api.java."""
    files = {
        f"src/main/java/{name[:-5]}.java" if name.endswith("_java") else f"{KOTLIN}/{name}.kt": text
        for name, text in sources.items()
    }
    return index_project(write(root, {"pom.xml": pom(), **files}))


def explained(root, **sources):
    graph = kotlin_graph(root, **sources)
    assert not graph.problems
    return explain(graph, graph.endpoints[0])


def calls(node):
    own = f"{node.label} [{node.boundary}]" if node.boundary else node.label
    return [own, *(label for call in node.calls for label in calls(call))]
