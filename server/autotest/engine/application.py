"""Starts a module's whole application in the worker, and saves, restores and compares what it stores."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from autotest.database.schema_sources import SchemaSource, schema_sources
from autotest.database.servers import Servers, servers_for
from autotest.database.tables import read_tables, row_changes
from autotest.engine import application_reasons as reasons
from autotest.engine.context_starter import open_context
from autotest.engine.module_contexts import support_package_of
from autotest.engine.module_style import read_module_style
from autotest.graph.project import ProjectGraph
from autotest.jvm.catalog import Catalog
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.jvm.thrown import Causes
from autotest.model.events import Listener, Progressed
from autotest.model.expressions import Static
from autotest.model.results import Reason
from autotest.model.schema import Row, RowChange, Table
from autotest.model.test_naming import DATABASE_CLASS, FLOW_BASE_CLASS, TestNaming
from autotest.render.junit.application_classes import PROBE_CLASS, ApplicationClasses, renewed
from autotest.secrecy.module_settings import ModuleSettings
from autotest.spring.contexts.application import ApplicationPlan, plan_application
from autotest.spring.contexts.application_learning import is_database_failure, learn_from_failed_application
from autotest.spring.contexts.live_context import LiveContext, Skeleton
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.dialect import detect_dialect
from autotest.spring.module_model import ModuleModel, model_module
from autotest.system.project_settings import read_project_settings

_LOG = logging.getLogger(__name__)
_MOST_STARTS = 8


@dataclass(kw_only=True)
class Application:
    """A running application. A state is its rows, its keys in Redis and what its beans hold in memory.

    The state named "" is the one after start-up. Any other dies with its JVM, and then raises `KeyError`.
    """

    live: LiveContext
    module: ModuleModel
    plan: ContextPlan
    package: str  # of the support classes
    files: dict[str, str]  # the support classes as generated, to be merged
    merged_files: dict[str, str]  # the same, merged with the user's; these are compiled in the worker
    schema_source: str  # in words
    tables: tuple[Table, ...] = ()

    @property
    def base_class(self) -> str:
        return f"{self.package}.{FLOW_BASE_CLASS}"

    @property
    def database_class(self) -> str:
        return f"{self.package}.{DATABASE_CLASS}"

    def save(self, name: str) -> None:
        self._ask(PROBE_CLASS, "save", name)

    def restore(self, name: str) -> None:
        """Also clears the caches. Sequences go on from where they are."""
        if not self._ask(PROBE_CLASS, "restore", name):
            raise KeyError(name)

    def forget(self, name: str) -> None:
        self._ask(PROBE_CLASS, "forget", name)

    def rows(self) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = self._ask(DATABASE_CLASS, "contents")
        return rows

    def changes_since(self, name: str) -> tuple[RowChange, ...]:
        changed = self._ask(PROBE_CLASS, "changesSince", name)
        if changed is None:
            raise KeyError(name)
        tables = (table for table in self.tables if table.name in changed)
        return tuple(change for table in tables for change in row_changes(table, *changed[table.name]))

    @contextlib.contextmanager
    def shuffled_rows(self, seed: int) -> Iterator[None]:
        """Inside the block, a query with no order gives the rows in another one, where the database allows that."""
        self._ask(PROBE_CLASS, "shuffleRows", str(seed))
        try:
            yield
        finally:
            self._ask(PROBE_CLASS, "unshuffleRows")

    def _ask(self, owner: str, method: str, *arguments: str) -> Any:
        call = Static(f"{self.package}.{owner}", method, arguments)
        try:
            return self.live.value_of(call)
        except JvmLost:
            return self.live.value_of(call)  # which starts the application again


def start_application(
    live: LiveContext, graph: ProjectGraph, listener: Listener, read_file: Callable[[str], str | None]
) -> Application | Reason:
    """Returns the application with its context open in `live`, or why it does not start.

    `read_file` gives the support classes that the project has already, in which the user's edits count.
    """
    build = live.build
    catalog = Catalog(live.request)
    settings_files = ModuleSettings.of(build)
    module = model_module(catalog, detect_dialect(build, catalog), read_project_settings(build.root), settings_files)
    settings = settings_files.effective(module.settings.profiles)
    servers = servers_for(build.libraries, settings)
    if obstacle := reasons.obstacle(build, module, servers):
        return obstacle

    starter = _Starter(live, module, graph, servers, read_file)
    sources = schema_sources(build, servers.product, settings)
    adjustments = ContextAdjustments()
    failures: list[tuple[SchemaSource, Causes]] = []
    for _ in range(_MOST_STARTS):
        listener(Progressed("Starting Spring", f"the application ({servers.product or 'no database'})"))
        plan = plan_application(module, _boot_class(live, module), settings, servers, sources[0], adjustments)
        started = starter.start(plan)
        if isinstance(started, Application):
            if started.tables or not reasons.expects_tables(module, servers):
                return started
            if not sources[1:]:
                return reasons.start_failed(graph, *failures[0]) if failures else reasons.no_schema()
            sources.pop(0)
            continue
        _LOG.debug("application: %s", "; ".join(f"{str(each)[:300]} {each.frames[:1]}" for each in started[-3:]))
        if is_database_failure(started):
            failures.append((sources.pop(0), started))
            if not sources:
                return reasons.start_failed(graph, *failures[0])
        elif not learn_from_failed_application(module, adjustments, started):
            break
    causes = () if isinstance(started, Application) else started
    return reasons.start_failed(graph, sources[0], causes) if causes else reasons.no_schema()


def _boot_class(live: LiveContext, module: ModuleModel) -> str:
    """The module's own comes before that of a module which it depends on."""
    headers = module.catalog.headers
    siblings = [str(folder) for folder in live.build.class_folders[1:]]
    return min(module.beans.applications, key=lambda name: headers[name].folder in siblings)


