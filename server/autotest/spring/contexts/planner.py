"""Plans a test context: the real services that the controllers reach, with mocks at the I/O boundary."""

import re
from collections.abc import Iterator, Sequence

from autotest.jvm.classes import FINAL
from autotest.model.expressions import Static
from autotest.model.java_types import JavaType, capitalized, package_of
from autotest.spring import web_layer
from autotest.spring.access_rules import read_access_rule
from autotest.spring.beans import Dependency
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.mock_fields import MockFields
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan, InnerClient, KeptField, Mock, Spy
from autotest.spring.file_folders import EMPTYING, TEMPORARY_FOLDER
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited
from autotest.spring.static_state import changed_static_fields
from autotest.spring.statics import static_boundaries

SECURITY_HOLDER = "org.springframework.security.core.context.SecurityContextHolder"
_AOP = "org.springframework.boot.autoconfigure.aop.AopAutoConfiguration"
# What the slice provides by itself. A wrong guess only costs one more start.
_PROVIDED = re.compile(
    r"org\.springframework\.(context|core|beans|web|http|validation|format|boot|security\.config)\..*"
    r"|(javax|jakarta)\.(servlet|validation)\..*|.*\.jackson\..*|org\.thymeleaf\..*|java\.lang\..*"
)
_WEB_PART = re.compile(r"(org\.springframework\.(web|security\.(web|access|authorization))|\w+\.servlet)\..*")


__all__ = ["ModuleModel", "plan_context"]


def plan_context(
    module: ModuleModel, depth: Depth, controllers: Sequence[str], adjustments: ContextAdjustments, package: str | None
) -> ContextPlan:
    """`package` is that of the test class, where it may name package-private classes."""
    return _Planner(module, depth, controllers, adjustments, package).plan()


