"""Finds the beans that shape every request without being a controller's collaborators.

Types go by their simple names here, which are the same in every version of Spring and Jackson.
"""

import re

from autotest.jvm.classes import Annotations, InstructionKind
from autotest.libraries import known
from autotest.spring.beans import Beans
from autotest.spring.reach import Reach, code_with_inherited

SECURITY_HOLDER = "org.springframework.security.core.context.SecurityContextHolder"

FILTERS = ("Filter", "WebFilter", "FilterRegistrationBean")
SECURITY_CHAINS = ("SecurityFilterChain", "SecurityWebFilterChain", "WebSecurityConfigurer", "ResourceServerConfigurer")
METHOD_SECURITY = ("EnableMethodSecurity", "EnableGlobalMethodSecurity", "EnableReactiveMethodSecurity")
CONFIGURERS = ("WebMvcConfigurer", "WebFluxConfigurer", "WebMvcConfigurationSupport", "WebFluxConfigurationSupport")
BINDERS = ("HandlerMethodArgumentResolver", "Converter", "GenericConverter", "Formatter", "ConverterFactory")
JPA_SWITCHES = ("EnableJpaRepositories", "EnableJpaAuditing")
ROUTING = ("WebMvcRegistrations",)

_GIVEN_THE_CONTEXT = ("ApplicationContextAware", "BeanFactoryAware", "BeanFactoryPostProcessor")
_CONTEXT_DESCRIPTOR = re.compile("Context|BeanFactory")
_ERROR_HANDLING = ("HandlerExceptionResolver", "WebExceptionHandler", "ErrorAttributes")
_JSON_SETTINGS = (
    "ObjectMapper",
    "Module",
    "JacksonModule",
    "HttpMessageConverter",
    "HttpMessageConverters",
    "Jackson2ObjectMapperBuilderCustomizer",
    "JsonMapperBuilderCustomizer",
    "Jackson2ObjectMapperBuilder",
)
_WEB_SETTINGS = (*CONFIGURERS, *ROUTING, "Validator", "MessageSource", "LocaleResolver", "GrantedAuthorityDefaults")
_SCANNED_BY_THE_SLICE = (
    *FILTERS,
    *ROUTING,
    *_ERROR_HANDLING,
    "WebMvcConfigurer",
    "WebFluxConfigurer",
    "HandlerInterceptor",
    "HandlerMethodArgumentResolver",
    "Converter",
    "GenericConverter",
    "HttpMessageConverter",
    "Module",
    "JacksonModule",
    "WebSecurityConfigurer",
)
_RUN_AT_START_UP = ("CommandLineRunner", "ApplicationRunner", "ApplicationListener", "SmartLifecycle")
_LOADING_ANNOTATION = re.compile(
    r"Enable\w+|ComponentScans?|ImportResource|ServletComponentScan|SpringCloudApplication"
)
_WEB_ONLY_ANNOTATION = re.compile(
    r"Enable(Web(Flux)?Security|\w*MethodSecurity|ConfigurationProperties|WebMvc|WebFlux"
    r"|\w+Authentication|SpringDataWebSupport|AspectJAutoProxy)"
)


