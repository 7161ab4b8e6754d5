"""Finds what must be a mock when the whole application runs: the clients whose calls would leave the machine."""

import re
from collections.abc import Collection

from autotest.database.servers import setting
from autotest.jvm.classes import FINAL, InstructionKind
from autotest.model.java_types import JavaType
from autotest.secrecy.module_settings import EffectiveSettings
from autotest.spring.contexts.mock_fields import FieldNames, NeededMocks
from autotest.spring.contexts.plan import ContextAdjustments, InjectedBean, InnerClient, Mock
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited


class OutboundClients:
    """Chooses the mocks of one module's application."""

    def __init__(self, module: ModuleModel, settings: EffectiveSettings, adjustments: ContextAdjustments) -> None:
        self._module = module
        self._beans = module.beans
        self._catalog = module.catalog
        self._settings = settings
        self._adjustments = adjustments
        self.real = [name for name in self._beans.components if not self._is_replaced(name)]

    def mocks(self, names: FieldNames) -> tuple[Mock, ...]:
        needed = NeededMocks(self._catalog)
        for name in self._beans.components:
            if name not in self.real:
                needed.add(JavaType(name))
        for name in self.real:
            for dependency in self._beans.dependencies(name):
                wanted = dependency.type
                if not dependency.is_gathered and self._is_mocked_client(wanted.name):
                    for bean_name in self._bean_names(wanted.name) or [dependency.qualifier]:
                        needed.add(wanted, bean_name, dependency.name)
        for java_type, bean_name in self._adjustments.mocks.items():
            needed.add(java_type, bean_name)
        for name in self._identity_servers():
            needed.add(JavaType(name))
        return needed.as_fields(self.real, names)

    def inner_clients(self, names: FieldNames) -> tuple[InnerClient, ...]:
        """The clients that real beans have built for themselves."""
        clients = []
        for name in sorted(self.real):
            if not self._catalog.is_visible(name, None) or self._beans.annotations(name).has("Configuration"):
                continue
            fields = [field for field in self._beans.own_clients(name) if self._is_mocked_client(field.erased)]
            if fields:
                owner = InjectedBean(names.take(name), JavaType(name))
                for field in fields:
                    mock = Mock(names.take(field.erased), JavaType(field.erased))
                    clients.append(InnerClient(owner, field.name, mock))
        return tuple(clients)

    def _is_replaced(self, component: str) -> bool:
        """Whether the bean is a mock, because it only talks to another server or because it was named as one."""
        settings = self._module.settings
        if settings.keeps_real(component) or not can_mock(self._module, component):
            return False
        if component in self._adjustments.left_out:
            return True
        if self._uses_local_store(component):
            return False  # `mock` in autotest.toml may name repositories for the other depths
        is_named = any(map(settings.mocks, filter(self._catalog.owns, self._beans.components[component].supertypes)))
        return is_named or (self._beans.is_boundary(component) and self._reaches_out(component))

    def _uses_local_store(self, component: str) -> bool:
        needed = (self._catalog.find(each.type.name) for each in self._beans.dependencies(component))
        return any(info and self._beans.is_client(info) and not self._is_remote(info.name) for info in needed)

    def _reaches_out(self, component: str) -> bool:
        if any(self._is_remote(each.type.name) for each in self._beans.dependencies(component)):
            return True
        code = code_with_inherited(self._catalog, component)
        reach = Reach(self._catalog, code, lambda other: other in self._beans.components)
        calls = reach.instructions(InstructionKind.CALL, InstructionKind.STATIC_CALL)
        return any(f"{call.owner}.{call.name}".startswith(self._beans.libraries.outbound) for call in calls)

    def _is_remote(self, name: str) -> bool:
        """Whether the type is a library's client of another server, or an interface for which a library makes one."""
        info = self._catalog.find(name)
        if info is None or name in self._beans.components:
            return False
        outbound = self._beans.libraries.outbound
        if self._catalog.owns(name) and info.is_interface:
            declared = [info.annotations, *(method.annotations for method in info.methods)]
            if any(self._catalog.expanded(annotations).has(*outbound) for annotations in declared):
                return True
        return any(supertype.startswith(outbound) for supertype in info.supertypes) and self._beans.is_client(info)

    def _is_mocked_client(self, name: str) -> bool:
        """Builders and factories stay real, since start-up uses them. The client that they make is replaced."""
        is_client = self._is_remote(name) and not re.search(r"(Builder|Factory|Properties|Converter|Admin)$", name)
        is_client |= self._is_named_product(name)
        return is_client and not self._module.settings.keeps_real(name) and can_mock(self._module, name)

    def _is_named_product(self, name: str) -> bool:
        """Whether autotest.toml asks for a mock of what a `@Bean` method makes, as it may for an unknown client."""
        info = self._catalog.find(name)
        is_named = info is not None and self._module.settings.mocks(name) and not self._beans.is_client(info)
        return is_named and bool(self._beans.producers(name))

    def _bean_names(self, wanted: str) -> Collection[str]:
        """Where the project makes several beans of the type, each needs a mock of its own."""
        methods = [each.method for each in self._beans.factory_methods]
        making = [method for method in methods if self._beans.is_subtype(method.returns.name, wanted)]
        names = [method.annotations.text("Bean", "name", "value") or method.name for method in making]
        return names if len(names) > 1 else ()

    def _identity_servers(self) -> list[str]:
        """The security beans that the settings would have built from another server's answers."""
        keys = [key for key in self._settings.values if setting(self._settings, key)]
        return [
            name
            for name, pattern in self._beans.libraries.remote_by_setting.items()
            if ("Reactive" not in name or self._module.dialect.is_reactive)
            and self._catalog.find(name)
            and any(re.fullmatch(pattern, key) for key in keys)
        ]


def can_mock(module: ModuleModel, name: str) -> bool:
    """Whether the tests can put a mock in the place of this class's bean, and still test the application."""
    info = module.catalog.find(name)
    if info is None or not module.catalog.is_visible(name, None):
        return False
    if module.beans.annotations(name).has("Controller", "SpringBootConfiguration"):
        return False
    return not info.modifiers & FINAL or module.dialect.can_mock_statics
