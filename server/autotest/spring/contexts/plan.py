"""A test context as data: which beans are real, which are mocks, and what is set up around each test."""

from dataclasses import dataclass, field

from autotest.jvm.protocol import BeanField
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType
from autotest.spring.clocks import CLOCK
from autotest.spring.contexts.levels import ContextLevel
from autotest.spring.thread_values import ThreadValue


@dataclass(frozen=True, slots=True)
class Mock:
    """A field of the test class that holds a mock."""

    field: str
    type: JavaType
    bean_name: str = ""  # empty where the type is enough to find the bean

    @property
    def is_builder(self) -> bool:
        """Whether start-up is likely to chain calls on it, before any test can stub them."""
        return self.type.simple_name.endswith("Builder")


@dataclass(frozen=True, slots=True)
class InjectedBean:
    """A field of the test class that holds a real bean, for the set-up to work on."""

    field: str
    type: JavaType


@dataclass(frozen=True, slots=True)
class Spy:
    """A field of the test class that holds a real bean on which a test can stub single methods."""

    field: str
    type: JavaType
    methods: tuple[str, ...]  # inherited ones that need a connection; every test stubs them to return true


@dataclass(frozen=True, slots=True)
class InnerClient:
    """A client that a real bean builds for itself, and that the test replaces with a mock."""

    owner: InjectedBean
    field: str  # the owner's field that holds the client
    mock: Mock


@dataclass(frozen=True, slots=True)
class RestoredField:
    """A field that requests change, and that is restored after each test."""

    owner: str
    name: str
    restorer: str  # the test's field for the code that restores it
    bean: InjectedBean | None = None  # None for a static field


@dataclass(frozen=True, slots=True)
class ContextPlan:
    """Everything that is needed to write a test class's annotations, fields and set-up."""

    level: ContextLevel
    controllers: tuple[str, ...]
    beans: tuple[str, ...]  # the real ones, apart from the controllers
    scanned: frozenset[str]  # the real beans that Boot's slice finds by itself
    mocks: tuple[Mock, ...]
    static_mocks: tuple[Mock, ...]
    spies: tuple[Spy, ...]
    inner_clients: tuple[InnerClient, ...]
    restored_fields: tuple[RestoredField, ...]
    bound_properties: tuple[str, ...]  # classes for @EnableConfigurationProperties
    auto_configurations: tuple[str, ...]
    properties: tuple[tuple[str, str], ...]  # keys and values
    profiles: tuple[str, ...]
    has_filters: bool
    has_security_chain: bool  # requests pass through Spring Security's filters
    set_up: tuple[Expression, ...]
    clean_up: tuple[Expression, ...]
    runs_services: bool
    has_interceptors: bool = True  # as far as the level has them
    loaded_first: tuple[str, ...] = ()  # the classes that a controller's condition looks for, mocked ones too
    thread_values: tuple[ThreadValue, ...] = ()  # those that the tests set
    has_body_advice: bool = True
    locators: tuple[str, ...] = ()  # the libraries' classes that keep the context in a static field

    @property
    def plain_mocks(self) -> tuple[Mock, ...]:
        """The mocks that are objects, as opposed to the static ones."""
        return (*self.mocks, *(client.mock for client in self.inner_clients))

    @property
    def clocks(self) -> tuple[str, ...]:
        """The fields that hold a mock of `Clock`."""
        return tuple(mock.field for mock in self.plain_mocks if mock.type.name == CLOCK)

    @property
    def injected_beans(self) -> tuple[InjectedBean, ...]:
        """The real beans that the set-up needs, apart from the spies, which have their fields already."""
        beans = [client.owner for client in self.inner_clients]
        beans += [kept.bean for kept in self.restored_fields if kept.bean]
        spied = {spy.field for spy in self.spies}
        return tuple(bean for bean in dict.fromkeys(beans) if bean.field not in spied)

    @property
    def needs_set_up(self) -> bool:
        if self.set_up or self.static_mocks or self.inner_clients or self.restored_fields or self.clocks:
            return True
        return any(spy.methods for spy in self.spies)

    @property
    def needs_clean_up(self) -> bool:
        return bool(self.clean_up or self.restored_fields)

    @property
    def label(self) -> str:
        """The context's name in reports."""
        if self.level.includes_filters and not self.has_filters:
            return f"{self.level.value}-unfiltered"
        return self.level.value

    @property
    def limits(self) -> tuple[str, ...]:
        """What the context leaves out of the application, by the codes that reports have for it."""
        is_left_out = {
            "database-mocked": self.level is not ContextLevel.APPLICATION,
            "aspects-off": self.level is not ContextLevel.APPLICATION,
            "services-mocked": not self.runs_services,
            "url-security-off": not self.has_filters,
            "interceptors-off": not (self.level.includes_filters and self.has_interceptors),
            "web-configuration-off": not self.level.includes_web_configuration,
            "advice-off": not self.level.includes_advice,
            "body-advice-off": not self.has_body_advice,
        }
        return tuple(code for code, applies in is_left_out.items() if applies)


@dataclass(slots=True)
class ContextAdjustments:
    """How a plan must differ from the first one, as learned from failed starts and from probing requests."""

    level: ContextLevel = ContextLevel.SLICE
    mocks: dict[JavaType, str] = field(default_factory=dict)  # missing beans, each with its name if that matters
    added: list[str] = field(default_factory=list)  # missing beans that can be real
    left_out: set[str] = field(default_factory=set)  # never real, and mocked where something needs them
    static_mocks: set[str] = field(default_factory=set)
    spied: set[str] = field(default_factory=set)  # real beans that some endpoint's requests never get through
    changed_fields: set[BeanField] = field(default_factory=set)
    properties: dict[str, str] = field(default_factory=dict)
    thread_values: set[ThreadValue] = field(default_factory=set)  # what the real interceptors and filters never set
    skips_interceptors: bool = False  # while the security filters stay on
    proxies_classes: bool = False  # Spring must proxy classes rather than their interfaces

    def lower_level(self) -> bool:
        """Moves to the next level down. Returns False if there is none."""
        lower = self.level.lower
        if lower is None:
            return False
        self.level = lower
        return True
