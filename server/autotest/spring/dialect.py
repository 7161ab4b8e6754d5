"""The test vocabulary that a module's libraries offer."""

from dataclasses import dataclass

from autotest.jvm.assembly import find_library, library_version
from autotest.jvm.catalog import Catalog
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild

_BOOT = "org.springframework.boot"
_OVERRIDES = "org.springframework.test.context.bean.override.mockito"
_MOCK_MAKER = "mockito-extensions/org.mockito.plugins.MockMaker"


@dataclass(frozen=True, slots=True)
class Dialect:
    is_junit4: bool
    is_reactive: bool
    slice_annotation: str
    mock_annotation: str
    spy_annotation: str
    needs_extension: bool  # Boot 2.0's slice does not register Spring with JUnit 5
    has_security: bool
    has_security_test: bool
    can_mock_statics: bool
    language_level: int
    tags: tuple[str, ...] = ()

    @property
    def client(self) -> str:
        """The name of the test's field through which requests go."""
        return "client" if self.is_reactive else "mvc"


def detect_dialect(build: ModuleBuild, catalog: Catalog) -> Dialect:
    is_reactive = not find_library(build.libraries, "spring-webmvc")
    slices = (
        (f"{_BOOT}.webflux.test.autoconfigure.WebFluxTest", f"{_BOOT}.test.autoconfigure.web.reactive.WebFluxTest")
        if is_reactive
        else (f"{_BOOT}.webmvc.test.autoconfigure.WebMvcTest", f"{_BOOT}.test.autoconfigure.web.servlet.WebMvcTest")
    )
    slice_annotation = catalog.first_present(*slices)
    mock = catalog.first_present(f"{_OVERRIDES}.MockitoBean", f"{_BOOT}.test.mock.mockito.MockBean")
    mockito = library_version(build.libraries, "mockito-core")
    if not (slice_annotation and mock and mockito) or (
        is_reactive and not find_library(build.libraries, "spring-webflux")
    ):
        raise AutotestError(
            "no-test-slice",
            f"The module {build.name} lacks Spring MVC or WebFlux, Spring Boot's test slice for it, or Mockito.",
            "Add Boot's web and test starters to the module, and do not exclude Mockito from them.",
        )
    is_boot4 = slice_annotation == slices[0]
    security_test = "spring-boot-security-test" if is_boot4 else "spring-security-test"
    has_security = bool(find_library(build.libraries, "spring-security-web"))
    return Dialect(
        is_junit4=not find_library(build.libraries, "junit-jupiter-engine"),
        is_reactive=is_reactive,
        slice_annotation=slice_annotation,
        mock_annotation=mock,
        spy_annotation=mock.replace("MockitoBean", "MockitoSpyBean").replace("MockBean", "SpyBean"),
        needs_extension=not catalog.composition(slice_annotation).has("ExtendWith"),
        has_security=has_security,
        has_security_test=has_security and bool(find_library(build.libraries, security_test)),
        can_mock_statics=bool(catalog.find("org.mockito.MockedStatic"))
        and (
            int(mockito.partition(".")[0]) >= 5
            or bool(find_library(build.libraries, "mockito-inline"))
            or (build.test_class_folder / _MOCK_MAKER).is_file()
        ),
        language_level=build.language_level,
        tags=build.test_tags,
    )
