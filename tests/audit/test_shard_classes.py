import pytest

from autotest.audit.shards.branch_recount import recount, shard_attachments
from autotest.build.opener import open_build
from autotest.report.coverage import join_lines
from autotest.system.safe_files import write_file
from autotest.workspace.coverage_lines import lines_of
from tests.audit.commands import PRICING

pytestmark = pytest.mark.jvm

TEST_FILE = "src/test/java/com/example/shop/order/PricingGeneratedTest.java"
TEST = """package com.example.shop.order;

class PricingGeneratedTest {
    @org.junit.jupiter.api.Test
    void refuses() {
        org.junit.jupiter.api.Assertions.assertThrows(
                RuntimeException.class, () -> new Pricing().instalments(java.math.BigDecimal.TEN, MONTHS));
    }
}
"""


def test_shards_that_cover_different_branches_of_a_line_add_up(copy_project, tmp_path):
    with open_build(copy_project("samples/demo-springboot")) as build:
        modules = build.compile(["."]).values()
        shards = {months: build.verify({TEST_FILE: TEST.replace("MONTHS", months)}) for months in ("-1", "999")}
        for months, verification in shards.items():
            for name, content in shard_attachments(verification, None, modules):
                write_file(tmp_path / months, name, content)
        together = lines_of(build.coverage(*shards.values()))[PRICING]
    assert join_lines(lines_of(each.coverage) for each in shards.values())[PRICING] != together
    assert recount([tmp_path / months for months in shards], {PRICING}, ()) == {PRICING: together}
