"""The Java files of one controller's tests: the test class, and the support classes that it shares."""

from collections.abc import Sequence
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Expression
from autotest.model.java_types import package_of, simple_name
from autotest.render.junit.block import JavaFile
from autotest.render.junit.context import ContextSource
from autotest.render.junit.helpers import Factories, helper_method, types_behind
from autotest.render.junit.imports import Imports
from autotest.render.junit.templating import class_source
from autotest.render.junit.test_method import NamedScenario, test_method
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.dialect import Dialect

FIXTURES, BASE = "Fixtures", "WebTestBase"


@dataclass(frozen=True, slots=True)
class Suite:
    dialect: Dialect
    catalog: Catalog
    plan: ContextPlan
    encoding: str
    own_package: str | None  # the test's package, where it names package-private classes
    support_package: str | None  # None: each class stands alone
    is_shared: bool  # whether all of the module's test classes have this context

    def sources(self, class_name: str, tests: Sequence[NamedScenario], factories: Factories) -> dict[str, str]:
        """By qualified class name."""
        file = self._file(class_name)
        base = f"{self.support_package}.{BASE}" if self.is_shared and self.support_package else None
        modifier = "public " if self.dialect.is_junit4 else ""
        head, members = ([], []) if base else self._context(file, "private")
        head.append(
            f"{modifier}class {simple_name(class_name)}{f' extends {file.imports.name(base)}' if base else ''} {{"
        )
        members += [test_method(file, self.dialect, test) for test in tests]
        shared: dict[str, Expression] = {}
        members += self._private_helpers(file, factories, shared)
        sources = {class_name: class_source(package_of(class_name), file.imports, head, members)}
        if base:
            sources[base] = self._base_class(base)
        if shared:
            sources[f"{self.support_package}.{FIXTURES}"] = self._fixtures_class(factories, shared)
        return sources

    def _file(self, class_name: str) -> JavaFile:
        fields = [mock.field for mock in (*self.plan.plain_mocks, *self.plan.static_mocks)]
        fields += [bean.field for bean in self.plan.injected_beans] + [spy.field for spy in self.plan.spies]
        imports = Imports(package_of(class_name), (simple_name(class_name),))
        return JavaFile(imports, self.encoding, self.dialect.language_level, (self.dialect.client, "failure", *fields))

    def _context(self, file: JavaFile, visibility: str) -> tuple[list[str], list[str]]:
        context = ContextSource(file, self.dialect, self.catalog, self.plan, self.own_package)
        return list(context.annotations()), list(context.members(visibility))

    def _private_helpers(self, file: JavaFile, factories: Factories, shared: dict[str, Expression]) -> list[str]:
        """Those that other test classes could use too go into `shared`."""
        methods = {}
        while pending := [name for name in file.helpers if name not in methods and name not in shared]:
            name, definition = pending[0], file.helpers[pending[0]]
            is_public = all(self.catalog.is_visible(used, None) for used in types_behind(factories, definition))
            if self.support_package and is_public:
                shared[file.imports.member(f"{self.support_package}.{FIXTURES}", name)] = definition
            else:
                methods[name] = helper_method(file, factories, name, definition, "private")
        return list(methods.values())

    def _base_class(self, class_name: str) -> str:
        file = self._file(class_name)
        annotations, members = self._context(file, "protected")
        members += [helper_method(file, {}, name, definition, "private") for name, definition in file.helpers.items()]
        comment = "/** One context for all of the module's web tests, since static fields keep hold of its beans. */"
        head = [comment, *annotations, f"public abstract class {BASE} {{"]
        return class_source(package_of(class_name), file.imports, head, members)

    def _fixtures_class(self, factories: Factories, helpers: dict[str, Expression]) -> str:
        package = self.support_package or ""
        file = JavaFile(
            Imports(package, (FIXTURES,)), self.encoding, self.dialect.language_level, helpers=dict(helpers)
        )
        methods: dict[str, str] = {}
        while pending := [name for name in file.helpers if name not in methods]:
            methods[pending[0]] = helper_method(file, factories, pending[0], file.helpers[pending[0]], "public")
        head = [
            "/** The usual objects of the generated tests, and their helpers. */",
            f"public final class {FIXTURES} {{",
        ]
        members = [f"private {FIXTURES}() {{\n}}", *(methods[name] for name in sorted(methods))]
        return class_source(package, file.imports, head, members)
