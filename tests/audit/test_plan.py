import pytest

from autotest.api import AuditOptions, AutotestError, Shard, open_graph
from autotest.audit.git_diff import changes_since
from autotest.audit.plan import make_plan
from autotest.audit.report_assembly import base_report
from tests.audit.commands import PRICING, PRODUCT_SERVICE, commit_all, edit, git


@pytest.fixture
def shop(copy_project):
    root = copy_project("samples/demo-springboot")
    commit_all(root.parent)  # the project is a subfolder of its repository
    return root


def plan_of(root, **options):
    return make_plan(open_graph(root), AuditOptions(**options))


def labels(plan):
    return sorted(endpoint.label for endpoint in plan.endpoints)


def test_a_changed_service_line_selects_the_endpoints_that_reach_it(shop):
    assert labels(plan_of(shop, changed_since="HEAD")) == []
    edit(shop / PRODUCT_SERVICE, "is still in stock", "is in stock")
    plan = plan_of(shop, changed_since="HEAD")
    assert labels(plan) == ["DELETE /products/{id}"]
    (line,) = plan.diff_lines[PRODUCT_SERVICE]
    assert "is in stock" in (shop / PRODUCT_SERVICE).read_text().splitlines()[line - 1]


def test_a_deleted_line_counts_too(shop):
    edit(shop / PRODUCT_SERVICE, "        product.setSku(request.sku());\n", "")
    assert labels(plan_of(shop, changed_since="HEAD")) == ["POST /products"]


def test_what_the_other_branch_did_meanwhile_does_not_count(shop):
    git(shop, "branch", "feature")
    edit(shop / PRICING, "An order is paid", "Orders are paid")
    git(shop, "commit", "--all", "--message=on main")
    git(shop, "switch", "feature")
    edit(shop / PRODUCT_SERVICE, "is taken", "is in use")
    git(shop, "commit", "--all", "--message=on the branch")
    assert labels(plan_of(shop, changed_since="main")) == ["POST /products"]


def test_unusual_names_and_new_files_in_a_diff(shop):
    name = 'src/main/java/Caf é "1".java'
    (shop / name).write_text("a\nb\n")
    assert changes_since(shop, "HEAD")[name].lines >= {1, 2}
    commit_all(shop.parent)
    (shop / name).write_text("a\n++ b/Other.java\nb\n")
    assert {file: change.lines for file, change in changes_since(shop, "HEAD").items()} == {name: {2}}


@pytest.mark.parametrize("reference", ["nowhere", "--output=x", ""])
def test_a_wrong_reference_is_named(shop, reference):
    with pytest.raises(AutotestError, match=f"no commit that '{reference}'"):
        plan_of(shop, changed_since=reference)


def test_shards_part_the_endpoints(shop):
    shards = [plan_of(shop, shard=Shard(index, 3)) for index in (1, 2, 3)]
    assert sorted(label for shard in shards for label in labels(shard)) == labels(plan_of(shop))
    assert [len(shard.controllers) for shard in shards] == [1, 1, 0]


def test_the_settings_leave_endpoints_out_unless_they_are_named(shop):
    (shop / "autotest.toml").write_text('exclude = ["/orders*"]\n')
    assert {each.controller for each in plan_of(shop).endpoints} == {"com.example.shop.product.ProductController"}
    assert labels(plan_of(shop, apis=("get /orders",))) == ["GET /orders"]


def test_modules(copy_project):
    root = copy_project("samples/multi-module")
    module = plan_of(root).modules[0]
    assert plan_of(root, modules=(f"./{module}/",)).modules == [module]
    with pytest.raises(AutotestError, match=f"no module 'nowhere'.*{module}"):
        plan_of(root, modules=("nowhere",))


def test_exported_repositories_are_planned_for_the_whole_application_and_else_named(copy_project):
    root = copy_project("tests/fixtures/library")
    assert len(make_plan(open_graph(root), AuditOptions()).endpoints) == 12  # there is nothing else to report on
    (root / "src/main/java/Pings.java").write_text('@RestController class Pings { @GetMapping("/ping") void a() {} }')
    graph = open_graph(root)

    with_mocks = make_plan(graph, AuditOptions())

    assert [each.label for each in with_mocks.endpoints] == ["GET /ping"]
    [warning] = base_report(with_mocks, AuditOptions(), [], {}).warnings
    assert "12 endpoints for AuthorRepository, BookRepository" in warning
    assert len(make_plan(graph, AuditOptions(depth="application")).endpoints) == 13
