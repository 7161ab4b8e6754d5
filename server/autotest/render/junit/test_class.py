"""Writes the Java files of one controller's tests: the test class, and the support classes that it shares."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Expression
from autotest.model.java_types import package_of, simple_name
from autotest.model.test_naming import BASE_CLASS, FIXTURES_CLASS, JAVA_SUFFIX
from autotest.render.junit.context_source import ContextSource
from autotest.render.junit.helper_methods import Factories, helper_method, types_made_by
from autotest.render.junit.imports import Imports
from autotest.render.junit.method_body import JavaFile
from autotest.render.junit.mockito import JAVA_MOCKITO, Mocking
from autotest.render.junit.shared_members import with_shared_members
from autotest.render.junit.steps import FAILURE
from autotest.render.junit.test_method import NamedScenario, test_method, test_paragraphs
from autotest.render.junit.test_table import table_members
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.dialect import Dialect

_BASE_COMMENT = "/** The context that the web tests share, so that Spring starts only once for them. */"
_STATIC_COMMENT = "/** One context for all of the module's web tests, since static fields keep hold of its beans. */"
_FIXTURES_COMMENT = "/** The usual objects of the generated tests, and their helpers. */"


@dataclass(frozen=True, slots=True)
class JUnitClassWriter:
    """Writes test classes that run in one planned context."""

    dialect: Dialect
    catalog: Catalog
    plan: ContextPlan
    encoding: str
    own_package: str | None  # the test's package, where it names package-private classes
    support_package: str | None  # None: each class stands alone
    is_shared: bool  # whether other test classes have this context too
    must_be_shared: bool = False  # a static field holds on to it

    def sources(self, class_name: str, tests: Sequence[NamedScenario], factories: Factories) -> dict[str, str]:
        """The source of the test class and of the support classes that it needs, by qualified class name."""
        file = self._new_file(class_name, factories)
        base_class = f"{self.support_package}.{BASE_CLASS}" if self.is_shared and self.support_package else None
        if base_class:
            head = self._test_head(file, simple_name(class_name), file.imports.name(base_class))
            members = []
        else:
            context = self._context_source(file)
            head = [*context.annotations(), *self._test_head(file, simple_name(class_name), None)]
            members = context.members("private")
        write = functools.partial(self._test_members, file)
        members += with_shared_members(file, tests, write, file.new_body)
        private_helpers, shared_helpers = self._place_helpers(file, factories)

        members += private_helpers
        sources = {class_name: file.syntax.source(package_of(class_name), file.imports, head, members)}
        if base_class:
            sources[base_class] = self.base_class_source(base_class)
        if shared_helpers:
            sources[self._fixtures_class] = self._fixtures_class_source(factories, shared_helpers)
        return sources

    def suffix_of(self, class_name: str) -> str:
        return JAVA_SUFFIX

    @property
    def _fixtures_class(self) -> str:
        return f"{self.support_package}.{FIXTURES_CLASS}"

    @property
    def _mocking(self) -> Mocking:
        return JAVA_MOCKITO

    def _test_head(self, file: JavaFile, name: str, base_class: str | None) -> list[str]:
        modifier = "public " if self.dialect.is_junit4 else ""
        return [f"{modifier}class {name} extends {base_class} {{" if base_class else f"{modifier}class {name} {{"]

    def _base_head(self) -> str:
        return f"public abstract class {BASE_CLASS} {{"

    def _fixtures_frame(self) -> tuple[str, list[str]]:
        """The line that opens the class, and the members that come before its helpers."""
        return f"public final class {FIXTURES_CLASS} {{", [f"private {FIXTURES_CLASS}() {{\n}}"]

    def _empty_file(self, package: str, own_name: str, factories: Factories) -> JavaFile:
        return JavaFile(Imports(package, (own_name,)), self.encoding, self.dialect.language_level)

    def _new_file(self, class_name: str, factories: Factories) -> JavaFile:
        plan = self.plan
        fields = [mock.field for mock in (*plan.plain_mocks, *plan.static_mocks)]
        fields += [bean.field for bean in plan.injected_beans]
        fields += [spy.field for spy in plan.spies]
        file = self._empty_file(package_of(class_name), simple_name(class_name), factories)
        file.reserved_names = (self.dialect.client, FAILURE, *fields)
        return file

    def _test_members(self, file: JavaFile, test: NamedScenario) -> list[str]:
        if not test.singles:
            return [test_method(file, self.dialect, test, self._mocking)]
        body = file.new_body(test.values)
        return table_members(body, test, functools.partial(test_paragraphs, body, self.dialect, self._mocking))

    def _context_source(self, file: JavaFile) -> ContextSource:
        return ContextSource(file, self.dialect, self.catalog, self.plan, self.own_package)

    def _place_helpers(self, file: JavaFile, factories: Factories) -> tuple[list[str], dict[str, Expression]]:
        """Returns the source of the helpers that stay in the test class, and those that go to the fixtures class."""
        private: dict[str, str] = {}
        shared: dict[str, Expression] = {}
        while name := _next_helper(file, done=private.keys() | shared.keys()):
            call = file.helpers[name]
            is_public = all(self.catalog.is_visible(made, None) for made in types_made_by(factories, call))
            if self.support_package and is_public:
                file.imports.member(self._fixtures_class, name)
                shared[name] = call
            else:
                private[name] = helper_method(file, factories, name, call, "private")
        return list(private.values()), shared

    def base_class_source(self, class_name: str) -> str:
        file = self._new_file(class_name, {})
        context = self._context_source(file)
        head = [_STATIC_COMMENT if self.must_be_shared else _BASE_COMMENT, *context.annotations(), self._base_head()]
        members = context.members("protected")
        members += [helper_method(file, {}, name, call, "private") for name, call in file.helpers.items()]
        return file.syntax.source(package_of(class_name), file.imports, head, members)

    def _fixtures_class_source(self, factories: Factories, helpers: dict[str, Expression]) -> str:
        package = self.support_package or ""
        file = self._empty_file(package, FIXTURES_CLASS, factories)
        file.helpers |= helpers
        methods: dict[str, str] = {}
        while name := _next_helper(file, done=methods):
            methods[name] = helper_method(file, factories, name, file.helpers[name], "public")
        opening, members = self._fixtures_frame()
        members += [methods[name] for name in sorted(methods)]
        return file.syntax.source(package, file.imports, [_FIXTURES_COMMENT, opening], members)


def _next_helper(file: JavaFile, done: Collection[str]) -> str | None:
    """Writing one helper can add others to the file, so they are taken one at a time."""
    return next((name for name in file.helpers if name not in done), None)
