"""Writes the classes with which flow tests start the whole application on throw-away servers."""

from collections.abc import Iterator, Sequence

from autotest.database.server_jars import MARIADB_VERSION, needs_process
from autotest.database.servers import Product
from autotest.model.java_types import package_of
from autotest.model.test_naming import DATABASE_CLASS, FLOW_BASE_CLASS
from autotest.render.junit.context_source import ContextSource
from autotest.render.junit.helper_methods import helper_method
from autotest.render.junit.imports import Imports
from autotest.render.junit.java_text import CONTINUATION_INDENT, string_literal
from autotest.render.junit.method_body import JavaFile
from autotest.render.junit.templating import application_class, class_source
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.merging import merge
from autotest.render.merge.record import GenerationRecord
from autotest.spring.contexts.application import CONTEXT_FIELD, ApplicationPlan
from autotest.spring.contexts.live_context import SET_UP
from autotest.spring.module_model import ModuleModel

PROBE_CLASS = "FlowProbe"  # exists in the worker only
_CONTEXT_CLASS = "FlowContext"
_BASE_COMMENT = "/** The whole application on throw-away servers. Only what would leave the machine is a mock. */"
_ISOLATED = "org.junit.jupiter.api.parallel.Isolated"
_OLD_BOOTS_INITIALIZER = "org.springframework.boot.autoconfigure.jdbc.DataSourceInitializerPostProcessor"
_DRIVERS = {
    Product.POSTGRESQL: ("org.postgresql.Driver",),
    Product.MYSQL: ("com.mysql.cj.jdbc.Driver", "com.mysql.jdbc.Driver"),
    Product.MARIADB: ("org.mariadb.jdbc.Driver",),
    Product.H2: ("org.h2.Driver",),
    Product.HSQLDB: ("org.hsqldb.jdbc.JDBCDriver",),
    Product.SQLITE: ("org.sqlite.JDBC",),
}
_USERS = {Product.POSTGRESQL: "postgres", Product.MYSQL: "tests", Product.MARIADB: "tests"}
# MySQL's driver would read its keywords from a column that MariaDB lacks.
_NEEDED_OPTIONS = {Product.MYSQL: ("useSSL=false", "characterEncoding=UTF-8", "useInformationSchema=false")}
_LONGEST_LIST = 40  # characters that fit behind a constant's name


