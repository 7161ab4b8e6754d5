"""Finds out which test annotations and features a module's versions of Boot, JUnit and Mockito offer."""

from dataclasses import dataclass

from autotest.graph.settings_formats import relaxed
from autotest.jvm.assembly import find_library, library_version
from autotest.jvm.catalog import Catalog
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.secrecy.module_settings import ModuleSettings

_BOOT4_MVC_SLICE = "org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest"
_BOOT4_FLUX_SLICE = "org.springframework.boot.webflux.test.autoconfigure.WebFluxTest"
_OLDER_MVC_SLICE = "org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest"
_OLDER_FLUX_SLICE = "org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest"

_SPRING_MOCKITO = "org.springframework.test.context.bean.override.mockito"
_BOOT_MOCKITO = "org.springframework.boot.test.mock.mockito"
# The annotations for a mock bean, the newer one first, each with its counterpart for a spy.
_SPY_ANNOTATIONS = {
    f"{_SPRING_MOCKITO}.MockitoBean": f"{_SPRING_MOCKITO}.MockitoSpyBean",
    f"{_BOOT_MOCKITO}.MockBean": f"{_BOOT_MOCKITO}.SpyBean",
}

_APPLICATION_TYPE = relaxed("spring.main.web-application-type")
_LIBRARIES_OF_TABLES = ("junit-jupiter-engine", "junit-jupiter-params", "json-path")
_MOCK_MAKER_FILE = "mockito-extensions/org.mockito.plugins.MockMaker"
_FIRST_MOCKITO_THAT_INLINES_BY_DEFAULT = 5


@dataclass(frozen=True, slots=True)
class Dialect:
    """What a module's tests can be written with."""

    is_junit4: bool
    is_reactive: bool
    slice_annotation: str
    mock_annotation: str
    spy_annotation: str
    needs_extension: bool  # Boot 2.0's slice does not register Spring with JUnit 5
    has_security: bool
    has_security_test: bool  # never without `has_security`
    can_mock_statics: bool
    language_level: int
    tags: tuple[str, ...] = ()  # the JUnit tags without which the build skips a test
    has_tables: bool = False  # whether one parameterized test can send a request with each of its invalid values
    output_folder: str = "target"  # where tests may leave files
    has_mockk: bool = False  # with springmockk, which makes beans of its mocks
    has_mockito_kotlin: bool = False

    @property
    def client(self) -> str:
        """The name of the test's field through which requests go."""
        return "client" if self.is_reactive else "mvc"


def detect_dialect(build: ModuleBuild, catalog: Catalog) -> Dialect:
    """Reads the dialect from the module's test class path. Raises `AutotestError` if no web test can be written."""

    def has_library(artifact: str) -> bool:
        return bool(find_library(build.libraries, artifact))

    is_reactive = runs_webflux(build)
    if is_reactive:
        slice_annotation = catalog.first_present(_BOOT4_FLUX_SLICE, _OLDER_FLUX_SLICE)
    else:
        slice_annotation = catalog.first_present(_BOOT4_MVC_SLICE, _OLDER_MVC_SLICE)
    mock_annotation = catalog.first_present(*_SPY_ANNOTATIONS)
    mockito_version = library_version(build.libraries, "mockito-core")
    has_web_framework = not is_reactive or has_library("spring-webflux")
    if not (has_web_framework and slice_annotation and mock_annotation and mockito_version):
        raise AutotestError(
            "no-test-slice",
            f"The module {build.name} lacks Spring MVC or WebFlux, Spring Boot's test slice for it, or Mockito.",
            "Add Boot's web and test starters to the module, and do not exclude Mockito from them.",
        )

    is_boot4 = slice_annotation in (_BOOT4_MVC_SLICE, _BOOT4_FLUX_SLICE)
    security_test_library = "spring-boot-security-test" if is_boot4 else "spring-security-test"
    has_security = has_library("spring-security-web")
    return Dialect(
        is_junit4=not has_library("junit-jupiter-engine"),
        is_reactive=is_reactive,
        slice_annotation=slice_annotation,
        mock_annotation=mock_annotation,
        spy_annotation=_SPY_ANNOTATIONS[mock_annotation],
        needs_extension=not catalog.composition(slice_annotation).has("ExtendWith"),
        has_security=has_security,
        has_security_test=has_security and has_library(security_test_library),
        can_mock_statics=_can_mock_statics(build, catalog, mockito_version),
        language_level=build.language_level,
        tags=build.test_tags,
        output_folder=build.output_folder,
        has_tables=not is_reactive and all(map(has_library, _LIBRARIES_OF_TABLES)),
        has_mockk=has_library("springmockk"),
        has_mockito_kotlin=has_library("mockito-kotlin"),
    )


def runs_webflux(build: ModuleBuild) -> bool:
    """With both web stacks at hand, Boot takes Spring MVC unless a setting says otherwise."""
    if not find_library(build.libraries, "spring-webmvc"):
        return True
    if not find_library(build.libraries, "spring-webflux"):
        return False
    settings = ModuleSettings.of(build).effective(()).values
    return any(relaxed(key) == _APPLICATION_TYPE and value.lower() == "reactive" for key, value in settings.items())


def _can_mock_statics(build: ModuleBuild, catalog: Catalog, mockito_version: str) -> bool:
    """Static mocks need a Mockito that has them, and its inline mock maker."""
    if catalog.find("org.mockito.MockedStatic") is None:
        return False
    if int(mockito_version.partition(".")[0]) >= _FIRST_MOCKITO_THAT_INLINES_BY_DEFAULT:
        return True
    if find_library(build.libraries, "mockito-inline"):
        return True
    return (build.test_class_folder / _MOCK_MAKER_FILE).is_file()
