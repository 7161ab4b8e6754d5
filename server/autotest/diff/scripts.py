"""A case as plain data, which can be sent to any revision."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

from autotest.audit.cache.result_cache import digest
from autotest.diff.model import SentRequest
from autotest.diff.routes import Route
from autotest.jvm.protocol import CallKey
from autotest.search.core.case import Case, Value
from autotest.search.flows.set_ups import Credential, Send
from autotest.search.flows.world import Chain
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.request import Request

_KEY = ("key",)


@dataclass(frozen=True)
class Message:
    """One request, spelled out. Only the mocks' answers that it sets have Java names."""

    route: Route
    request: Request  # with placeholders for what the chain brings about
    given: Case = field(default_factory=Case)  # the caller, the mocks' answers and the clock
    caller: str = ""  # in words
    signed_in_by: str = ""  # the set-up whose answer has the credential
    credential: Credential | None = None
    # Where it was found: its calls of mocks, and those of all the endpoint's cases. They tell which call is renamed.
    calls: tuple[CallKey, ...] = ()
    known_calls: frozenset[CallKey] = frozenset()
    results: Mapping[CallKey, tuple[ValueKind, Value]] = field(default_factory=dict)  # of its look-ups, usual ones too

    @cached_property
    def key(self) -> str:
        """Equal for two that send the same."""
        http = self.request.as_http()
        given = sorted(map(repr, self.given.items()))
        extras = (self.request.uploads, self.request.session, self.request.attributes)
        return digest(self.route, http, extras, given, self.signed_in_by, self.credential)

    @property
    def as_action(self) -> Send:
        """What stands for it in a chain."""
        return Send(self.route, Case({_KEY: self.key}))

    @property
    def shown(self) -> SentRequest:
        http = self.request.as_http()
        url = http.url
        for placeholder in self.request.carried:
            url = url.replace(quote(placeholder), placeholder)
        return SentRequest(http.verb, url, dict(http.headers), http.body, self.caller)


@dataclass(frozen=True)
class Script:
    """A request with all that comes before it."""

    message: Message
    chain: Chain = ()  # its set-ups name no endpoint's method, and no set-up outside the chain
    earlier: Mapping[str, Message] = field(default_factory=dict)  # the chain's requests, by key
    reads: tuple[Message, ...] = ()  # sent before and after it, to show a cache that goes stale
    conditions: tuple[str, ...] = ()  # how it differs from the endpoint's usual request
    tests_access: bool = False  # it differs from that only in its caller

    @cached_property
    def key(self) -> str:
        steps = [(each.set_up.name, each.set_up.table, each.set_up.actions) for each in self.chain]
        return digest(self.message.key, steps, [each.key for each in self.reads])

    @property
    def route(self) -> Route:
        return self.message.route

    @property
    def size(self) -> tuple[int, int, int]:
        """Lower for a script that is easier to follow."""
        return len(self.conditions), len(self.chain), len(self.message.request.body or "")

    @property
    def messages(self) -> list[Message]:
        """In the order in which they are sent, without the reads."""
        sends = (action for each in self.chain for action in each.set_up.actions if isinstance(action, Send))
        return [*(self.earlier[key_in(each.case)] for each in sends), self.message]


def key_in(case: Case) -> str:
    """The key of the message that a chain's action stands for."""
    return str(case[_KEY])
