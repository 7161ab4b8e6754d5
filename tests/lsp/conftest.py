import pytest

from benchmarks.lsp_client import Editor


@pytest.fixture
def shop(copy_project):
    return copy_project("samples/demo-springboot")


@pytest.fixture(scope="module")
def reading(copy_project):
    """One server for the tests that only ask and type, and its project. They close what they open."""
    root = copy_project("samples/demo-springboot")
    with Editor([root]) as editor:
        yield editor, root
