import re

import pytest

from autotest.model.errors import AutotestError
from autotest.system.project_settings import ProjectSettings, read_project_settings
from tests.conftest import REPOSITORY

DOCUMENTED = re.search(r"```toml\n(.*?)```", (REPOSITORY / "docs/settings.md").read_text(), re.DOTALL)[1]


def read(folder, content):
    (folder / "autotest.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_project_settings(folder)


def test_the_documented_example_means_what_it_says(tmp_path):
    settings = read(tmp_path, DOCUMENTED)
    assert settings.profiles == ("test",)
    assert settings.properties == {"shop.features.vouchers": "true"}
    assert settings.examples["SignUpRequest.username"] == "alice_w"
    assert [settings.mocks(name) for name in ("a.LegacyGateway", "com.shop.billing.Tax", "a.Tax")] == [
        True,
        True,
        False,
    ]
    assert [settings.excludes(verb, "/admin/shutdown") for verb in ("POST", "GET")] == [True, False]
    assert settings.excludes("GET", "/internal/health")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same(tmp_path, encoding):
    assert read(tmp_path, DOCUMENTED.replace("\n", "\r\n").encode(encoding)) == read(tmp_path, DOCUMENTED)


def test_no_file_and_an_empty_one_give_the_defaults(tmp_path):
    assert read_project_settings(tmp_path) == read(tmp_path, "") == ProjectSettings()


def test_dotted_keys_need_no_quotes(tmp_path):
    assert read(tmp_path, "[properties]\nshop.limit = 3").properties == {"shop.limit": "3"}


def test_a_property_keeps_its_digits(tmp_path):
    settings = read(tmp_path, "[properties]\napi.version = 1.10\n[examples]\nprice = 1.10")
    assert (settings.properties, settings.examples) == ({"api.version": "1.10"}, {"price": 1.1})


def test_names_may_be_joined_by_commas(tmp_path):
    assert read(tmp_path, 'profiles = ["dev, local", " test"]').profiles == ("dev", "local", "test")


def test_a_path_is_excluded_as_it_is_listed(tmp_path):
    assert read(tmp_path, 'exclude = ["get  /orders/{id:[0-9]+}"]').excludes("GET", "/orders/{id:[0-9]+}")


@pytest.mark.parametrize("name", ["Inner", "Outer.Inner", "Outer$Inner", "a.Outer.Inner"])
def test_a_nested_class_has_several_names(tmp_path, name):
    settings = read(tmp_path, f'mock = ["{name}"]')
    assert (settings.mocks("a.Outer$Inner"), settings.mocks("a.Outer")) == (True, False)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("mocks = []", "Did you mean 'mock'"),
        ('mock = "Gateway"', "Write a list"),
        ("mock = [", "not valid TOML"),
        ("version = 2", "Upgrade"),
        ('exclude = ["internal/*"]', "names no endpoint"),
        ('exclude = ["PSOT /orders"]', "names no endpoint"),
        (b"\x00\x01\xe9", "not valid TOML"),
        ('[properties]\nmock = ["Gateway"]', "above the first table"),
    ],
)
def test_a_bad_file_names_cause_and_remedy(tmp_path, content, said):
    with pytest.raises(AutotestError, match=said):
        read(tmp_path, content)
