"""Which rules apply to a module, and what is recognised by name alone."""

import importlib
import pkgutil

import pytest

from autotest.libraries import Libraries, known, rules
from autotest.model.expressions import ClassOf
from autotest.model.java_types import JavaType

MYBATIS_PLUS = "com.baomidou.mybatisplus.core.metadata.TableInfoHelper"


class ClassPath:
    """Has the given library classes. The project is `shop`, and each `XMapper` in it is a mapper of `X`."""

    def __init__(self, *names):
        self.names = names

    def find(self, name):
        return name if name in self.names else None

    def owns(self, name):
        return name.startswith("shop.")

    def view_as(self, java_type, supertype):
        entity = java_type.name.removesuffix("Mapper")
        return JavaType(supertype, (JavaType(entity),)) if entity != java_type.name else None


def test_every_rule_file_is_listed_once():
    names = [module.name for module in pkgutil.iter_modules(rules.__path__)]
    in_files = [importlib.import_module(f"{rules.__name__}.{name}").RULE for name in names]

    assert sorted(map(id, in_files)) == sorted(map(id, rules.RULES))


def test_a_rule_with_a_marker_applies_only_where_the_marker_is():
    shiro = "org.apache.shiro.SecurityUtils"

    assert shiro in Libraries(ClassPath(shiro)).mocked_static_classes
    assert shiro not in Libraries(ClassPath()).mocked_static_classes


def test_a_rule_without_a_marker_always_applies():
    assert "redis.clients.jedis.Jedis".startswith(Libraries(ClassPath()).clients)


def test_table_metadata_is_set_up_for_the_projects_own_entities():
    mocked = [JavaType("shop.OrderMapper"), JavaType("vendor.AuditMapper"), JavaType("shop.Mailer")]

    (statement,) = Libraries(ClassPath(MYBATIS_PLUS)).set_up(mocked)

    assert statement.arguments[-1] == ClassOf("shop.Order")
    assert Libraries(ClassPath()).set_up(mocked) == ()


@pytest.mark.parametrize(
    ("simple_name", "kind"),
    [
        ("StringRedisTemplate", "cache"),
        ("NamedParameterJdbcTemplate", "database"),
        ("JpaRepository", "database"),
        ("OkHttpClient", "http"),
        ("KafkaTemplate", "message"),
        ("JavaMailSender", "mail"),
        ("S3AsyncClient", "storage"),
        ("OrderService", None),
        ("", None),
    ],
)
def test_the_kind_of_io_is_known_from_a_simple_name(simple_name, kind):
    assert known.io_kind(simple_name) == kind


def test_bcrypt_is_known_in_any_library():
    assert known.password_hasher("org.mindrot.jbcrypt.BCrypt").example_hash.startswith("$2a$04$")
    assert known.password_hasher("java.security.MessageDigest") is None
