"""Writes a context plan as a test class's annotations, fields and set-up."""

import functools
from collections.abc import Iterator, Sequence

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import ClassOf, Edit, Helper, Member
from autotest.model.java_types import package_of
from autotest.render.junit.java_text import indented
from autotest.render.junit.method_body import MOCKITO, JavaFile, MethodBody
from autotest.spring.clocks import USUAL_NOW_TEXT, given_now
from autotest.spring.contexts.live_context import CLEAN_UP, CLOSE_MOCKS, SET_UP
from autotest.spring.contexts.plan import ContextPlan, Mock
from autotest.spring.dialect import Dialect

_TEST_CONTEXT = "org.springframework.test.context"
_AUTOWIRED = "org.springframework.beans.factory.annotation.Autowired"
_IMPORT = "org.springframework.context.annotation.Import"
_ENABLE_PROPERTIES = "org.springframework.boot.context.properties.EnableConfigurationProperties"
_IMPORT_AUTO_CONFIGURATION = "org.springframework.boot.autoconfigure.ImportAutoConfiguration"
_MOCK_MVC = "org.springframework.test.web.servlet.MockMvc"
_WEB_TEST_CLIENT = "org.springframework.test.web.reactive.server.WebTestClient"
_LINE_WIDTH = 110  # of an annotation's list, which leaves room for its closing brackets within 120 columns