class _Planner:
    def __init__(
        self,
        module: ModuleModel,
        depth: Depth,
        controllers: Sequence[str],
        adjustments: ContextAdjustments,
        package: str | None,
    ) -> None:
        self._module, self._beans, self._web = module, module.beans, module.web
        self._catalog = module.beans.catalog
        self._controllers = tuple(controllers)
        self._adjustments = adjustments
        self._package = package
        self._depth = depth
        self._real: dict[str, None] = {}
        self._mocks = MockFields(self._catalog)
        self._bean_fields: dict[str, Mock] = {}
        self._needs_usual_names = False  # @Import names a bean after its whole class name
        roots = [code for name in controllers for code in code_with_inherited(self._catalog, name)]
        self._statics = static_boundaries(self._beans, roots) if module.dialect.can_mock_statics else []
        self._statics = sorted({*self._statics, *adjustments.static_mocks} - adjustments.left_out)
        self._reach = Reach(self._catalog, roots, lambda name: name in self._statics or self._is_mocked(name))

    def plan(self) -> ContextPlan:
        module, adjustments = self._module, self._adjustments
        web = [name for name in self._web.members if self._keeps(name)]
        for name in (*self._controllers, *web, *adjustments.added, *self._used_without_injection()):
            self._add(name)
        for dependency in self._looked_up():
            self._provide(dependency, "")
        self._add_beans_of_access_rules()
        for java_type, bean_name in adjustments.mocks.items():
            self._mocks.add(java_type, bean_name)
        has_chain = any(self._web.is_or_makes(name, *web_layer.SECURITY_CHAINS) for name in self._real)
        is_secured = module.dialect.has_security and (has_chain or self._has_boots_own_chain())
        can_sign_in = is_secured and module.dialect.has_security_test
        has_filters = adjustments.level.includes_filters and (can_sign_in or not module.dialect.has_security)
        if module.dialect.has_security:
            self._mock_identity_servers()
        made = {product.name for name in self._real for product in self._beans.products(name)}
        real = [name for name in self._real if name not in self._controllers and name not in made]
        bound = [name for name in real if self._is_only_bound(name)]
        mocks = self._mocks.finish(self._real)
        uses_holder = module.dialect.has_security and not module.dialect.is_reactive
        folders = {key: TEMPORARY_FOLDER for name in self._real for key in self._beans.folder_settings(name)}
        emptying = EMPTYING if folders else ()
        signing_out = (Static(SECURITY_HOLDER, "clearContext"),) if uses_holder and not has_filters else ()
        return ContextPlan(
            level=ContextLevel.EXPLICIT
            if adjustments.level.scans_application and not self._fits_slice()
            else adjustments.level,
            controllers=self._controllers,
            beans=tuple(sorted(name for name in real if name not in bound)),
            scanned=frozenset(filter(self._web.is_scanned, real)),
            mocks=mocks,
            static_mocks=tuple(self._mocks.field_for(JavaType(name)) for name in self._statics),
            spies=tuple(self._spies()),
            inner_clients=tuple(self._inner_clients()),
            kept_fields=tuple(self._kept_fields()),
            bound_properties=tuple(sorted(bound)),
            auto_configurations=(_AOP,) if self._needs_class_proxies() else (),
            properties=tuple(sorted((folders | self._properties()).items())),
            profiles=module.settings.profiles or self._profiles(),
            has_filters=has_filters,
            has_security_chain=has_filters and can_sign_in,
            set_up=self._beans.libraries.set_up([mock.type for mock in mocks]) + emptying,
            clean_up=emptying + self._beans.libraries.clean_up + signing_out,
        )

    def _keeps(self, member: str) -> bool:
        web, adjustments = self._web, self._adjustments
        if self._is_mocked(member):
            return False
        if not adjustments.level.includes_web_configuration:
            is_needed = web.is_holder(member) or web.is_or_makes(member, *web_layer.ROUTING)
            return is_needed or (web.is_advice(member) and adjustments.level.includes_advice)
        return not (
            not adjustments.level.includes_filters
            and (web.intercepts(member) or self._catalog.is_a(member, *web_layer.FILTERS))
        )

    def _is_mocked(self, name: str) -> bool:
        settings = self._module.settings
        if name in self._controllers or settings.keeps_real(name):
            return False
        return name in self._adjustments.left_out or settings.mocks(name) or self._beans.is_boundary(name)

    def _add(self, name: str) -> None:
        if name not in self._real and (name not in self._adjustments.left_out or name in self._controllers):
            self._real[name] = None
            for dependency in self._beans.dependencies(name):
                self._provide(dependency, name)
            for product in self._beans.products(name):
                self._prepare_product(product)

    def _prepare_product(self, product: JavaType) -> None:
        """What an imported `@Bean` method makes is replaced if it does I/O, and else has needs of its own."""
        if self._is_mocked(product.name) and self._catalog.is_visible(product.name, self._package):
            self._mocks.add(product)
        elif self._catalog.owns(product.name):
            for dependency in self._beans.dependencies(product.name, is_made_by_hand=True):
                self._provide(dependency, product.name)

    def _provide(self, dependency: Dependency, user: str) -> None:
        wanted = dependency.type.name
        if self._catalog.find(wanted) is None:
            return
        found = self._beans.implementations(dependency) if not wanted.startswith("java.") else []
        if self._is_mocked(wanted):
            real = []
        elif found:
            real = [name for name in found if self._deserves_to_be_real(name, user)]
            self._needs_usual_names |= bool(real and dependency.qualifier)
        elif dependency.is_gathered or _PROVIDED.fullmatch(wanted) and not self._catalog.owns(wanted):
            return
        elif self._beans.annotations(wanted).has("ConfigurationProperties"):  # a library's settings
            real = [wanted]
        else:
            real = [name for name in self._beans.producers(wanted) if self._can_import(name)][:1]
            if not real and self._is_self_contained(wanted):
                real = [wanted]
        for name in real:
            self._add(name)
        if not real and not dependency.is_gathered:
            self._mock(dependency, found)

    def _mock(self, dependency: Dependency, implementations: list[str]) -> None:
        info = self._catalog.find(dependency.type.name)
        is_final = info is not None and info.modifiers & FINAL and not self._module.dialect.can_mock_statics
        if implementations and (is_final or not self._catalog.is_visible(dependency.type.name, self._package)):
            self._add(implementations[0])
        else:
            self._mocks.add(dependency.type, dependency.qualifier, dependency.name)

    def _deserves_to_be_real(self, name: str, user: str) -> bool:
        if name in self._real or self._module.settings.keeps_real(name):
            return True
        info = self._beans.components[name]
        if self._is_mocked(name) or (self._beans.annotations(name).has("Configuration") and self._web.is_heavy(name)):
            return False
        if info.annotations.has("ConfigurationProperties") or any(map(_WEB_PART.fullmatch, info.supertypes)):
            return True
        if self._depth is Depth.CONTROLLER or not self._adjustments.level.includes_services:
            return False
        is_reached = not self._reach.classes.isdisjoint(info.supertypes)
        return is_reached or (
            user not in self._controllers
            and not self._beans.annotations(user).has("Service")
            and not self._beans.dependencies(name)
        )

    def _can_import(self, configuration: str) -> bool:
        if configuration in self._web.members:
            return self._keeps(configuration)
        is_conditional = self._beans.annotations(configuration).has("Conditional") or any(
            self._catalog.expanded(method.annotations).has("ConditionalOnProperty", "Profile")
            for method in self._beans.components[configuration].methods
        )
        return not (is_conditional or self._is_mocked(configuration) or self._web.is_heavy(configuration))

    def _is_self_contained(self, name: str) -> bool:
        """A plain object that the application class would have made, such as a bean mapper."""
        info = self._catalog.find(name)
        is_made_plainly = any(
            method.returns.name == name and not method.parameters for _, method in self._beans.factory_methods
        )
        has_default = info and not info.is_abstract and any(c.is_public and not c.parameters for c in info.constructors)
        return bool(is_made_plainly and has_default and name not in self._adjustments.left_out)

    def _used_without_injection(self) -> Iterator[str]:
        """Beans that are used through static methods, and the routes' own configuration."""
        for owner in dict.fromkeys(step.owner for step in self._reach.steps("static")):
            is_settings = owner in self._beans.components and not self._beans.dependencies(owner)
            if (is_settings and not self._web.is_heavy(owner)) or owner in self._beans.libraries.holders:
                yield owner

    def _looked_up(self) -> Iterator[Dependency]:
        """Beans that code fetches from a static holder, and those that validators need."""
        around = (name for name in self._real if not self._beans.annotations(name).has("Controller", "Service"))
        roots = [code for name in around for code in self._catalog.code(name)]
        web_reach = Reach(self._catalog, roots, self._is_mocked)
        for step, following in (*self._reach.pairs(), *web_reach.pairs()):
            if step.kind == "class" and (following.name == "getBean" or self._web.is_holder(following.owner)):
                yield Dependency(JavaType(step.owner))
        for method in self._reach.methods:
            for name, call, cast in zip(method.steps, method.steps[1:], method.steps[2:], strict=False):
                if (name.kind, call.name, cast.kind) == ("text", "getBean", "cast"):
                    yield Dependency(JavaType(cast.owner), qualifier=name.name)
        for namespace in ("javax", "jakarta"):
            for validator in self._catalog.subtypes(f"{namespace}.validation.ConstraintValidator"):
                yield from self._beans.dependencies(validator)

    def _add_beans_of_access_rules(self) -> None:
        for name in list(self._real):
            info = self._catalog.find(name)
            for annotations in (info.annotations, *(method.annotations for method in info.methods)) if info else ():
                rule = read_access_rule(annotations)
                for bean_name, _ in rule.read_fields:
                    if bean := self._beans.named(bean_name):
                        self._needs_usual_names = True
                        self._add(bean)
                for bean_name in rule.called_beans:
                    if (bean := self._beans.named(bean_name)) and bean not in self._real:
                        self._mocks.add(JavaType(bean), bean_name)

    def _mock_identity_servers(self) -> None:
        for name in self._beans.libraries.security_mocks:
            if ("Reactive" in name) == self._module.dialect.is_reactive and self._catalog.find(name):
                self._mocks.add(JavaType(name))

    def _has_boots_own_chain(self) -> bool:
        defines_one = any(self._web.is_or_makes(name, *web_layer.SECURITY_CHAINS) for name in self._beans.components)
        return bool(self._beans.applications) and not defines_one

    def _is_only_bound(self, name: str) -> bool:
        annotations = self._beans.annotations(name)
        return annotations.has("ConfigurationProperties") and not annotations.has("Component")

    def _fits_slice(self) -> bool:
        """The slice scans the application's whole web layer, so all of it must be wanted and able to start."""
        if len(self._beans.applications) != 1 or not self._web.is_plain_application(self._beans.applications[0]):
            return False
        home = package_of(self._beans.applications[0]) + "."
        scanned = [name for name in self._beans.components if self._web.is_scanned(name)]
        are_controllers = all(self._beans.annotations(name).has("Controller") for name in self._controllers)
        is_at_home = all(name.startswith(home) for name in (*self._controllers, *scanned))
        is_one_visible = len(self._controllers) == 1 and self._catalog.is_visible(self._controllers[0], self._package)
        are_wanted = all(name in self._real or not self._beans.dependencies(name) for name in scanned)
        is_light = not any(self._web.is_heavy(name) or name in self._adjustments.left_out for name in scanned)
        return (
            are_controllers
            and is_at_home
            and is_one_visible
            and are_wanted
            and is_light
            and not self._needs_usual_names
        )

    def _needs_class_proxies(self) -> bool:
        """Without this, method security or validation hides a controller's mappings behind its interface."""
        infos = filter(None, map(self._catalog.find, self._controllers))
        has_interface = any(self._catalog.headers[info.name].supertypes[1:] for info in infos)
        return (has_interface or self._adjustments.proxies_classes) and self._catalog.find(_AOP) is not None

    def _spies(self) -> Iterator[Spy]:
        calls = [step for step in self._reach.steps("call") if step.name in self._beans.libraries.needs_connection]
        for name in sorted(self._real):
            inherited = {step.name for step in calls if self._beans.is_subtype(name, step.owner)}
            inherited -= {code.name for code in self._catalog.code(name)}
            if (inherited or name in self._adjustments.spied) and self._catalog.is_visible(name, self._package):
                yield Spy(self._field_of_bean(name).field, JavaType(name), tuple(sorted(inherited)))

    def _inner_clients(self) -> Iterator[InnerClient]:
        for name in sorted(self._real):
            is_usable = name in self._reach.classes and self._catalog.is_visible(name, self._package)
            if is_usable and (fields := self._beans.own_clients(name)):
                owner = self._field_of_bean(name)
                yield from (InnerClient(owner, f.name, self._mocks.field_for(JavaType(f.erased))) for f in fields)

    def _kept_fields(self) -> Iterator[KeptField]:
        for owner, name in changed_static_fields(self._catalog, self._reach, self._real):
            is_real = owner in self._real or owner not in self._beans.components
            if is_real and owner not in self._statics and self._catalog.is_visible(owner, self._package):
                yield KeptField(owner, name, self._restorer_of(owner, name))
        for owner, name in sorted(self._adjustments.changed_fields):
            if owner in self._real and self._catalog.is_visible(owner, self._package):
                yield KeptField(owner, name, self._restorer_of(owner, name), self._field_of_bean(owner))

    def _restorer_of(self, owner: str, name: str) -> str:
        noun = name.title().replace("_", "") if name.isupper() else capitalized(name)
        return self._mocks.field_for(JavaType(owner), f"restore{noun}").field

    def _field_of_bean(self, name: str) -> Mock:
        if name not in self._bean_fields:
            self._bean_fields[name] = self._mocks.field_for(JavaType(name))
        return self._bean_fields[name]

    def _properties(self) -> dict[str, str]:
        switches = {}
        for controller in self._controllers:
            condition = self._beans.annotations(controller).get("ConditionalOnProperty")
            for key in condition["name"] or condition["value"] if condition else ():
                assert condition is not None
                switches[".".join(filter(None, [condition["prefix"].rstrip("."), key]))] = (
                    condition["havingValue"] or "true"
                )
        return (
            self._beans.libraries.properties
            | switches
            | self._adjustments.properties
            | dict(self._module.settings.properties)
        )

    def _profiles(self) -> tuple[str, ...]:
        wanted = (self._beans.annotations(controller).text("Profile") for controller in self._controllers)
        return tuple(sorted({profile for profile in wanted if re.fullmatch(r"[\w-]+", profile)}))
