"""The warnings about entries of autotest.toml that match nothing."""

import pytest

from autotest.graph.unused_settings import unused_settings
from autotest.system.project_settings import ProjectSettings
from tests.catalogs.recordings import recorded


def warnings(**entries):
    return list(unused_settings(recorded("shop").graph, ProjectSettings(**entries)))


def test_entries_that_match_get_no_warning():
    classes = ("Pricing", "com.example.shop.order.*", "*Repository", "java.math.BigDecimal")
    examples = {"sku": "AAA-1111", "NewOrder.quantity": 1}
    assert warnings(mock=classes, real=classes, exclude=("/orders/*", "POST /products"), examples=examples) == []


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ({"mock": ("Pricng",)}, "Did you mean 'Pricing'?"),
        ({"real": ("org.nowhere.*",)}, "under real, which matches no class"),
        ({"exclude": ("POST /prodcts",)}, "Did you mean 'POST /products'?"),
        ({"examples": {"NewOrdr.quantity": 1}}, "Did you mean 'NewOrder.quantity'?"),
    ],
)
def test_an_entry_that_matches_nothing_is_named(entries, expected):
    [warning] = warnings(**entries)
    assert expected in warning
