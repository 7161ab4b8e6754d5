"""Writes a context plan as a Kotlin test class's annotations, properties and set-up."""

from collections.abc import Iterator, Sequence

from autotest.jvm.catalog import Catalog
from autotest.render.junit.context_source import ContextSource
from autotest.render.junit.method_body import MethodBody
from autotest.render.kotlin.body import KotlinBody, KotlinFile
from autotest.render.kotlin.mocking import KotlinMocking
from autotest.render.kotlin.mockk import MOCKK
from autotest.spring.contexts.plan import ContextPlan, Mock
from autotest.spring.dialect import Dialect

_SPRING_MOCKK = "com.ninjasquad.springmockk"


class KotlinContextSource(ContextSource):
    """One instance runs all the class's tests, so the set-up makes anew the mocks that Spring does not reset."""

    def __init__(
        self,
        file: KotlinFile,
        dialect: Dialect,
        catalog: Catalog,
        plan: ContextPlan,
        package: str | None,
        mocking: KotlinMocking,
    ) -> None:
        super().__init__(file, dialect, catalog, plan, package)
        self._mocking = mocking

    def _mock_annotation(self, mock: Mock) -> str:
        if not self._dialect.has_mockk:
            return super()._mock_annotation(mock)
        name = f"name = {self._string(mock.bean_name)}, " if mock.bean_name else ""
        return f"@{self._imports.name(f'{_SPRING_MOCKK}.MockkBean')}({name}relaxed = true)"

    def _spy_annotation(self) -> str:
        spies = (f"{_SPRING_MOCKK}.MockkSpyBean", f"{_SPRING_MOCKK}.SpykBean")
        return (self._dialect.has_mockk and self._catalog.first_present(*spies)) or super()._spy_annotation()

    def _client_field(self, mock: Mock, visibility: str) -> str:
        return self._syntax.late_field(visibility, self._imports.type(mock.type), mock.field)

    def _static_mock_fields(self, visibility: str) -> Iterator[str]:
        return iter(()) if self._dialect.has_mockk else super()._static_mock_fields(visibility)

    def _new_mocks(self, set_up: MethodBody) -> Iterator[str]:
        assert isinstance(set_up, KotlinBody)
        for client in self._plan.inner_clients:
            yield f"{client.mock.field} = {set_up.new_mock(client.mock.type)}"
        if self._dialect.has_mockk:
            yield from (self._with_static_mock("mockkStatic", mock) for mock in self._plan.static_mocks)
        else:
            yield from super()._new_mocks(set_up)

    def _closing(self, static_mock: Mock) -> str:
        if self._dialect.has_mockk:
            return self._with_static_mock("unmockkStatic", static_mock)
        return super()._closing(static_mock)

    def _with_static_mock(self, function: str, mock: Mock) -> str:
        return f"{self._imports.member(MOCKK, function)}({self._imports.name(mock.type.name)}::class)"

    def _answering_true(self, set_up: MethodBody, spy: str, method: str) -> str:
        assert isinstance(set_up, KotlinBody)
        return self._mocking.answering_true(set_up, spy, method)

    def _class_literals(self, names: Sequence[str]) -> list[str]:
        return [f"{self._imports.name(name)}::class" for name in names]

    def _brackets(self, values: Sequence[str], attribute: str) -> tuple[str, str]:
        return ("[", "]") if attribute else ("", "")
