"""The ways in which a module's empty database can get its tables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autotest.database.dumps import find_dumps
from autotest.database.servers import Product, Servers, has_jar, setting
from autotest.model.module_build import ModuleBuild
from autotest.secrecy.module_settings import EffectiveSettings

_DDL_KEY = "spring.jpa.hibernate.ddl-auto"
_NATIVE_DDL_KEY = "spring.jpa.properties.hibernate.hbm2ddl.auto"
_SCRIPT_KEYS = ("spring.sql.init.schema-locations", "spring.datasource.schema")
_SCHEMA_KEYS = (
    "spring.jpa.properties.hibernate.default_schema",
    "spring.datasource.hikari.schema",
    "spring.liquibase.default-schema",
    "spring.liquibase.liquibase-schema",
)


@dataclass(frozen=True, slots=True)
class SchemaSource:
    """One way to make the tables."""

    label: str  # for the user
    properties: Mapping[str, str] = field(default_factory=dict)
    dumps: tuple[str, ...] = ()  # loaded before the application starts; relative to the module's folder


def schema_sources(build: ModuleBuild, product: Product | None, settings: EffectiveSettings) -> list[SchemaSource]:
    """Lists the ways to try, the one nearest to the application's own first."""
    if product is None:
        return [SchemaSource("no database")]
    libraries = build.libraries
    dumps = find_dumps(build.root, build.directory, product)
    from_dump = [SchemaSource(", ".join(dumps), dumps=dumps)] if dumps else []
    tools = _migration_tools(build, settings)
    if enabled := [tool for tool in tools if setting(settings, f"spring.{tool}.enabled") != "false"]:
        return [SchemaSource(enabled[0].title()), *from_dump]  # migrations may start from a dump's tables

    scripts_on = {_init_mode_key(libraries): "always"}
    if _has_schema_script(build, settings):
        return [SchemaSource("schema.sql", {} if product.is_in_memory else scripts_on), *from_dump]

    has_hibernate = has_jar(libraries, "hibernate-core")
    ddl = setting(settings, _NATIVE_DDL_KEY, _DDL_KEY)
    is_generated = setting(settings, "spring.jpa.generate-ddl") == "true" and not ddl
    if has_hibernate and (ddl.startswith("create") or (not ddl and product.is_in_memory)):
        return [SchemaSource("Hibernate")]
    if has_hibernate and (ddl == "update" or is_generated):
        return [*from_dump, SchemaSource("Hibernate")]  # a dump also has the rows that the code expects

    switched_on = [SchemaSource(tool.title(), {f"spring.{tool}.enabled": "true"}) for tool in tools]
    if not has_hibernate:
        return [*from_dump, *switched_on, SchemaSource("the application's own code")]
    key = _NATIVE_DDL_KEY if setting(settings, _NATIVE_DDL_KEY) else _DDL_KEY
    # Nothing keeps a dump in step with the entities. Where it trails them, Hibernate adds what is missing.
    checked = [replace(dump, properties={key: "validate"}) for dump in from_dump]
    completed = [SchemaSource(f"{dump.label} and Hibernate", {key: "update"}, dumps) for dump in from_dump]
    return [*checked, *completed, *switched_on, SchemaSource("Hibernate", {key: "create"})]


def schemas_to_create(servers: Servers, settings: EffectiveSettings) -> tuple[str, ...]:
    """The schemas that the settings take for granted."""
    names = [setting(settings, key) for key in _SCHEMA_KEYS]
    names += [option.partition("=")[2] for option in servers.url_options if option.startswith("currentSchema=")]
    plain = (name for text in names for name in text.split(",") if re.fullmatch(r"\w+", name))
    return () if servers.product is Product.SQLITE else tuple(dict.fromkeys(plain))


def _migration_tools(build: ModuleBuild, settings: EffectiveSettings) -> list[str]:
    """Those that are on the class path and have something to run."""
    tools = []
    has_migrations = _has_resource(build, "db/migration") or _is_set(settings, "spring.flyway.locations")
    if has_jar(build.libraries, "flyway-core") and has_migrations:
        tools.append("flyway")
    has_changes = _has_resource(build, "db/changelog") or _is_set(settings, "spring.liquibase.change-log")
    if has_jar(build.libraries, "liquibase-core") and has_changes:
        tools.append("liquibase")
    return tools


def _has_schema_script(build: ModuleBuild, settings: EffectiveSettings) -> bool:
    platform = setting(settings, "spring.sql.init.platform", "spring.datasource.platform") or "all"
    is_named = any(_is_set(settings, key) for key in _SCRIPT_KEYS)
    return is_named or _has_resource(build, "schema.sql") or _has_resource(build, f"schema-{platform}.sql")


def _init_mode_key(libraries: Sequence[Path]) -> str:
    is_old = any(re.match(r"spring-boot-2\.[0-4]\.", jar.name) for jar in libraries)
    return "spring.datasource.initialization-mode" if is_old else "spring.sql.init.mode"


def _is_set(settings: EffectiveSettings, key: str) -> bool:
    return bool(setting(settings, key, f"{key}[0]"))


def _has_resource(build: ModuleBuild, name: str) -> bool:
    return any((folder / name).exists() for folder in (build.test_class_folder, *build.class_folders))
