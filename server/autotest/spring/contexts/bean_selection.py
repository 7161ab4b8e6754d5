"""Decides which beans of a test context are real and which are mocks, by following the controllers' dependencies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autotest.jvm.classes import FINAL, Annotations
from autotest.model.java_types import JavaType
from autotest.spring import web_layer
from autotest.spring.access_rules import AccessRule, deciding_code, read_access_rule
from autotest.spring.clocks import CLOCK, reads_clock_at_start
from autotest.spring.contexts import conditions, look_ups
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.mock_fields import NeededMocks
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.injection import Dependency
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited
from autotest.spring.static_helpers import static_boundaries

# A wrong guess here only costs one more start, whose failure names the missing bean.
_PROVIDED_BY_THE_SLICE = re.compile(
    r"org\.springframework\.(context|core|beans|web|http|validation|format|boot|security\.config|data\.web)\..*"
    r"|(javax|jakarta)\.(servlet|validation)\..*|.*\.jackson\..*|org\.thymeleaf\..*|java\.lang\..*"
)
_DATA_REPOSITORY = "org.springframework.data.repository.Repository"
_JPA_MAPPING_CONTEXT = "org.springframework.data.jpa.mapping.JpaMetamodelMappingContext"
_ENTITY_MANAGER_FACTORIES = ("javax.persistence.EntityManagerFactory", "jakarta.persistence.EntityManagerFactory")
_WEB_FRAMEWORK_TYPE = re.compile(r"(org\.springframework\.(web|security\.(web|access|authorization))|\w+\.servlet)\..*")


@dataclass(frozen=True, slots=True)
class SelectedBeans:
    """The beans of one test context."""

    controllers: tuple[str, ...]
    real: tuple[str, ...]  # with the controllers, in the order in which they were found
    mocks: NeededMocks
    static_mocks: tuple[str, ...]
    reach: Reach  # the code that the controllers can run before they meet a mock
    refers_to_bean_names: bool  # a qualifier or an access rule names one of the real beans
    runs_services: bool


def select_beans(
    module: ModuleModel, depth: Depth, controllers: Sequence[str], adjustments: ContextAdjustments, package: str | None
) -> SelectedBeans:
    """Selects the beans. `package` is that of the test class, if it has to name package-private classes."""
    selected = _BeanSelector(module, depth, controllers, adjustments, package).select()
    if selected.runs_services and not all(module.catalog.is_visible(name, package) for name in selected.mocks.classes):
        # No test can stub a repository that another package hides, but the web layer can still be real.
        return _BeanSelector(module, Depth.CONTROLLER, controllers, adjustments, package).select()
    return selected


class _BeanSelector:
    def __init__(
        self,
        module: ModuleModel,
        depth: Depth,
        controllers: Sequence[str],
        adjustments: ContextAdjustments,
        package: str | None,
    ) -> None:
        self._module = module
        self._beans = module.beans
        self._web = module.web
        self._catalog = module.catalog
        self._controllers = tuple(controllers)
        self._adjustments = adjustments
        self._package = package
        self._runs_services = depth is Depth.SERVICES and adjustments.level.includes_services

        self._real: list[str] = []
        self._mocks = NeededMocks(self._catalog)
        self._refers_to_bean_names = False
        self._clocks: list[Dependency] = []  # the injection points that ask for one

        roots = [code for name in controllers for code in code_with_inherited(self._catalog, name)]
        if self._runs_services:
            deciding = (code for each in self._annotations_in(controllers) for code in deciding_code(self._beans, each))
            roots += [code for code in deciding if not self._is_mocked(code.owner)]
        static_mocks = set(adjustments.static_mocks)
        if module.dialect.can_mock_statics:
            static_mocks.update(static_boundaries(self._beans, roots))
        self._static_mocks = {
            name for name in static_mocks - adjustments.left_out if self._catalog.is_visible(name, package)
        }
        self._reach = Reach(self._catalog, roots, lambda name: name in self._static_mocks or self._is_mocked(name))

    def select(self) -> SelectedBeans:
        web_members = [name for name in self._web.members if self._includes_web_member(name)]
        called_statically = look_ups.beans_called_statically(self._module, self._reach)
        for name in (*self._controllers, *web_members, *self._adjustments.added, *called_statically):
            self._add_real(name)
        for dependency in self._looked_up_dependencies():
            self._provide(dependency, needed_by="")
        for name in conditions.required_beans(self._module, self._controllers):
            self._provide(Dependency(JavaType(name)), needed_by="")
        self._provide_for_access_rules([read_access_rule(each) for each in self._annotations_in(self._real)])
        for java_type, bean_name in self._adjustments.mocks.items():
            self._mocks.add(java_type, bean_name)
        if self._module.dialect.has_security:
            self._mock_identity_servers()
        self._mock_clocks()
        return SelectedBeans(
            controllers=self._controllers,
            real=tuple(self._real),
            mocks=self._mocks,
            static_mocks=tuple(sorted(self._static_mocks)),
            reach=self._reach,
            refers_to_bean_names=self._refers_to_bean_names,
            runs_services=self._runs_services,
        )

    def _includes_web_member(self, name: str) -> bool:
        """Whether the level has this bean of the web layer."""
        web = self._web
        level = self._adjustments.level
        if self._is_mocked(name) or conditions.is_of_another_profile(self._module, name, self._controllers):
            return False
        if not level.includes_web_configuration:
            if web.is_bean_locator(name) or web.is_or_makes(name, *web_layer.ROUTING):
                return True
            return web.is_advice(name) and level.includes_advice
        if not level.includes_filters:
            return not web.only_adds_interceptors(name) and not self._catalog.is_a(name, *web_layer.FILTERS)
        if self._adjustments.skips_interceptors and web.only_adds_interceptors(name):
            return web.is_or_makes(name, *web_layer.SECURITY_CHAINS)
        return True

    def _is_mocked(self, name: str) -> bool:
        """Whether the class is a mock at every depth and level."""
        settings = self._module.settings
        if name in self._controllers or settings.keeps_real(name):
            return False
        return name in self._adjustments.left_out or settings.mocks(name) or self._beans.is_boundary(name)

    def _add_real(self, name: str) -> None:
        """Adds a real bean, and all that it needs."""
        is_left_out = name in self._adjustments.left_out and name not in self._controllers
        if name in self._real or is_left_out:
            return
        self._real.append(name)
        for dependency in self._beans.dependencies(name):
            self._provide(dependency, needed_by=name)
        for product in self._beans.products(name):
            self._provide_for_product(product)
        self._mock_what_jpa_needs(name)

    def _mock_what_jpa_needs(self, configuration: str) -> None:
        """For a security configuration that also switches on Spring Data JPA."""
        annotations = self._beans.annotations(configuration)
        if annotations.has(*web_layer.JPA_SWITCHES):
            self._mocks.add(JavaType(_JPA_MAPPING_CONTEXT))
        if annotations.has("EnableJpaRepositories"):
            for name in filter(self._catalog.find, _ENTITY_MANAGER_FACTORIES):
                self._mocks.add(JavaType(name), "entityManagerFactory")
            for name in filter(self._catalog.owns, self._catalog.headers):
                is_repository = self._beans.is_subtype(name, _DATA_REPOSITORY)
                if is_repository and not self._beans.annotations(name).has("NoRepositoryBean"):
                    self._mocks.add(JavaType(name))

    def _provide_for_product(self, product: JavaType) -> None:
        """What a `@Bean` method makes is replaced if it does I/O. Otherwise it may have dependencies of its own."""
        if self._is_mocked(product.name) and self._catalog.is_visible(product.name, self._package):
            self._mocks.add(product)
        elif self._catalog.owns(product.name):
            for dependency in self._beans.dependencies(product.name, is_made_by_hand=True):
                self._provide(dependency, needed_by=product.name)

    def _provide(self, dependency: Dependency, needed_by: str) -> None:
        """Satisfies an injection point with real beans, or else with a mock."""
        wanted = dependency.type.name
        if self._catalog.find(wanted) is None:
            return
        if wanted == CLOCK and not self._is_mocked(CLOCK):
            self._clocks.append(dependency)
            return
        implementations = [] if wanted.startswith("java.") else self._beans.implementations(dependency)
        if self._is_mocked(wanted):
            real = []
        elif implementations:
            real = [name for name in implementations if self._should_be_real(name, needed_by)]
            if real and dependency.qualifier:
                self._refers_to_bean_names = True
        elif dependency.is_gathered or self._is_provided_by_the_slice(wanted):
            return
        else:
            real = self._real_providers(wanted)
        for name in real:
            self._add_real(name)
        if not real and not dependency.is_gathered:
            self._mock(dependency, implementations)

    def _is_provided_by_the_slice(self, name: str) -> bool:
        return bool(_PROVIDED_BY_THE_SLICE.fullmatch(name)) and not self._catalog.owns(name)

    def _real_providers(self, wanted: str) -> list[str]:
        """For a type that no component implements: the one class to load for it, or none."""
        if self._beans.annotations(wanted).has("ConfigurationProperties"):  # a library's settings
            return [wanted]
        for configuration in self._beans.producers(wanted):
            if self._can_import(configuration):
                return [configuration]
        return [wanted] if self._is_self_contained(wanted) else []

    def _mock(self, dependency: Dependency, implementations: list[str]) -> None:
        """Mocks the dependency, unless a test cannot mock its type and a real bean would do."""
        wanted = dependency.type.name
        info = self._catalog.find(wanted)
        is_final = info is not None and bool(info.modifiers & FINAL)
        # The mock maker that mocks static methods is also the one that mocks final classes.
        mockito_refuses = is_final and not self._module.dialect.can_mock_statics
        if implementations and (mockito_refuses or not self._catalog.is_visible(wanted, self._package)):
            self._add_real(implementations[0])
        else:
            self._mocks.add(dependency.type, dependency.qualifier, dependency.name)

    def _should_be_real(self, component: str, needed_by: str) -> bool:
        if component in self._real or self._module.settings.keeps_real(component):
            return True
        if self._is_mocked(component):
            return False
        if self._beans.annotations(component).has("Configuration") and self._web.is_heavy(component):
            return False
        info = self._beans.components[component]
        if info.annotations.has("ConfigurationProperties") or any(map(_WEB_FRAMEWORK_TYPE.fullmatch, info.supertypes)):
            return True
        if not self._runs_services:
            return False
        if not self._reach.classes.isdisjoint(info.supertypes):
            return True
        # No controller calls it, but a filter or a configuration may, and it brings no further beans with it.
        if needed_by in self._controllers or self._beans.annotations(needed_by).has("Service"):
            return False
        return not self._beans.dependencies(component)

    def _can_import(self, configuration: str) -> bool:
        """Whether the configuration class is sure to make its beans in a test, and starts nothing else."""
        if configuration in self._web.members:
            return self._includes_web_member(configuration)
        if self._beans.annotations(configuration).has("Conditional"):
            return False
        for method in self._beans.components[configuration].methods:
            if self._catalog.expanded(method.annotations).has("ConditionalOnProperty", "Profile"):
                return False
        return not self._is_mocked(configuration) and not self._web.is_heavy(configuration)

    def _is_self_contained(self, name: str) -> bool:
        """Whether it is a plain object, such as a bean mapper, that Spring can make without its `@Bean` method."""
        info = self._catalog.find(name)
        if info is None or info.is_abstract or name in self._adjustments.left_out:
            return False
        methods = (factory.method for factory in self._beans.factory_methods)
        is_made_from_nothing = any(method.returns.name == name and not method.parameters for method in methods)
        has_default_constructor = any(each.is_public and not each.parameters for each in info.constructors)
        return is_made_from_nothing and has_default_constructor

    def _looked_up_dependencies(self) -> list[Dependency]:
        """Returns what is looked up by the controllers' code, by the real beans around it, and for validators."""
        around = [name for name in self._real if not self._beans.annotations(name).has("Controller", "Service")]
        roots = [code for name in around for code in self._catalog.code(name)]
        reach_around = Reach(self._catalog, roots, self._is_mocked)
        return [
            *look_ups.beans_fetched_by_type(self._module, self._reach),
            *look_ups.beans_fetched_by_type(self._module, reach_around),
            *look_ups.beans_fetched_by_name(self._reach),
            *look_ups.beans_of_validators(self._module),
        ]

    def _annotations_in(self, classes: Sequence[str]) -> list[Annotations]:
        """Those of each class and of each of its methods, with what the project's own annotations stand for."""
        declared = []
        for info in filter(None, map(self._catalog.find, classes)):
            declared += [info.annotations, *(method.annotations for method in info.methods)]
        return list(map(self._catalog.expanded, declared))

    def _provide_for_access_rules(self, rules: Sequence[AccessRule]) -> None:
        """A bean that is asked about named permissions is a mock, since no test knows where the caller's come from."""
        read = [each.bean_name for rule in rules for each in rule.read_fields]
        asked = [name for rule in rules for name in rule.called_beans]
        deciding = [each.bean_name for rule in rules for each in rule.deciding_methods]
        for bean_name in dict.fromkeys((*read, *asked, *deciding)):
            bean = self._beans.named(bean_name)
            if bean is None:
                continue
            decides = self._runs_services and bean_name not in asked and not self._is_mocked(bean)
            if decides or (bean_name in read and bean not in self._adjustments.left_out):
                self._add_real(bean)
            if bean in self._real:
                self._refers_to_bean_names = True
            else:
                self._mocks.add(JavaType(bean), bean_name)

    def _mock_clocks(self) -> None:
        """A mock shows no time until a test sets it, so the clock is the project's own where start-up reads it."""
        if not self._clocks:
            return
        is_needed = self._module.settings.keeps_real(CLOCK) or reads_clock_at_start(self._catalog, self._real)
        if is_needed and (providers := self._real_providers(CLOCK)):
            self._add_real(providers[0])
            return
        is_made_by_application = any(name in self._beans.applications for name in self._beans.producers(CLOCK))
        if is_needed and is_made_by_application and self._adjustments.level.scans_application:
            return  # Boot's slice loads the application class, with its beans
        for dependency in self._clocks:
            self._mock(dependency, [])

    def _mock_identity_servers(self) -> None:
        for name in self._beans.libraries.security_mocks:
            is_for_webflux = "Reactive" in name
            if (
                is_for_webflux == self._module.dialect.is_reactive
                and self._catalog.find(name)
                and not self._is_made_from_settings(name)
            ):
                self._mocks.add(JavaType(name))

    def _is_made_from_settings(self, name: str) -> bool:
        """Whether Boot makes the security bean from the settings alone, without asking another server."""
        libraries = self._beans.libraries
        files = self._module.settings_files
        if name not in libraries.local_by_setting or files is None or self._beans.producers(name):
            return False
        keys = files.effective(self._module.settings.profiles).values
        local, remote = libraries.local_by_setting[name], libraries.remote_by_setting[name]
        return any(re.fullmatch(local, key) for key in keys) and not any(re.fullmatch(remote, key) for key in keys)
