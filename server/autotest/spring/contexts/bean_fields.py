"""Plans the fields through which a test works on real beans: spies, replaced clients, and state to restore."""

from collections.abc import Collection

from autotest.jvm.classes import STATIC, InstructionKind
from autotest.jvm.protocol import BeanField
from autotest.model.java_types import JavaType, capitalized
from autotest.spring.clocks import CLOCK
from autotest.spring.contexts.bean_selection import SelectedBeans
from autotest.spring.contexts.mock_fields import FieldNames
from autotest.spring.contexts.plan import InjectedBean, InnerClient, Mock, RestoredField, Spy
from autotest.spring.module_model import ModuleModel
from autotest.spring.static_state import changed_static_fields


class BeanFieldPlanner:
    """Gives each real bean at most one field, and none to a bean that the test's `package` cannot name."""

    def __init__(self, module: ModuleModel, selected: SelectedBeans, names: FieldNames, package: str | None) -> None:
        self._beans = module.beans
        self._catalog = module.catalog
        self._selected = selected
        self._names = names
        self._package = package
        self._injected: dict[str, InjectedBean] = {}

    def spies(self, requested: Collection[str]) -> tuple[Spy, ...]:
        """Spies on the `requested` beans, and on those that are called on an inherited method needing a connection."""
        calls = self._selected.reach.instructions(InstructionKind.CALL)
        connecting_calls = [call for call in calls if call.name in self._beans.libraries.direct_database_methods]
        spies = []
        for name in sorted(self._selected.real):
            called = {call.name for call in connecting_calls if self._beans.is_subtype(name, call.owner)}
            inherited = called - {code.name for code in self._catalog.code(name)}
            if (inherited or name in requested) and self._is_visible(name):
                spies.append(Spy(self._inject(name).field, JavaType(name), tuple(sorted(inherited))))
        return tuple(spies)

    def inner_clients(self) -> tuple[InnerClient, ...]:
        """Replaces the clients that the beans which requests reach have built for themselves."""
        clients = []
        for name in sorted(self._selected.real):
            if name not in self._selected.reach.classes or not self._is_visible(name):
                continue
            for field in self._beans.own_clients(name):
                owner = self._inject(name)
                mock = Mock(self._names.take(field.erased), JavaType(field.erased))
                clients.append(InnerClient(owner, field.name, mock))
        return (*clients, *self._clocks())

    def _clocks(self) -> tuple[InnerClient, ...]:
        """Replaces the real clocks: one that start-up needs, and one that a bean has made for itself."""
        mocks = self._selected.mocks.as_fields(self._selected.real, FieldNames())
        has_mock_bean = any(mock.type.name == CLOCK for mock in mocks)
        clocks = []
        for name in sorted(self._selected.real):
            info = self._catalog.find(name)
            if info is None or name not in self._selected.reach.classes or not self._is_visible(name):
                continue
            if has_mock_bean and any(each.type.name == CLOCK for each in self._beans.dependencies(name)):
                continue
            for field in info.fields:
                if field.erased == CLOCK and not field.modifiers & STATIC:
                    owner = self._inject(name)
                    mock = Mock(self._names.take(CLOCK, owner.field + capitalized(field.name)), JavaType(CLOCK))
                    clocks.append(InnerClient(owner, field.name, mock))
        return tuple(clocks)

    def restored_fields(self, changed_by_requests: Collection[BeanField]) -> tuple[RestoredField, ...]:
        """Restores the static fields that the code changes, and the beans' fields that requests were seen to change."""
        selected = self._selected
        kept = []
        for owner, name in changed_static_fields(self._catalog, selected.reach, selected.real):
            is_real = owner in selected.real or owner not in self._beans.components
            if is_real and owner not in selected.static_mocks and self._is_visible(owner):
                kept.append(RestoredField(owner, name, self._restorer_name(owner, name)))
        for owner, name in sorted(changed_by_requests):
            if owner in selected.real and self._is_visible(owner):
                kept.append(RestoredField(owner, name, self._restorer_name(owner, name), self._inject(owner)))
        return tuple(kept)

    def _restorer_name(self, owner: str, field: str) -> str:
        noun = field.title().replace("_", "") if field.isupper() else capitalized(field)
        return self._names.take(owner, f"restore{noun}")

    def _inject(self, name: str) -> InjectedBean:
        if name not in self._injected:
            self._injected[name] = InjectedBean(self._names.take(name), JavaType(name))
        return self._injected[name]

    def _is_visible(self, name: str) -> bool:
        return self._catalog.is_visible(name, self._package)