class ContextSource:
    """The parts of a test class that start its context."""

    def __init__(
        self, file: JavaFile, dialect: Dialect, catalog: Catalog, plan: ContextPlan, package: str | None
    ) -> None:
        """`package` is the class's own, where that lets it name package-private classes."""
        self._file = file
        self._imports = file.imports
        self._syntax = file.syntax
        self._dialect = dialect
        self._catalog = catalog
        self._plan = plan
        self._package = package

    def annotations(self) -> list[str]:
        """The annotations of the class."""
        beans = self._beans_to_list()
        visible = [name for name in beans if self._catalog.is_visible(name, self._package)]
        hidden = [name for name in beans if name not in visible]
        return [*self._runner_annotations(), *self._slice_annotations(visible), *self._settings_annotations(hidden)]

    def members(self, visibility: str) -> list[str]:
        """The fields of the class, and its set-up and clean-up methods."""
        return [*self._fields(visibility), *self._lifecycle_methods(visibility)]

    def _beans_to_list(self) -> list[str]:
        """The real beans that Spring does not find by itself."""
        plan = self._plan
        if plan.level.scans_application:
            return [name for name in plan.beans if name not in plan.scanned]
        return [*plan.controllers, *plan.beans]

    def _runner_annotations(self) -> Iterator[str]:
        if self._dialect.is_junit4:
            runner = self._class_literals([f"{_TEST_CONTEXT}.junit4.SpringRunner"])
            yield self._annotation("org.junit.runner.RunWith", runner)
        elif self._dialect.needs_extension:
            extension = self._class_literals([f"{_TEST_CONTEXT}.junit.jupiter.SpringExtension"])
            yield self._annotation("org.junit.jupiter.api.extension.ExtendWith", extension)

    def _slice_annotations(self, beans: list[str]) -> Iterator[str]:
        slice_annotation = self._dialect.slice_annotation
        first = [name for name in self._plan.loaded_first if self._catalog.is_visible(name, self._package)]
        beans = [name for name in beans if name not in first]
        if self._plan.level.scans_application:
            yield self._annotation(slice_annotation, self._class_literals(self._plan.controllers))
            if first or beans:
                yield self._annotation(_IMPORT, self._class_literals([*first, *beans]))
        else:
            yield "@" + self._imports.name(slice_annotation)
            if first:  # Spring registers a test's imports before it judges the conditions of other classes
                yield self._annotation(_IMPORT, self._class_literals(first))
            # With no class named here, Boot would look for the application's own.
            classes = self._class_literals(beans or ["java.lang.Object"])
            yield self._annotation(f"{_TEST_CONTEXT}.ContextConfiguration", classes, attribute="classes")
        if not self._plan.has_filters and not self._dialect.is_reactive:
            configure = self._imports.name(f"{package_of(slice_annotation)}.AutoConfigureMockMvc")
            yield f"@{configure}(addFilters = false)"

    def _settings_annotations(self, hidden_beans: list[str]) -> Iterator[str]:
        plan = self._plan
        properties = list(plan.properties)
        if hidden_beans:  # Boot takes by name the beans that this package cannot name
            properties.append(("spring.main.sources", ",".join(hidden_beans)))
        bound_properties = self._class_literals(plan.bound_properties)
        auto_configurations = self._class_literals(plan.auto_configurations)
        if bound_properties:
            yield self._annotation(_ENABLE_PROPERTIES, bound_properties)
        if auto_configurations:
            yield self._annotation(_IMPORT_AUTO_CONFIGURATION, auto_configurations)
        if plan.profiles:
            yield self._annotation(f"{_TEST_CONTEXT}.ActiveProfiles", [self._string(name) for name in plan.profiles])
        if properties:
            lines = [self._string(f"{key}={_property_value(value)}") for key, value in properties]
            yield self._annotation(f"{_TEST_CONTEXT}.TestPropertySource", lines, attribute="properties")
        if not self._dialect.is_junit4:
            for tag in self._dialect.tags:
                yield self._annotation("org.junit.jupiter.api.Tag", [self._string(tag)])

    def _fields(self, visibility: str) -> Iterator[str]:
        plan = self._plan
        imports = self._imports
        autowired = imports.name(_AUTOWIRED)
        field = functools.partial(self._syntax.late_field, visibility)
        client_type = imports.name(_WEB_TEST_CLIENT if self._dialect.is_reactive else _MOCK_MVC)
        yield f"@{autowired}\n{field(client_type, self._dialect.client)}"
        for mock in plan.mocks:
            yield f"{self._mock_annotation(mock)}\n{field(imports.type(mock.type), mock.field)}"
        for bean in plan.injected_beans:
            yield f"@{autowired}\n{field(imports.type(bean.type), bean.field)}"
        for client in plan.inner_clients:
            yield self._client_field(client.mock, visibility)
        for spy in plan.spies:
            yield f"@{imports.name(self._spy_annotation())}\n{field(imports.type(spy.type), spy.field)}"
        yield from self._static_mock_fields(visibility)
        for kept in plan.restored_fields:
            yield self._syntax.late_field("private", "Runnable", kept.restorer)

    def _client_field(self, mock: Mock, visibility: str) -> str:
        declared = self._imports.type(mock.type)
        return (
            f"{visibility} final {declared} {mock.field} = {self._imports.member(MOCKITO, 'mock')}({declared}.class);"
        )

    def _spy_annotation(self) -> str:
        return self._dialect.spy_annotation

    def _static_mock_fields(self, visibility: str) -> Iterator[str]:
        for mock in self._plan.static_mocks:
            mocked = f"{self._imports.name('org.mockito.MockedStatic')}<{self._imports.type(mock.type)}>"
            yield self._syntax.late_field(visibility, mocked, mock.field)

    def _new_mocks(self, set_up: MethodBody) -> Iterator[str]:
        """The statements that make the mocks which are no beans."""
        for mock in self._plan.static_mocks:
            mocked = set_up.expression(ClassOf(mock.type.name))
            yield f"{mock.field} = {self._imports.member(MOCKITO, 'mockStatic')}({mocked}){self._syntax.end}"

    def _closing(self, static_mock: Mock) -> str:
        return f"{static_mock.field}.close(){self._syntax.end}"

    def _mock_annotation(self, mock: Mock) -> str:
        annotation = self._dialect.mock_annotation
        attributes = []
        if mock.bean_name:
            attributes.append(f"name = {self._string(mock.bean_name)}")
        if mock.is_builder:
            attribute = "answers" if annotation.endswith("MockitoBean") else "answer"
            attributes.append(f"{attribute} = {self._imports.name('org.mockito.Answers')}.RETURNS_DEEP_STUBS")
        written = f"@{self._imports.name(annotation)}"
        return f"{written}({', '.join(attributes)})" if attributes else written

    def _lifecycle_methods(self, visibility: str) -> Iterator[str]:
        plan = self._plan
        set_up = self._file.new_body()
        clean_up = self._file.new_body()
        for statement in plan.set_up:
            set_up.add_statement(statement)
        for statement in plan.clean_up:
            clean_up.add_statement(statement)
        set_up.lines += self._new_mocks(set_up)
        for client in plan.inner_clients:
            edit = Edit("reflect", client.field, (Member(client.mock.field),))
            set_up.add_edit(client.owner.field, client.owner.type, edit)
        for clock in plan.clocks:
            set_up.add_statement(given_now(clock, USUAL_NOW_TEXT))
        set_up.lines += self._spy_stubs(set_up)
        for kept in plan.restored_fields:
            owner = Member(kept.bean.field) if kept.bean else ClassOf(kept.owner)
            restorer = set_up.expression(Helper("restorerOf", (owner, kept.name), None))
            set_up.lines.append(f"{kept.restorer} = {restorer}{self._syntax.end}")
            clean_up.lines.append(f"{kept.restorer}.run(){self._syntax.end}")

        if set_up.lines:
            yield self._lifecycle_method("Before", SET_UP, set_up.lines, visibility)
        if clean_up.lines:
            yield self._lifecycle_method("After", CLEAN_UP, clean_up.lines, visibility)
        if plan.static_mocks:
            closing = [self._closing(mock) for mock in plan.static_mocks]
            yield self._lifecycle_method("After", CLOSE_MOCKS, closing, visibility)

    def _lifecycle_method(self, when: str, name: str, statements: list[str], visibility: str) -> str:
        if self._dialect.is_junit4:
            annotation = self._imports.name(f"org.junit.{when}")
            modifier = "public"
        else:
            annotation = self._imports.name(f"org.junit.jupiter.api.{when}Each")
            modifier = "protected" if visibility == "protected" else ""
        body = indented("\n".join(statements))
        return f"@{annotation}\n{self._syntax.procedure_head(modifier, name, {}, throws=False)}\n{body}\n}}"

    def _spy_stubs(self, set_up: MethodBody) -> Iterator[str]:
        """The statements that make a spy's methods which need a connection answer true."""
        for spy in self._plan.spies:
            info = self._catalog.find(spy.type.name)
            for method in spy.methods:
                if info and info.methods_named(method, 1):
                    yield self._answering_true(set_up, spy.field, method)

    def _answering_true(self, set_up: MethodBody, spy: str, method: str) -> str:
        anything = self._imports.member("org.mockito.ArgumentMatchers", "any")
        return f"{self._imports.member(MOCKITO, 'doReturn')}(true).when({spy}).{method}({anything}());"

    def _class_literals(self, names: Sequence[str]) -> list[str]:
        return [f"{self._imports.name(name)}.class" for name in names]

    def _string(self, text: str) -> str:
        return self._file.string(text)

    def _annotation(self, name: str, values: Sequence[str], attribute: str = "") -> str:
        """An annotation with one or more values for one attribute, on as many lines as they need."""
        start = f"@{self._imports.name(name)}("
        if attribute:
            start += f"{attribute} = "
        opening, closing = self._brackets(values, attribute)
        lines = [start + opening + values[0]]
        for value in values[1:]:
            if len(lines[-1]) + len(value) < _LINE_WIDTH:
                lines[-1] += f", {value}"
            else:
                lines[-1] += ","
                lines.append(self._syntax.deeper + value)
        return "\n".join(lines) + closing + ")"

    def _brackets(self, values: Sequence[str], attribute: str) -> tuple[str, str]:
        return ("", "") if len(values) == 1 else ("{", "}")


def _property_value(value: str) -> str:
    """Spring reads an inlined property as a line of a properties file."""
    return value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
