"""What the worker saw while a case ran, and what it knows of the open context."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autotest.jvm.protocol.coverage import Comparison, Coverage, read_comparison, read_coverage
from autotest.jvm.protocol.environments import Influences, read_influences
from autotest.jvm.protocol.mock_calls import AnsweredRow, CallKey, MockQuestion, read_call_key, read_question, read_row
from autotest.jvm.protocol.snapshots import Snapshot, read_named_snapshots, read_snapshots
from autotest.jvm.thrown import Causes, StopKind, read_causes


class AsyncState(enum.Enum):
    """Whether the handler answered asynchronously, and how far it got."""

    NONE = "none"
    COMPLETED = "completed"
    OPEN = "open"  # a stream, or a result that did not come in time


class BindingError(NamedTuple):
    """An error that binding or validation found in a request."""

    attribute: str  # the name of the bound object
    field: str  # empty for an error about the object as a whole
    code: str  # such as "NotBlank" or "typeMismatch"


class BeanField(NamedTuple):
    """A field of one of the project's beans."""

    owner: str  # the bean's class
    name: str


@dataclass(frozen=True, slots=True)
class Response:
    """What came back for the request of one step."""

    status: int = 0  # 0 where no response came
    content_type: str | None = None
    redirect: str | None = None
    body: str | None = None  # None for a page, a stream and a very long body
    body_length: int = 0  # in bytes
    is_page: bool = False  # whether the handler gave a model and a view
    view: str | None = None
    texts: tuple[str, ...] = ()  # the names under which a page or the next one gets a text
    html: str = ""  # of a page that was rendered; only in detail
    async_state: AsyncState = AsyncState.NONE
    errors: tuple[BindingError, ...] = ()
    resolved: Causes = ()  # the exception that Spring or a handler turned into this response
    escaped: Causes = ()  # the exception that came in place of a response
    # Spring MVC reports the rest only for a run in detail.
    session: str | None = field(default=None, compare=False)  # names what a POST left in the HTTP session
    headers: Mapping[str, str] = field(default_factory=dict)
    flash: Mapping[str, Snapshot | None] = field(default_factory=dict)
    model: Mapping[str, Snapshot | None] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Observation:
    """What happened in one case.

    The last step is the one under test: `has_entered`, `coverage` and `comparisons` are about it alone. The calls of
    mocks are those of all steps, since a test must stub them all.
    """

    responses: tuple[Response, ...] = ()  # one for each step
    has_entered: bool = False  # whether the request reached the handler
    calls: tuple[CallKey, ...] = ()  # in order, with repeats
    calls_before_handler: int = 0  # how many of them came first, from filters, interceptors and the like
    late_calls: frozenset[CallKey] = frozenset()  # made by work that a response did not wait for
    arguments: tuple[tuple[Snapshot | None, ...], ...] = ()  # of each call; only for a run in detail
    rows: tuple[AnsweredRow, ...] = ()  # likewise
    # Only on request: the calls of spies that ran for real, with the likeliest cause of a failure first.
    spy_calls: tuple[MockQuestion, ...] = ()
    coverage: Coverage = field(default_factory=Coverage)
    comparisons: tuple[Comparison, ...] = ()  # only for a run in detail
    stopped: Causes = ()  # the guard's error, also where the project's code caught it
    caught: Causes = field(default=(), compare=False)  # the last that the handler's code caught; only in detail
    mistake: Causes = ()  # the latest one, such as a null pointer, that a `catch` of all exceptions took
    mistake_caught_in: str = ""  # the class of that `catch`
    lost: StopKind | None = None  # how the case took the JVM with it; nothing else is known then
    changed_fields: tuple[BeanField, ...] = ()  # what the case left changed in beans, and the worker put back
    influences: Influences = field(default_factory=Influences)
    # The project's methods that ran for the first time since the answers were forgotten, as "class.name".
    new_methods: tuple[str, ...] = field(default=(), compare=False)

    @property
    def response(self) -> Response:
        """The response to the step under test; an empty one if the JVM was lost."""
        return self.responses[-1] if self.responses else Response()


@dataclass(frozen=True, slots=True)
class Route:
    """A handler method with its paths as the open context maps them."""

    controller: str
    method: str
    paths: tuple[str, ...]


def read_observation(raw: dict[str, Any]) -> Observation:
    return Observation(
        responses=tuple(_read_response(response) for response in raw["responses"]),
        has_entered=raw["entered"],
        calls=tuple(read_call_key(key) for key in raw["calls"]),
        calls_before_handler=raw["callsBeforeHandler"],
        late_calls=frozenset(read_call_key(key) for key in raw["lateCalls"]),
        arguments=tuple(read_snapshots(passed) for passed in raw.get("arguments", ())),
        rows=tuple(read_row(row) for row in raw.get("rows", ())),
        spy_calls=tuple(read_question(call) for call in raw.get("spyCalls", ())),
        coverage=read_coverage(raw["coverage"]),
        comparisons=tuple(read_comparison(comparison) for comparison in raw["comparisons"]),
        stopped=read_causes(raw["stopped"]),
        caught=read_causes(raw["caught"]),
        mistake=read_causes(raw["mistake"]),
        mistake_caught_in=raw["mistakeCaughtIn"],
        changed_fields=tuple(BeanField(owner, name) for owner, name in raw["changedFields"]),
        influences=read_influences(raw["influences"]),
        new_methods=tuple(raw["newMethods"]),
    )


def read_route(raw: list[Any]) -> Route:
    controller, method, paths = raw
    return Route(controller, method, tuple(paths))


def _read_response(raw: dict[str, Any]) -> Response:
    return Response(
        status=raw.get("status", 0),
        content_type=raw.get("contentType"),
        redirect=raw.get("redirect"),
        body=raw.get("body"),
        body_length=raw.get("bodyLength", 0),
        is_page="view" in raw,
        view=raw.get("view"),
        html=raw.get("html", ""),
        texts=tuple(raw.get("texts", ())),
        async_state=AsyncState(raw.get("async", "none")),
        errors=tuple(BindingError._make(error) for error in raw.get("errors", ())),
        resolved=read_causes(raw.get("resolved")),
        escaped=read_causes(raw.get("escaped")),
        session=raw.get("session"),
        headers=raw.get("headers", {}),
        flash=read_named_snapshots(raw.get("flash", {})),
        model=read_named_snapshots(raw.get("model", {})),
    )
