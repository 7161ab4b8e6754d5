"""What a merge takes out of the base class that test classes share."""

from types import SimpleNamespace

import pytest

from autotest.engine.base_class import merge_base
from autotest.render.merge.merging import merge
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.contexts.strategy import strategy_for
from tests.catalogs.recordings import recorded


def base_class(field=""):
    return f"""package com.example.shop.generated;

import com.example.shop.gone.Gone;
import com.example.shop.order.OrderRepository;
import com.example.shop.product.ProductService;
import java.util.List;

public abstract class WebTestBase {{

    {field}

}}
"""


def merged(existing):
    module = recorded("shop").module()
    products = ["com.example.shop.product.ProductController"]
    plan = strategy_for(module, Depth.SERVICES).plan(products, ContextAdjustments(), None)
    catalog = SimpleNamespace(
        find=lambda name: None if name.endswith("Gone") else module.catalog.find(name), owns=module.catalog.owns
    )
    return merge_base(existing, base_class(), SimpleNamespace(module=module, catalog=catalog, plan=plan))


@pytest.mark.parametrize(
    ("field", "stays"),
    [
        ("@MockitoBean protected OrderRepository old;", True),
        ("@MockitoSpyBean protected ProductService old;", True),
        ("@MockitoBean protected ProductService old;", False),
        ("@MockitoBean protected Gone old;", False),
        ("@MockitoBean protected List<Gone> old;", False),
        ("@MockitoBean protected com.example.shop.other.Gone old;", False),
        ("@Autowired protected com.example.shop.order.Pricing old;", False),
    ],
)
def test_a_field_that_is_no_longer_needed_stays_unless_it_does_harm(field, stays):
    assert (" old;" in merged(merge(None, base_class(field)).text)) == stays


def test_a_field_that_the_user_edited_stays():
    written = merge(None, base_class("@MockitoBean protected ProductService old;")).text

    assert "public ProductService old;" in merged(written.replace("protected", "public"))
