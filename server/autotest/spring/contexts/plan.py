"""A test context as data: which beans are real, which are mocks, and what is set around them."""

from dataclasses import dataclass, field

from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType
from autotest.spring.contexts.levels import ContextLevel


@dataclass(frozen=True, slots=True)
class Mock:
    field: str
    type: JavaType
    bean_name: str = ""

    @property
    def is_builder(self) -> bool:
        """Then start-up chains calls on it, before any test can stub them."""
        return self.type.simple_name.endswith("Builder")


@dataclass(frozen=True, slots=True)
class Spy:
    """A real bean that a test can answer for, call by call."""

    field: str
    type: JavaType
    methods: tuple[str, ...]  # inherited ones that need a connection: they answer true in every test


@dataclass(frozen=True, slots=True)
class InnerClient:
    """A client that a real bean builds for itself, and that the test replaces with a mock."""

    owner: Mock  # the bean, and the test's field for it
    field: str
    mock: Mock


@dataclass(frozen=True, slots=True)
class KeptField:
    """A field that requests change, and that each test puts back."""

    owner: str
    name: str
    restorer: str  # the test's field
    bean: Mock | None = None  # the test's field for the owner; None for a static field


@dataclass(frozen=True, slots=True)
class ContextPlan:
    level: ContextLevel
    controllers: tuple[str, ...]
    beans: tuple[str, ...]  # the real ones, apart from the controllers
    scanned: frozenset[str]  # those of them that the slice finds by itself
    mocks: tuple[Mock, ...]
    static_mocks: tuple[Mock, ...]
    spies: tuple[Spy, ...]
    inner_clients: tuple[InnerClient, ...]
    kept_fields: tuple[KeptField, ...]
    bound_properties: tuple[str, ...]  # classes for @EnableConfigurationProperties
    auto_configurations: tuple[str, ...]
    properties: tuple[tuple[str, str], ...]
    profiles: tuple[str, ...]
    has_filters: bool
    has_security_chain: bool  # requests pass through Spring Security's filters
    set_up: tuple[Expression, ...]
    clean_up: tuple[Expression, ...]

    @property
    def plain_mocks(self) -> tuple[Mock, ...]:
        return (*self.mocks, *(client.mock for client in self.inner_clients))

    @property
    def injected_beans(self) -> tuple[Mock, ...]:
        """The real beans that the set-up needs, apart from the spies."""
        beans = (*(client.owner for client in self.inner_clients), *(kept.bean for kept in self.kept_fields))
        spied = {spy.field for spy in self.spies}
        return tuple(dict.fromkeys(bean for bean in beans if bean and bean.field not in spied))

    @property
    def needs_set_up(self) -> bool:
        parts = (self.set_up, self.static_mocks, self.inner_clients, self.kept_fields)
        return any(parts) or any(spy.methods for spy in self.spies)

    @property
    def needs_clean_up(self) -> bool:
        return bool(self.clean_up or self.kept_fields)

    @property
    def label(self) -> str:
        """The context's name in reports."""
        if self.level.includes_filters and not self.has_filters:
            return f"{self.level.value}-unfiltered"
        return self.level.value

    @property
    def rung(self) -> str:
        return self.level.value


@dataclass(slots=True)
class ContextAdjustments:
    """What failed starts have taught."""

    level: ContextLevel = ContextLevel.SLICE
    mocks: dict[JavaType, str] = field(default_factory=dict)  # with the bean's name, where that matters
    added: list[str] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)  # never real: mocked where something needs them
    static_mocks: set[str] = field(default_factory=set)
    spied: set[str] = field(default_factory=set)  # real beans that some endpoint's requests never get through
    changed_fields: set[tuple[str, str]] = field(default_factory=set)  # of beans, by class and name
    properties: dict[str, str] = field(default_factory=dict)
    proxies_classes: bool = False

    def lower_level(self) -> bool:
        """Moves to the next level down. Returns False if there is none."""
        lower = self.level.lower
        if lower is None:
            return False
        self.level = lower
        return True
