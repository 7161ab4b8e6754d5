"""The generated classes that start an application, for each kind of server."""

from types import SimpleNamespace

import pytest

from autotest.database.schema_sources import SchemaSource
from autotest.database.servers import Product, Servers
from autotest.model.test_naming import FLOW_SUPPORT_CLASSES
from autotest.render.junit.application_classes import ApplicationClasses, renewed
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.merging import merge
from autotest.spring.contexts.application import ApplicationPlan
from autotest.spring.contexts.levels import ContextLevel
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.dialect import Dialect


def sources(servers, dumps=()):
    catalog = SimpleNamespace(find=lambda name: name, first_present=lambda *names: names[0], is_visible=lambda *_: True)
    dialect = Dialect(False, False, "boot.WebMvcTest", "boot.MockBean", "boot.SpyBean", False, True, True, True, 8)
    empty = dict.fromkeys(ContextPlan.__dataclass_fields__, ())
    plan = ApplicationPlan(
        context=ContextPlan(**empty | {"level": ContextLevel.APPLICATION}),
        application="shop.Application",
        servers=servers,
        schema_source=SchemaSource("a dump", dumps=dumps),
        schemas=(),
        own_packages=("shop.",),
        static_holders=(),
        background_starters=(),
    )
    module = SimpleNamespace(catalog=catalog, dialect=dialect)
    return ApplicationClasses(module, plan, "shop.generated", "ascii").sources()


@pytest.mark.parametrize("has_redis", [False, True])
@pytest.mark.parametrize("product", [None, *Product])
def test_a_merge_keeps_every_member(product, has_redis):
    """It takes out the private members for which it sees no use."""
    lost = set()
    for name, source in sources(Servers(product, has_redis=has_redis), ("shop.sql",) if product else ()).items():
        kept = {member.name for member in read_outline(merge(None, source).text).members}
        lost |= {f"{name}.{member.name}" for member in read_outline(source).members if member.name not in kept}

    # These serve only some of the servers.
    assert {name.rpartition(".")[2] for name in lost} <= {"IS_ARM", "IS_ROOT", "copy", "run", "keysMatching"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (Servers(Product.H2), Servers(Product.POSTGRESQL, has_redis=True)),
        (Servers(Product.MYSQL, has_redis=True), Servers(Product.SQLITE)),
        (Servers(Product.POSTGRESQL), Servers()),
    ],
)
def test_the_classes_follow_a_change_of_database(before, after):
    def parts(text):
        outline = read_outline(text)
        return {each.name for each in outline.imports}, {member.text for member in outline.members}

    written = {name: renewed(None, source) for name, source in sources(before).items()}
    for name, source in sources(after).items():
        assert parts(renewed(written.get(name), source)) == parts(renewed(None, source)), name


def test_the_users_edit_stays():
    source = sources(Servers(Product.POSTGRESQL))["shop.generated.TestServers"]
    edited = renewed(None, source).replace("--locale=C", "--locale=de_DE.UTF-8")

    assert renewed(edited, source) == edited


def test_a_file_name_stays_text():
    addresses = sources(Servers(Product.MYSQL), ('sql/é"); exit(".sql',))["shop.generated.TestAddresses"]

    assert r'TestDump.load(connection, "sql/\u00e9\"); exit(\".sql");' in addresses


def test_each_is_known_as_a_support_class_of_flows():
    written = sources(Servers(Product.MYSQL, has_redis=True), dumps=("dump.sql",))
    assert {name.rpartition(".")[2] for name in written} <= set(FLOW_SUPPORT_CLASSES)
