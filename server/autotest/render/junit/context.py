"""A context plan as a test class's annotations, fields and set-up."""

from collections.abc import Iterator, Sequence

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import ClassOf, Edit, Helper, Member
from autotest.model.java_types import package_of
from autotest.render.junit.block import MOCKITO, Block, JavaFile
from autotest.render.junit.java_text import string_literal
from autotest.render.junit.test_method import indented
from autotest.spring.contexts.live_context import CLEAN_UP, CLOSE_MOCKS, SET_UP
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.dialect import Dialect

_TEST_CONTEXT = "org.springframework.test.context"
_WIDTH = 110


class ContextSource:
    """`package` is the class's own, where that lets it name package-private classes."""

    def __init__(
        self, file: JavaFile, dialect: Dialect, catalog: Catalog, plan: ContextPlan, package: str | None
    ) -> None:
        self._file, self._dialect, self._catalog, self._plan, self._package = file, dialect, catalog, plan, package
        self._name = file.imports.name

    def annotations(self) -> Iterator[str]:
        plan, dialect = self._plan, self._dialect
        if dialect.is_junit4:
            yield self._listing("org.junit.runner.RunWith", self._classes([f"{_TEST_CONTEXT}.junit4.SpringRunner"]))
        elif dialect.needs_extension:
            yield self._listing(
                "org.junit.jupiter.api.extension.ExtendWith",
                self._classes([f"{_TEST_CONTEXT}.junit.jupiter.SpringExtension"]),
            )
        real = [name for name in plan.beans if plan.rung != "slice" or name not in plan.scanned]
        real = real if plan.rung == "slice" else [*plan.controllers, *real]
        visible = [name for name in real if self._catalog.is_visible(name, self._package)]
        if plan.rung == "slice":
            yield self._listing(dialect.slice_annotation, self._classes(plan.controllers))
            yield from (
                [self._listing("org.springframework.context.annotation.Import", self._classes(visible))]
                if visible
                else []
            )
        else:
            yield "@" + self._name(dialect.slice_annotation)
            yield self._listing(
                f"{_TEST_CONTEXT}.ContextConfiguration", self._classes(visible or ["java.lang.Object"]), "classes = "
            )
        if not plan.has_filters and not dialect.is_reactive:
            yield f"@{self._name(package_of(dialect.slice_annotation) + '.AutoConfigureMockMvc')}(addFilters = false)"
        # Boot takes by name the beans that this package cannot name.
        hidden = (
            {"spring.main.sources": ",".join(name for name in real if name not in visible)} if real != visible else {}
        )
        settings = [self._text(f"{key}={_property_value(value)}") for key, value in (*plan.properties, *hidden.items())]
        for annotation, values, attribute in (
            (
                "org.springframework.boot.context.properties.EnableConfigurationProperties",
                self._classes(plan.bound_properties),
                "",
            ),
            (
                "org.springframework.boot.autoconfigure.ImportAutoConfiguration",
                self._classes(plan.auto_configurations),
                "",
            ),
            (f"{_TEST_CONTEXT}.ActiveProfiles", list(map(self._text, plan.profiles)), ""),
            (f"{_TEST_CONTEXT}.TestPropertySource", settings, "properties = "),
        ):
            yield from [self._listing(annotation, values, attribute)] if values else []
        for tag in () if dialect.is_junit4 else dialect.tags:
            yield f"@{self._name('org.junit.jupiter.api.Tag')}({self._text(tag)})"

    def members(self, visibility: str) -> Iterator[str]:
        plan, dialect, imports = self._plan, self._dialect, self._file.imports
        client = "reactive.server.WebTestClient" if dialect.is_reactive else "servlet.MockMvc"
        autowired = self._name("org.springframework.beans.factory.annotation.Autowired")
        yield f"@{autowired}\n{visibility} {self._name('org.springframework.test.web.' + client)} {dialect.client};"
        for mock in plan.mocks:
            attributes = [f"name = {self._text(mock.bean_name)}"] if mock.bean_name else []
            if mock.is_builder:
                plural = "s" if dialect.mock_annotation.endswith("MockitoBean") else ""
                attributes.append(f"answer{plural} = {self._name('org.mockito.Answers')}.RETURNS_DEEP_STUBS")
            named = f"({', '.join(attributes)})" if attributes else ""
            yield f"@{self._name(dialect.mock_annotation)}{named}\n{visibility} {imports.type(mock.type)} {mock.field};"
        for owner in plan.injected_beans:
            yield f"@{autowired}\n{visibility} {imports.type(owner.type)} {owner.field};"
        for inner in plan.inner_clients:
            kind = imports.type(inner.mock.type)
            yield f"{visibility} final {kind} {inner.mock.field} = {imports.member(MOCKITO, 'mock')}({kind}.class);"
        for spy in plan.spies:
            yield f"@{self._name(dialect.spy_annotation)}\n{visibility} {imports.type(spy.type)} {spy.field};"
        for mock in plan.static_mocks:
            yield f"{visibility} {self._name('org.mockito.MockedStatic')}<{imports.type(mock.type)}> {mock.field};"
        for kept in plan.kept_fields:
            yield f"private Runnable {kept.restorer};"
        yield from self._hooks(visibility)

    def _hooks(self, visibility: str) -> Iterator[str]:
        plan, dialect, imports = self._plan, self._dialect, self._file.imports
        set_up, clean_up = Block(self._file), Block(self._file)
        for block, statements in ((set_up, plan.set_up), (clean_up, plan.clean_up)):
            block.lines += [f"{block.text(statement)};" for statement in statements]
        for mock in plan.static_mocks:
            set_up.lines.append(
                f"{mock.field} = {imports.member(MOCKITO, 'mockStatic')}({imports.type(mock.type)}.class);"
            )
        for inner in plan.inner_clients:
            set_up.edit(inner.owner.field, Edit("reflect", inner.field, (Member(inner.mock.field),)))
        set_up.lines += self._spied_calls()
        for kept in plan.kept_fields:
            owner = Member(kept.bean.field) if kept.bean else ClassOf(kept.owner)
            snapshot = Helper("restorerOf", (owner, kept.name), None)
            set_up.lines.append(f"{kept.restorer} = {set_up.text(snapshot)};")
            clean_up.lines.append(f"{kept.restorer}.run();")
        closing = [f"{mock.field}.close();" for mock in plan.static_mocks]
        for hook, name, lines in (
            ("Before", SET_UP, set_up.lines),
            ("After", CLEAN_UP, clean_up.lines),
            ("After", CLOSE_MOCKS, closing),
        ):
            if lines:
                annotation = self._name(
                    f"org.junit.{hook}" if dialect.is_junit4 else f"org.junit.jupiter.api.{hook}Each"
                )
                modifier = "public " if dialect.is_junit4 else "protected " if visibility == "protected" else ""
                yield f"@{annotation}\n{modifier}void {name}() {{\n{indented(chr(10).join(lines))}\n}}"

    def _spied_calls(self) -> Iterator[str]:
        member = self._file.imports.member
        for spy in self._plan.spies:
            info = self._catalog.find(spy.type.name)
            for method in spy.methods:
                if info and info.methods_named(method, 1):
                    anything = member("org.mockito.ArgumentMatchers", "any")
                    yield f"{member(MOCKITO, 'doReturn')}(true).when({spy.field}).{method}({anything}());"

    def _classes(self, names: Sequence[str]) -> list[str]:
        return [f"{self._name(name)}.class" for name in names]

    def _text(self, text: str) -> str:
        return string_literal(text, self._file.encoding)

    def _listing(self, annotation: str, values: Sequence[str], attribute: str = "") -> str:
        start = f"@{self._name(annotation)}({attribute}"
        if len(values) == 1:
            return f"{start}{values[0]})"
        lines = [start + "{" + values[0]]
        for value in values[1:]:
            if len(lines[-1]) + len(value) < _WIDTH:
                lines[-1] += f", {value}"
            else:
                lines[-1:] = [lines[-1] + ",", " " * 8 + value]
        return "\n".join(lines) + "})"


def _property_value(value: str) -> str:
    """Spring reads an inlined property as a line of a properties file."""
    return value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
