"""Writes a Kotlin controller's flows in Kotlin. They extend the steps that the whole module shares, which are Java."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Expression
from autotest.model.java_types import package_of, simple_name
from autotest.model.test_naming import GENERATED_SUFFIX, JAVA_SUFFIX, KOTLIN_SUFFIX
from autotest.render.junit.flow_class import FlowClassWriter
from autotest.render.junit.helper_methods import Factories
from autotest.render.junit.method_body import MOCKITO, JavaFile
from autotest.render.junit.shared_members import with_shared_members
from autotest.render.junit.test_method import NamedScenario
from autotest.render.kotlin.mockito import KotlinMockito
from autotest.render.kotlin.syntax import block
from autotest.render.kotlin.test_class import empty_file, life_cycle

_ONLY_IN_KOTLIN = ("any", "eq", "capture", "argumentCaptor", "mock")  # of the helpers in helpers.kt.jinja


@dataclass(frozen=True, slots=True)
class KotlinFlowWriter(FlowClassWriter):
    """The tests use Mockito also where the module has MockK, since the steps stub the same mocks."""

    catalog: Catalog

    def suffix_of(self, class_name: str) -> str:
        return KOTLIN_SUFFIX if class_name.endswith(GENERATED_SUFFIX) else JAVA_SUFFIX

    def _test_class(
        self, class_name: str, steps_class: str, tests: Sequence[NamedScenario], factories: Factories
    ) -> tuple[str, dict[str, Expression]]:
        package, name = package_of(class_name), simple_name(class_name)
        in_java = self._methods(class_name)
        file = empty_file(package, name, dataclasses.replace(self.dialect, has_mockk=False), self.catalog, factories)
        file.reserved_names = in_java.file.reserved_names
        methods = dataclasses.replace(in_java, file=file, mocking=KotlinMockito())
        members = with_shared_members(file, tests, methods.test, methods.new_body)
        members += self._resetting_clients(file)
        own = [helper for helper in _ONLY_IN_KOTLIN if helper in file.helpers]
        members += [file.syntax.fixed_helper(helper, file.imports, "private") for helper in own]
        head = [*life_cycle(file, self.dialect), f"class {name} : {file.imports.name(steps_class)}() {{"]
        inherited = {helper: call for helper, call in file.helpers.items() if helper not in own}
        return file.syntax.source(package, file.imports, head, members), inherited

    def _resetting_clients(self, file: JavaFile) -> list[str]:
        """The base class makes these mocks once for each instance, and Spring does not know them."""
        clients = ", ".join(client.mock.field for client in self.plan.inner_clients)
        if not clients or not self.dialect.has_tables:
            return []
        reset = f"{file.imports.member(MOCKITO, 'reset')}<Any>({clients})"
        return [f"@{file.imports.name('org.junit.jupiter.api.AfterEach')}\n{block('fun resetClients()', [reset])}"]
