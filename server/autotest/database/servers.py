"""Which database a module uses, and whether it uses Redis."""

import enum
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.graph.settings_formats import relaxed
from autotest.secrecy.module_settings import EffectiveSettings
from autotest.secrecy.stand_ins import with_placeholders_replaced


class Product(enum.StrEnum):
    """A database that we can start. The values are those in JDBC URLs."""

    POSTGRESQL = "postgresql"
    MYSQL = "mysql"
    MARIADB = "mariadb"
    H2 = "h2"
    HSQLDB = "hsqldb"
    SQLITE = "sqlite"

    @property
    def runs_on_mariadb(self) -> bool:
        return self in (Product.MYSQL, Product.MARIADB)

    @property
    def is_in_memory(self) -> bool:
        """Whether Boot counts it as embedded, and so makes its schema unasked."""
        return self in (Product.H2, Product.HSQLDB)


# Where the settings name no database, Boot takes an embedded one, so these come first.
_DRIVER_JARS = {
    Product.H2: ("h2",),
    Product.HSQLDB: ("hsqldb",),
    Product.POSTGRESQL: ("postgresql",),
    Product.MYSQL: ("mysql-connector-j", "mysql-connector-java"),
    Product.MARIADB: ("mariadb-java-client",),
    Product.SQLITE: ("sqlite-jdbc",),
}
_OTHER_DRIVER_JARS = {"Oracle": "ojdbc", "SQL Server": "mssql-jdbc", "Db2": "jcc-", "Derby": "derby-"}
_OTHER_STORE_JARS = {
    "MongoDB": "spring-data-mongodb",
    "R2DBC": "spring-r2dbc",
    "Cassandra": "spring-data-cassandra",
    "Neo4j": "spring-data-neo4j",
    "Couchbase": "spring-data-couchbase",
}
_REDIS_JARS = ("lettuce-core", "jedis", "redisson")
_URL = re.compile(r"jdbc:(?:tc:|p6spy:|log4jdbc:|otel:|aws-wrapper:)*(\w+)")
# These change what statements do. Any other option is about reaching the user's server, and is dropped.
_KEPT_OPTIONS = re.compile(
    r"(?i)(stringtype|currentSchema|allowMultiQueries|useAffectedRows|zeroDateTimeBehavior|tinyInt1isBit"
    r"|serverTimezone|connectionTimeZone|useLegacyDatetimeCode|nullCatalogMeansCurrent|rewriteBatchedStatements"
    r"|MODE|DATABASE_TO_(LOWER|UPPER)|CASE_INSENSITIVE_IDENTIFIERS|NON_KEYWORDS|DEFAULT_NULL_ORDERING|IGNORECASE"
    r"|sql\.syntax_\w+|foreign_keys|date_(class|string_format|precision))=[^$]*"
)
_DATABASE_NAME = re.compile(r"//[^/]*/([\w-]+)(?:$|\?)")
_MAX_NESTING = 10


@dataclass(frozen=True, slots=True)
class Servers:
    """What has to run beside a module's application."""

    product: Product | None = None
    database_name: str = "application"
    url_options: tuple[str, ...] = ()  # each as `name=value`
    has_redis: bool = False
    unsupported: str = ""  # a store that the module uses and that we cannot start


def servers_for(libraries: Sequence[Path], settings: EffectiveSettings) -> Servers:
    """Goes by the configured URL, and where that is unknown by the drivers on the class path."""
    for store, artifact in _OTHER_STORE_JARS.items():
        if has_jar(libraries, artifact):
            return Servers(unsupported=store)
    has_redis = has_jar(libraries, *_REDIS_JARS)
    available = [product for product, artifacts in _DRIVER_JARS.items() if has_jar(libraries, *artifacts)]
    url = _configured_url(settings)
    named = _URL.match(url)
    if named is None:
        product = _likeliest(available, settings)
        others = (name for name, start in _OTHER_DRIVER_JARS.items() if _has_jar_starting(libraries, start))
        return Servers(product, has_redis=has_redis, unsupported="" if product else next(others, ""))
    if named[1] == Product.MYSQL and Product.MYSQL not in available and Product.MARIADB in available:
        product = Product.MARIADB  # whose driver takes MySQL's URLs too
    elif named[1] in available:
        product = Product(named[1])
    else:
        is_known = named[1] in list(Product)
        return Servers(unsupported=f"{named[1]} without its JDBC driver" if is_known else named[1])
    name = _DATABASE_NAME.search(url)
    options = tuple(filter(_KEPT_OPTIONS.fullmatch, re.split(r"[?&;]", url)[1:]))
    return Servers(product, name[1].lower() if name else "application", options, has_redis)


def has_jar(libraries: Sequence[Path], *artifacts: str) -> bool:
    """Whether one of the artifacts is there. Testcontainers names its modules after the databases."""
    names = "|".join(map(re.escape, artifacts))
    named = (jar for jar in libraries if re.match(rf"({names})-\d", jar.name))
    return any({"testcontainers", "org.testcontainers"}.isdisjoint(jar.parts) for jar in named)


def setting(settings: EffectiveSettings, *keys: str, depth: int = _MAX_NESTING) -> str:
    """The value of the first key that is set. A placeholder that no file answers gives its default, or stays."""
    by_name = {relaxed(key): value for key, value in settings.values.items()}
    text = next((by_name[relaxed(key)] for key in keys if relaxed(key) in by_name), "")
    return _resolved(text, settings, depth)


def _resolved(text: str, settings: EffectiveSettings, depth: int) -> str:
    if not depth:
        return text
    return with_placeholders_replaced(
        text,
        lambda each: (
            setting(settings, each.name, depth=depth - 1)
            or (text[each.start : each.end] if each.default is None else _resolved(each.default, settings, depth - 1))
        ),
    )


def _has_jar_starting(libraries: Sequence[Path], start: str) -> bool:
    return any(jar.name.startswith(start) for jar in libraries)


def _configured_url(settings: EffectiveSettings) -> str:
    """Boot's own setting, or else the first URL under any name."""
    keys = ["spring.datasource.url", *(key for key in settings.values if key.lower().endswith("url"))]
    return next((url for url in (setting(settings, key) for key in keys) if url.startswith("jdbc:")), "")


def _likeliest(available: Sequence[Product], settings: EffectiveSettings) -> Product | None:
    """A URL that comes from a variable is that of a server, and the driver or the dialect may say of which."""
    hints = " ".join(value for key, value in settings.values.items() if re.search("(?i)driver|dialect|platform", key))
    awaits_url = bool(setting(settings, "spring.datasource.url"))
    ranked = sorted(available, key=lambda each: (each not in hints.lower(), awaits_url and each.is_in_memory))
    return ranked[0] if ranked else None
