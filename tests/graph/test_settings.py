import json
import random

import pytest

from autotest.graph.settings import setting
from tests.graph.projects import RESOURCES, codes, controller, graph_of


def graph_with(root, files):
    return graph_of(
        root, controller("C", '"${api.base-path}"'), files={f"{RESOURCES}/{name}": text for name, text in files.items()}
    )


@pytest.mark.parametrize(
    "files",
    [
        {"application.yml": "api:\n  basePath: /café # note\n".encode("utf-8-sig")},
        {"application.yaml": "api:\r\n  base_path: '/café'\r\n".encode("utf-16")},
        {"application.yml": "one: &one {base-path: /café}\napi:\n  <<: *one\n---\n"},
        {"application.yml": "version: @project.version@\nkey: !vault x\napi.base-path: ${UNSET:/café}"},
        {"application.properties": "! note\n  api.base-path : /ca\\\n   f\\u00e9\r\n"},
        {"application.properties": "api.base-path /café".encode("latin-1"), "application.yml": "api.base-path: /no"},
        {"application.properties": b"api.base-path=/caf\xe9\n#---\nspring.profiles=x\napi.base-path=/no"},
        {
            "application.yml": "",
            "config/application.yml": "api.base-path: /café",
            "bootstrap.yml": "api.base-path: /no",
        },
        {"application.yml": "spring.profiles: {active: [a], group.a: b}", "application-b.yml": "api.base-path: /café"},
        {"application.yml": "api.base-path: /no\n---\nspring.profiles: '!prod'\napi.base-path: /café"},
    ],
)
def test_settings_are_read_however_they_were_written(tmp_path, files):
    graph = graph_with(tmp_path, files)
    assert ([each.path for each in graph.endpoints], codes(graph)) == (["/café"], [])


DOUBLING = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("api:\n\tbase-path: /a", "cannot start any token"),
        ("a: " + "[" * 60, "deeper than"),
        (DOUBLING, "expands to"),
        ("a: &a {b: *a}", "expands to"),
    ],
    ids=["tab", "deep", "doubling", "circular"],
)
def test_unreadable_settings_are_named(tmp_path, text, cause):
    graph = graph_with(tmp_path, {"application.yml": text})
    assert codes(graph) == ["unresolved-path", "unreadable-settings"]
    assert cause in graph.problems[1].message


def test_a_default_does_not_hide_that_the_settings_were_unreadable(tmp_path):
    broken = dict.fromkeys((f"{RESOURCES}/application.yml", f"{RESOURCES}/application-unused.yml"), "a:\n\tb: /c")
    graph = graph_of(tmp_path, controller("C", '"${a.b:/default}"'), files=broken)
    assert [(each.code, each.file) for each in graph.problems] == [
        ("unreadable-settings", f"{RESOURCES}/application.yml")
    ]


def test_placeholders_that_refer_to_each_other_stay_unresolved(tmp_path):
    graph = graph_with(tmp_path, {"application.properties": "api.base-path=${b}${b}\nb=${api.base-path}"})
    assert graph.endpoints[0].unresolved == "${api.base-path}"


def test_any_value_survives_the_properties_format(tmp_path):
    chance, graph = random.Random(1), graph_with(tmp_path, {})
    for _ in range(300):
        value = "/" + "".join(chance.choices("a é😀=:#!\\\n\t\"'u0", k=chance.randrange(12)))
        graph.update(
            f"{RESOURCES}/application.properties", f"key{chance.choice('=: ')}{json.dumps(value)[1:-1]}".encode()
        )
        assert setting(graph.index, ".", "key") == value
