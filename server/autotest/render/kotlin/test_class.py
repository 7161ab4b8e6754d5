"""Writes the Kotlin files of one controller's tests: the test class, and the support classes that it shares."""

from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.model.test_naming import BASE_CLASS, FIXTURES_CLASS, KOTLIN_SUFFIX
from autotest.render.junit.helper_methods import Factories
from autotest.render.junit.method_body import JavaFile
from autotest.render.junit.test_class import JUnitClassWriter
from autotest.render.kotlin.body import KotlinFile
from autotest.render.kotlin.context_source import KotlinContextSource
from autotest.render.kotlin.imports import KotlinImports
from autotest.render.kotlin.members import Members
from autotest.render.kotlin.mocking import KotlinMocking
from autotest.render.kotlin.mockito import KotlinMockito
from autotest.render.kotlin.mockk import MockK
from autotest.render.kotlin.syntax import KotlinSyntax
from autotest.spring.dialect import Dialect


@dataclass(frozen=True, slots=True)
class KotlinClassWriter(JUnitClassWriter):
    """The support classes are `internal`, so that they can name the project's internal classes."""

    def suffix_of(self, class_name: str) -> str:
        return KOTLIN_SUFFIX

    @property
    def _mocking(self) -> KotlinMocking:
        return MockK() if self.dialect.has_mockk else KotlinMockito()

    def _test_head(self, file: JavaFile, name: str, base_class: str | None) -> list[str]:
        declaration = f"internal class {name} : {base_class}() {{" if base_class else f"class {name} {{"
        return [*life_cycle(file, self.dialect), declaration]

    def _base_head(self) -> str:
        return f"internal abstract class {BASE_CLASS} {{"

    def _fixtures_frame(self) -> tuple[str, list[str]]:
        return f"internal object {FIXTURES_CLASS} {{", []

    def _empty_file(self, package: str, own_name: str, factories: Factories) -> KotlinFile:
        return empty_file(package, own_name, self.dialect, self.catalog, factories)

    def _context_source(self, file: JavaFile) -> KotlinContextSource:
        assert isinstance(file, KotlinFile)
        return KotlinContextSource(file, self.dialect, self.catalog, self.plan, self.own_package, self._mocking)


def empty_file(package: str, own_name: str, dialect: Dialect, catalog: Catalog, factories: Factories) -> KotlinFile:
    return KotlinFile(
        imports=KotlinImports(package, (own_name,), catalog),
        encoding="utf-8",  # Kotlin's compiler reads no other
        language_level=dialect.language_level,
        syntax=KotlinSyntax(dialect.has_mockk),
        members=Members(catalog),
        factories=factories,
        has_mockk=dialect.has_mockk,
        has_mockito_kotlin=dialect.has_mockito_kotlin,
    )


def life_cycle(file: JavaFile, dialect: Dialect) -> list[str]:
    """With one instance for all of a class's tests, their cases need no companion object."""
    if not dialect.has_tables:
        return []
    annotation = file.imports.name("org.junit.jupiter.api.TestInstance")
    return [f"@{annotation}({annotation}.Lifecycle.PER_CLASS)"]