class ApplicationClasses:
    """The support classes of one module's flow tests."""

    def __init__(self, module: ModuleModel, plan: ApplicationPlan, package: str, encoding: str) -> None:
        self._module = module
        self._plan = plan
        self._package = package
        self._encoding = encoding

    def sources(self) -> dict[str, str]:
        """By qualified class name. They import more than they use, which a merge takes out."""
        servers = self._plan.servers
        names = [DATABASE_CLASS, _CONTEXT_CLASS, "TestAddresses", "TestMemory", "TestServers"]
        names += ["TestTable"] if servers.product else []
        names += ["TestDump"] if self._plan.schema_source.dumps else []
        names += ["TestRedis"] if servers.has_redis else []
        sources = {FLOW_BASE_CLASS: self._base_class(), **{name: self._filled(name) for name in names}}
        return {f"{self._package}.{name}": source for name, source in sources.items()}

    def probe(self) -> str:
        return self._filled(PROBE_CLASS)

    def skeleton(self, name: str) -> str:
        """A test class without tests, for the worker."""
        body = f"public void {SET_UP}() {{ super.{SET_UP}(); {PROBE_CLASS}.begin(); }}"
        return f"package {self._package};\n\npublic class {name} extends {FLOW_BASE_CLASS} {{\n    {body}\n}}\n"

    def _base_class(self) -> str:
        dialect = self._module.dialect
        imports = Imports(self._package, own_names=(FLOW_BASE_CLASS, _CONTEXT_CLASS))
        plan = self._plan.context
        fields = [mock.field for mock in plan.plain_mocks] + [bean.field for bean in plan.injected_beans]
        file = JavaFile(
            imports,
            encoding=self._encoding,
            language_level=dialect.language_level,
            reserved_names=(dialect.client, CONTEXT_FIELD, *fields),
        )
        context = _ApplicationSource(file, self._module, self._plan)
        head = [_BASE_COMMENT, *context.annotations(), f"public abstract class {FLOW_BASE_CLASS} {{"]
        autowired = imports.name("org.springframework.beans.factory.annotation.Autowired")
        after_all = imports.name("org.junit.AfterClass" if dialect.is_junit4 else "org.junit.jupiter.api.AfterAll")
        members = [
            f"@{autowired}\nprivate {_CONTEXT_CLASS} {CONTEXT_FIELD};",
            *context.members("protected"),
            f"@{after_all}\npublic static void leaveApplication() {{\n    {_CONTEXT_CLASS}.leave();\n}}",
        ]
        members += [helper_method(file, {}, name, call, "private") for name, call in file.helpers.items()]
        return class_source(self._package, imports, head, members)

    def _filled(self, name: str) -> str:
        plan = self._plan
        servers = plan.servers
        product = servers.product
        has = self._module.catalog.find
        first_present = self._module.catalog.first_present
        has_spring_redis = servers.has_redis and has("org.springframework.data.redis.connection.RedisConnection")
        redis_factory = "LettuceConnectionFactory" if has("io.lettuce.core.RedisClient") else "JedisConnectionFactory"
        has_redisson = bool(has("org.redisson.Redisson"))
        has_only_redisson = not first_present("io.lettuce.core.RedisClient", "redis.clients.jedis.Jedis")
        factories = (f"{root}.persistence.EntityManagerFactory" for root in ("jakarta", "javax"))
        needed_options = _NEEDED_OPTIONS.get(product, ()) if product else ()
        return application_class(
            name,
            literal=self._literal,
            literals=self._literals,
            package=self._package,
            mock_mvc_package=package_of(self._module.dialect.slice_annotation),
            product=product.value if product else "",
            is_mysql=bool(product and product.runs_on_mariadb),
            driver=first_present(*_DRIVERS[product]) if product else "",
            user=_USERS.get(product, "sa") if product else "",
            database_name=servers.database_name,
            url_options=self._url_ending([*needed_options, *servers.url_options]),
            # Our own connection reads values the same way in every project.
            own_url_options=self._url_ending(needed_options or servers.url_options),
            overrides_identities=product in (Product.POSTGRESQL, Product.HSQLDB) or bool(self._is_new_h2()),
            mariadb_version=MARIADB_VERSION,
            output_folder=self._module.dialect.output_folder,
            has_server=needs_process(servers),
            has_redis=servers.has_redis,
            has_redisson=has_redisson,
            redis_factory=redis_factory if has_spring_redis and not has_only_redisson else "",
            asks_for_data_source_early=bool(product and has(_OLD_BOOTS_INITIALIZER)),
            has_hikari=bool(has("com.zaxxer.hikari.HikariDataSource")),
            has_mybatis=bool(has("org.apache.ibatis.session.SqlSessionFactory")),
            has_password_encoders=bool(has("org.springframework.security.crypto.password.DelegatingPasswordEncoder")),
            entity_manager_factory=first_present(*factories) if has("org.hibernate.SessionFactory") else "",
            schemas=plan.schemas,
            dumps=plan.schema_source.dumps,
            own_packages=plan.own_packages,
            static_holders=plan.static_holders,
            encoder_holders=plan.encoder_holders,
            background_starters=plan.background_starters,
        )

    def _is_new_h2(self) -> bool:
        return self._plan.servers.product is Product.H2 and bool(self._module.catalog.find("org.h2.value.ValueVarchar"))

    def _url_ending(self, options: Sequence[str]) -> str:
        product = self._plan.servers.product
        if product and product.is_in_memory:
            # H2 would close at the JVM's end, before the application does.
            closing = ["DB_CLOSE_ON_EXIT=FALSE"] if product is Product.H2 else ["shutdown=true"]
            return "".join(f";{option}" for option in (*closing, *options))
        return "?" + "&".join(options) if options else ""

    def _literal(self, text: str) -> str:
        return string_literal(text, self._encoding)

    def _literals(self, texts: Sequence[str]) -> str:
        literals = [self._literal(text) for text in texts]
        if len(", ".join(literals)) <= _LONGEST_LIST:
            return ", ".join(literals)
        return ",".join(f"\n    {CONTINUATION_INDENT}{literal}" for literal in literals)


def renewed(existing: str | None, source: str) -> str:
    """Merges a support class. They have to fit each other, so all that the user has not edited is written anew."""
    result = merge(existing, source)
    merged = merge(existing, source, replace=result.stale).text if result.stale else result.text
    # A merge keeps what other files may use. Only the base class has members that old tests may need and we do not.
    outline = read_outline(merged)
    record = GenerationRecord.read(outline.after.text)
    if outline.header.name == FLOW_BASE_CLASS or not (record and all(map(record.matches, outline.declarations))):
        return merged
    fresh = merge(None, source).text
    has_leftovers = {each.key for each in outline.members} != {each.key for each in read_outline(fresh).members}
    return fresh if has_leftovers else merged


class _ApplicationSource(ContextSource):
    """Declares the whole application in the place of a slice."""

    def __init__(self, file: JavaFile, module: ModuleModel, plan: ApplicationPlan) -> None:
        super().__init__(file, module.dialect, module.catalog, plan.context, None)
        self._application = plan.application

    def _beans_to_list(self) -> list[str]:
        return []

    def _slice_annotations(self, beans: list[str]) -> Iterator[str]:
        boot_test = "org.springframework.boot.test.context.SpringBootTest"
        if self._catalog.is_visible(self._application, None):
            yield self._annotation(boot_test, self._class_literals([self._application]), attribute="classes")
        else:
            yield "@" + self._imports.name(boot_test)
        yield "@" + self._imports.name(f"{package_of(self._dialect.slice_annotation)}.AutoConfigureMockMvc")
        initializer = [f"{_CONTEXT_CLASS}.class"]
        yield self._annotation("org.springframework.test.context.ContextConfiguration", initializer, "initializers")
        if not self._dialect.is_junit4 and self._catalog.find(_ISOLATED):
            yield "@" + self._imports.name(_ISOLATED)  # the tests share one database
