import pytest

from autotest.workspace.indexing import index_project
from benchmarks.make_project import make_project


@pytest.mark.parametrize("count", [1, 5, 23])
def test_the_project_has_exactly_the_endpoints_asked_for(tmp_path, count):
    make_project(tmp_path, count)

    graph = index_project(tmp_path)

    assert len({endpoint.label for endpoint in graph.endpoints}) == count
    assert graph.problems == ()