class _Starter:
    """Writes the support classes for a plan, and opens their context."""

    def __init__(
        self,
        live: LiveContext,
        module: ModuleModel,
        graph: ProjectGraph,
        servers: Servers,
        read_file: Callable[[str], str | None],
    ) -> None:
        self._live = live
        self._module = module
        self._servers = servers
        self._read_file = read_file
        self._style = read_module_style(live.build)
        in_module = (endpoint for endpoint in graph.endpoints if endpoint.module == live.build.name)
        controllers = {endpoint.controller for endpoint in in_module if module.catalog.find(endpoint.controller)}
        self._package = support_package_of(sorted(controllers or module.beans.applications))

    def start(self, plan: ApplicationPlan) -> Application | Causes:
        build = self._live.build
        classes = ApplicationClasses(self._module, plan, self._package, build.encoding)
        sources = classes.sources()
        files = {TestNaming.file_for(build.test_source_folder, name): text for name, text in sources.items()}
        merged = {name: renewed(self._read_file(name), self._style.apply(text)) for name, text in files.items()}
        support = {name: text.lstrip("\ufeff") for name, text in merged.items()}
        support[f"{PROBE_CLASS}.java"] = classes.probe()
        skeleton = Skeleton(plan.context, self._package, classes.skeleton, needs_fresh_classes=True, support=support)
        if causes := open_context(self._live, skeleton):
            return causes
        application = Application(
            live=self._live,
            module=self._module,
            plan=plan.context,
            package=self._package,
            files=files,
            merged_files=merged,
            schema_source=plan.schema_source.label,
        )
        try:
            application.tables = self._tables()
        except OperationFailed as failed:
            return failed.causes
        return application

    def _tables(self) -> tuple[Table, ...]:
        def ask(method: str, *arguments: str) -> Any:
            return self._live.value_of(Static(f"{self._package}.{PROBE_CLASS}", method, arguments))

        product = self._servers.product
        return read_tables(ask("describe"), product, lambda sql: ask("query", sql)) if product else ()
