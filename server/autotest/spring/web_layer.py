"""The beans that shape every request without being a controller's collaborators."""

import re

from autotest.jvm.classes import Annotations
from autotest.model.java_types import simple_name
from autotest.spring.beans import Beans
from autotest.spring.reach import Reach, code_with_inherited

FILTERS = ("Filter", "WebFilter", "FilterRegistrationBean")
SECURITY_CHAINS = ("SecurityFilterChain", "SecurityWebFilterChain", "WebSecurityConfigurer", "ResourceServerConfigurer")
METHOD_SECURITY = ("EnableMethodSecurity", "EnableGlobalMethodSecurity", "EnableReactiveMethodSecurity")
CONFIGURERS = ("WebMvcConfigurer", "WebFluxConfigurer", "WebMvcConfigurationSupport", "WebFluxConfigurationSupport")
BINDERS = ("HandlerMethodArgumentResolver", "Converter", "GenericConverter", "Formatter", "ConverterFactory")
ROUTING = ("WebMvcRegistrations",)
HOLDERS = ("ApplicationContextAware", "BeanFactoryAware", "BeanFactoryPostProcessor")
_JSON: tuple[str, ...] = ("ObjectMapper", "Module", "JacksonModule", "HttpMessageConverter", "HttpMessageConverters")
_JSON += ("Jackson2ObjectMapperBuilderCustomizer", "JsonMapperBuilderCustomizer", "Jackson2ObjectMapperBuilder")
_SHAPING = (*_JSON, *CONFIGURERS, *ROUTING, "Validator", "MessageSource", "LocaleResolver", "GrantedAuthorityDefaults")
_ERROR_HANDLING = ("HandlerExceptionResolver", "WebExceptionHandler", "ErrorAttributes")
_SCANNED: tuple[str, ...] = (
    *FILTERS,
    *CONFIGURERS[:2],
    *ROUTING,
    *_ERROR_HANDLING,
    "HandlerInterceptor",
    "HandlerMethodArgumentResolver",
)
_SCANNED += (
    "Converter",
    "GenericConverter",
    "HttpMessageConverter",
    "Module",
    "JacksonModule",
    "WebSecurityConfigurer",
)
_LIGHT = re.compile(
    r"Enable(Web(Flux)?Security|\w*MethodSecurity|ConfigurationProperties|WebMvc|WebFlux|\w+Authentication|SpringDataWebSupport|AspectJAutoProxy)"
)
_HEAVY = re.compile(
    r"Enable\w+|MapperScans?|ComponentScans?|ImportResource|ServletComponentScan|SpringCloudApplication"
)
_STARTERS = ("CommandLineRunner", "ApplicationRunner", "ApplicationListener", "SmartLifecycle")


class WebLayer:
    def __init__(self, beans: Beans) -> None:
        self._beans = beans
        self._catalog = beans.catalog
        self.members = [name for name in beans.components if self._belongs(name) and not self.is_heavy(name)]
        made_elsewhere = (method.returns.name for maker, method in beans.factory_methods if maker not in self.members)
        self.members += dict.fromkeys(filter(self.is_holder, made_elsewhere))

    def is_or_makes(self, name: str, *kinds: str) -> bool:
        types = (name, *(product.name for product in self._beans.products(name)))
        return any(self._catalog.is_a(java_type, *kinds) for java_type in types)

    def is_advice(self, name: str) -> bool:
        return self._beans.annotations(name).has("ControllerAdvice")

    def is_scanned(self, name: str) -> bool:
        """Whether Boot's slice finds it by itself."""
        annotations = self._beans.annotations(name)
        is_web = annotations.has("ControllerAdvice", "JsonComponent") or self._catalog.is_a(name, *_SCANNED)
        return is_web and annotations.has("Component")

    def is_holder(self, name: str) -> bool:
        """Whether it keeps the context in a static field."""
        if not self._catalog.owns(name) or not self._catalog.is_a(name, *HOLDERS):
            return False
        info = self._catalog.find(name)
        stores = (
            step for code in code_with_inherited(self._catalog, name) for step in code.steps if step.kind == "putstatic"
        )
        inherits_one = info is not None and not info.supertypes.keys().isdisjoint(self._beans.libraries.holders)
        return inherits_one or any(re.search("Context|BeanFactory", step.descriptor) for step in stores)

    def is_heavy(self, name: str) -> bool:
        """Whether loading it would start more than the web layer."""
        info = self._catalog.find(name)
        if info is None or name in self._beans.applications:
            return True
        if _starts_more(info.annotations) or self.is_or_makes(name, *_STARTERS, "DataSource"):
            return True
        own_code = Reach(self._catalog, self._catalog.code(name), lambda _: True)
        return self.is_or_makes(name, *CONFIGURERS, *FILTERS) and self._beans.does_io(own_code)

    def is_plain_application(self, name: str) -> bool:
        """Whether the slice can use it as its configuration without starting more than the web layer."""
        info = self._catalog.find(name)
        if (
            info is None
            or _starts_more(info.annotations)
            or info.annotations.has("Import", "Controller", "RestController")
        ):
            return False
        products = (product.name for product in self._beans.products(name))
        is_busy = self.is_or_makes(name, *_STARTERS) or any(map(self._beans.is_boundary, products))
        return not is_busy and not self._beans.dependencies(name)

    def intercepts(self, name: str) -> bool:
        methods = {code.name for code in self._catalog.code(name)}
        return "addInterceptors" in methods and "addArgumentResolvers" not in methods

    def _belongs(self, name: str) -> bool:
        annotations = self._beans.annotations(name)
        if annotations.has("Controller"):
            return False
        return (
            annotations.has("ControllerAdvice", "JsonComponent", "JacksonComponent", *METHOD_SECURITY)
            or self._catalog.is_a(name, *FILTERS, *BINDERS, *_ERROR_HANDLING)
            or self.is_or_makes(name, *_SHAPING, *SECURITY_CHAINS)
            or self.is_holder(name)
        )


def _starts_more(annotations: Annotations) -> bool:
    names = (simple_name(annotation["@"]) for annotation in annotations)
    return any(_HEAVY.fullmatch(name) and not _LIGHT.fullmatch(name) for name in names)
