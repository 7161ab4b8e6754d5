"""The two ways in which a revision runs: as the whole application, or controller by controller with mocks."""

import functools
import io
import pickle
import time
from collections.abc import Callable
from typing import Protocol

from autotest.diff.capture import flow_scripts, mocked_scripts
from autotest.diff.edits import Side
from autotest.diff.player import Player
from autotest.diff.routes import Route
from autotest.diff.scripts import Script
from autotest.engine.application import Application
from autotest.engine.containment import recording_failure
from autotest.engine.context_starter import is_generated_code
from autotest.engine.module_contexts import ModuleContexts
from autotest.engine.reasons import Blocked
from autotest.model.endpoint import Endpoint
from autotest.model.events import Listener, Progressed
from autotest.model.results import Reason
from autotest.search.core.context import SearchContext
from autotest.search.core.runner import CaseRunner
from autotest.search.flows.chains import Chains
from autotest.search.flows.discovery import Discovery
from autotest.search.flows.runner import Flows
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.live_context import LiveContext

FileOf = Callable[[str], str | None]  # names the changed file that holds a class


class Stage(Protocol):
    """A running revision of one module."""

    failures: dict[Endpoint, Reason]

    @property
    def player(self) -> Player:
        """It is good until the next search."""

    def runner_of(self, route: Route) -> CaseRunner | None:
        """Opens the route's context. None if it is not served, and then `failures` may say why."""

    def search(self, route: Route, seed: int) -> list[Script]: ...


class WholeApplication:
    """The stage with a real database."""

    def __init__(
        self, application: Application, side: Side, file_of: FileOf, started: float, listener: Listener
    ) -> None:
        self.failures: dict[Endpoint, Reason] = {}
        self.schema = {table.name: [column.name for column in table.columns] for table in application.tables}
        self._application = application
        self._endpoints = {
            key: each for key, each in side.endpoints.items() if key.module == application.live.build.name
        }
        self._routes = {endpoint: route for route, endpoint in self._endpoints.items()}
        self._listener = listener
        is_generated = functools.partial(is_generated_code, side.graph)
        self._flows = Flows(
            SearchContext(application.live, application.module, application.plan, None, is_generated), application
        )
        self._new_player = functools.partial(
            Player, self.runner_of, self._flows, file_of, started, application.shuffled_rows
        )
        self._player: Player | None = None
        self._has_world = False

    @property
    def player(self) -> Player:
        self._player = self._player or self._new_player()
        return self._player

    def runner_of(self, route: Route) -> CaseRunner | None:
        endpoint = self._endpoints.get(route)
        if endpoint and endpoint not in self.failures:
            with recording_failure(self.failures, endpoint):
                return self._flows.runner(endpoint)
        return None

    def search(self, route: Route, seed: int) -> list[Script]:
        self._take_database_back()
        if not self._has_world:
            self._discover()
        if self.runner_of(route):
            with recording_failure(self.failures, self._endpoints[route]):
                return flow_scripts(self._flows, self._endpoints[route], self._routes, seed)
        return []

    def export_world(self) -> bytes:
        """The set-ups, with routes in the place of endpoints. Empty before a search."""
        routes = self._routes

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: object) -> bytes | None:
                return pickle.dumps(routes[value]) if isinstance(value, Endpoint) else None

        data = io.BytesIO()
        Pickler(data).dump({name: value for name, value in vars(self._flows.world).items() if name != "tables"})
        return data.getvalue() if self._has_world else b""

    def import_world(self, data: bytes) -> None:
        """Spares finding the set-ups again. They must come from a revision with the same routes and tables."""
        endpoints = self._endpoints

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, route: bytes) -> Endpoint:
                return endpoints[pickle.loads(route)]

        if data and not self._has_world:
            vars(self._flows.world).update(Unpickler(io.BytesIO(data)).load())
            self._has_world = True

    def _take_database_back(self) -> None:
        """A player has kept its own states under the names of the search's."""
        if self._player:
            flows = self._flows
            flows.chains = Chains(flows.world, self._application, flows.context.executor, flows.send)
            flows.last_sender = None
            self._player = None

    def _discover(self) -> None:
        def contained(endpoint: Endpoint, work: Callable[[], None]) -> None:
            self._listener(Progressed("Finding out how to create data", endpoint.label))
            with recording_failure(self.failures, endpoint):
                work()

        served = [self._flows.runner(each) for route, each in self._endpoints.items() if self.runner_of(route)]
        Discovery(self._flows, served, contained).run()
        self._has_world = True


class WithMocks:
    """The stage for an application that does not start: real services, and mocks for all I/O."""

    def __init__(self, live: LiveContext, side: Side, file_of: FileOf, listener: Listener) -> None:
        self.failures: dict[Endpoint, Reason] = {}
        self._side = side
        self._contexts = ModuleContexts(
            live, depth=Depth.SERVICES, writes_support_classes=True, adjustments={}, listener=listener
        )
        self._runners: dict[Route, CaseRunner] = {}
        self._new_player = functools.partial(Player, self.runner_of, None, file_of, time.time())
        self._player: Player | None = None

    @property
    def player(self) -> Player:
        self._player = self._player or self._new_player()
        return self._player

    def runner_of(self, route: Route) -> CaseRunner | None:
        endpoint = self._side.endpoints.get(route)
        if endpoint and endpoint not in self.failures:
            with recording_failure(self.failures, endpoint):
                try:
                    selected = self._contexts.open_for(self._side.graph, endpoint.controller)
                except Blocked as blocked:
                    self.failures[endpoint] = blocked.reason
                    return None
                if route not in self._runners:
                    self._runners[route] = CaseRunner(selected.context, endpoint)
                return self._runners[route]
        return None

    def search(self, route: Route, seed: int) -> list[Script]:
        self._player = None
        if runner := self.runner_of(route):
            with recording_failure(self.failures, self._side.endpoints[route]):
                # What a search teaches its runner must not change how this side alone answers a script.
                return mocked_scripts(CaseRunner(runner.context, self._side.endpoints[route]), route, seed)
        return []