class WebLayer:
    """A module's advice, filters, converters, security and web settings. `members` are those that a test can load."""

    def __init__(self, beans: Beans) -> None:
        self._beans = beans
        self._catalog = beans.catalog
        self.members = [name for name in beans.components if self._belongs(name) and not self.is_heavy(name)]
        # A holder is loaded by itself where the configuration class that makes it is not.
        made_elsewhere = [
            factory.method.returns.name
            for factory in beans.factory_methods
            if factory.configuration not in self.members
        ]
        self.members += dict.fromkeys(filter(self.is_bean_locator, made_elsewhere))

    def is_or_makes(self, name: str, *kinds: str) -> bool:
        """Whether the class, or what one of its `@Bean` methods returns, has a supertype with one of these names."""
        if self._catalog.is_a(name, *kinds):
            return True
        return any(self._catalog.is_a(product.name, *kinds) for product in self._beans.products(name))

    def is_advice(self, name: str) -> bool:
        return self._beans.annotations(name).has("ControllerAdvice")

    def is_body_advice(self, name: str) -> bool:
        return self._catalog.is_a(name, "RequestBodyAdvice")

    def is_served_by_data_rest(self, controller: str) -> bool:
        """Whether its mappings are Spring Data REST's, which starts only with real repositories."""
        is_repository = self._catalog.is_a(controller, "Repository")
        return is_repository or self._beans.annotations(controller).has(*known.DATA_REST_CONTROLLERS)

    def is_scanned(self, name: str) -> bool:
        """Whether Boot's slice finds it by itself."""
        annotations = self._beans.annotations(name)
        if not annotations.has("Component"):
            return False
        return annotations.has("ControllerAdvice", "JsonComponent") or self._catalog.is_a(name, *_SCANNED_BY_THE_SLICE)

    def is_bean_locator(self, name: str) -> bool:
        """Whether it keeps the application context in a static field, so that any code can look beans up."""
        info = self._catalog.find(name) if self._catalog.owns(name) else None
        if info is None or not info.is_a(*_GIVEN_THE_CONTEXT):
            return False
        if any(holder in info.supertypes for holder in self._beans.libraries.bean_locators):
            return True
        for code in code_with_inherited(self._catalog, name):
            for instruction in code.instructions:
                if instruction.kind is InstructionKind.PUT_STATIC and _CONTEXT_DESCRIPTOR.search(
                    instruction.descriptor
                ):
                    return True
        return False

    def is_heavy(self, name: str) -> bool:
        """Whether loading it would start more than the web layer."""
        info = self._catalog.find(name)
        if info is None or name in self._beans.applications:
            return True
        # Without its URL rules a test would pin Boot's defaults, and mocks can satisfy these switches.
        tolerated = JPA_SWITCHES if self.is_or_makes(name, *SECURITY_CHAINS) else ()
        annotations = Annotations(each for each in info.annotations if each.simple_name not in tolerated)
        if _loads_more_than_the_web_layer(annotations) or self.is_or_makes(name, *_RUN_AT_START_UP, "DataSource"):
            return True
        if not self.is_or_makes(name, *CONFIGURERS, *FILTERS):
            return False
        own_code = Reach(self._catalog, self._catalog.code(name), is_opaque=lambda _: True)
        return self._beans.does_io(own_code)

    def is_plain_application(self, name: str) -> bool:
        """Whether the slice can use the application class without starting more than the web layer."""
        info = self._catalog.find(name)
        if info is None or _loads_more_than_the_web_layer(info.annotations):
            return False
        if info.annotations.has("Import", "Controller", "RestController"):
            return False
        if self.is_or_makes(name, *_RUN_AT_START_UP):
            return False
        if any(self._beans.is_boundary(product.name) for product in self._beans.products(name)):
            return False
        return not self._beans.dependencies(name)

    def only_adds_interceptors(self, name: str) -> bool:
        """Whether it registers interceptors, and no argument resolvers, which handlers cannot do without."""
        methods = {code.name for code in self._catalog.code(name)}
        return "addInterceptors" in methods and "addArgumentResolvers" not in methods

    def _belongs(self, name: str) -> bool:
        annotations = self._beans.annotations(name)
        if annotations.has("Controller") and not annotations.has("ControllerAdvice"):
            return False
        return (
            annotations.has("ControllerAdvice", "JsonComponent", "JacksonComponent", *METHOD_SECURITY)
            or self._catalog.is_a(name, *FILTERS, *BINDERS, *_ERROR_HANDLING)
            or self.is_or_makes(name, *_JSON_SETTINGS, *_WEB_SETTINGS, *SECURITY_CHAINS)
            or self.is_bean_locator(name)
        )


def _loads_more_than_the_web_layer(annotations: Annotations) -> bool:
    if annotations.has(*known.SCAN_ANNOTATIONS):
        return True
    names = [annotation.simple_name for annotation in annotations]
    return any(_LOADING_ANNOTATION.fullmatch(name) and not _WEB_ONLY_ANNOTATION.fullmatch(name) for name in names)
