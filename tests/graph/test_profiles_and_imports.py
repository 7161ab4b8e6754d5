import pytest

from autotest.graph.profiles import expression_holds
from tests.graph.projects import RESOURCES, codes
from tests.graph.test_settings import graph_with

YES, NO = "api.base-path: /yes\n", "api.base-path: /no\n"


@pytest.mark.parametrize(
    ("expression", "holds"),
    [
        ("!(dev | prod)", False),
        ("!(dev & prod)", True),
        ("prod & (us | eu)", False),
        ("(prod | dev) & !(us)", True),
        ("!(!dev | (eu & us))", True),
        ("prod, eu", True),
        ("(" * 5000, False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_profile_expressions(expression, holds):
    assert expression_holds(expression, ["dev", "eu"]) is holds


@pytest.mark.parametrize(
    "files",
    [
        {"application.yml": NO + "spring.profiles: {active: a, group: {a: b, b: [c, a]}}", "application-c.yml": YES},
        {"application.yml": f"{YES}---\nspring.config.activate.on-cloud-platform: kubernetes\n{NO}"},
        {"application.yml": f"{NO}---\nspring.config.activate.on-cloud-platform: none\n{YES}"},
        {"application.yml": YES, "api.yml": NO, "other/application.yml": NO},
        {"application.yml": NO + "spring.config.import: optional:classpath:/parts/api.yml", "parts/api.yml": YES},
        {"application.yml": "spring.config.import: [a.yml, 'configserver:', b.yml]", "a.yml": NO, "b.yml": YES},
        {"application.properties": "spring.config.import[0]=classpath:parts/", "parts/application.yml": YES},
        {"application.yml": "spring.config.import: a.yml", "a.yml": NO, "a-default.yml": YES},
        {
            "application.yml": "spring.config.import: parts/a.yml",
            "parts/a.yml": NO + "spring.config.import: b.yml",
            "parts/b.yml": YES + "spring.config.import: a.yml",
        },
        {
            "application.yml": "spring.config.import: a.yml",
            "a.yml": NO + "spring.profiles.active: dev",
            "application-dev.yml": YES,
        },
        {"application.yml": f"{YES}---\nspring.config: {{activate.on-profile: x, import: a.yml}}", "a.yml": NO},
    ],
)
def test_the_setting_that_spring_would_see_wins(tmp_path, files):
    graph = graph_with(tmp_path, files)
    assert ([each.path for each in graph.endpoints], codes(graph)) == (["/yes"], [])


def test_an_edit_of_an_imported_file_changes_the_path(tmp_path):
    graph = graph_with(tmp_path, {"application.yml": "spring.config.import: parts/a.yml"})
    assert graph.endpoints[0].unresolved
    for text, path in [(NO, "/no"), (YES, "/yes")]:
        graph.update_text(f"{RESOURCES}/parts/a.yml", text)
        assert graph.endpoints[0].path == path


def test_resources_that_nothing_imports_cost_no_warning(tmp_path):
    graph = graph_with(tmp_path, {"application.yml": YES, "openapi.yml": b"#" * 3_000_000, "chart.yml": "a:\n\t{{"})
    assert codes(graph) == []
