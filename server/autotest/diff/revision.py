"""One side of a diff: its private build, and the JVM in which one of its modules runs."""

import contextlib
import threading
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from autotest.audit.cache.result_cache import digest
from autotest.build.interface import Build, BuildOptions
from autotest.build.opener import MODULE_FAULT_CODES, open_build
from autotest.diff.edits import Side
from autotest.diff.model import DiffOptions
from autotest.diff.outcomes import Line
from autotest.diff.quick_build import QuickBuild, differing_sources
from autotest.diff.recording import Recordings
from autotest.diff.stages import WholeApplication, WithMocks
from autotest.engine.application import start_application
from autotest.graph.project import ProjectGraph
from autotest.jvm.catalog import Catalog
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.model.errors import AutotestError
from autotest.model.events import Event, Listener, Progressed
from autotest.model.module_build import ModuleBuild
from autotest.model.results import MachineFault, Reason
from autotest.secrecy.module_settings import ModuleSettings
from autotest.spring.contexts.live_context import LiveContext
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.project_settings import read_project_settings
from autotest.workspace.indexing import index_project

BASE = "the base"
HEAD = "the working tree"
_FAULTS_OF_THE_SOURCES = (*MODULE_FAULT_CODES, "bad-pom", "bad-build-script")
_RUN_AT_START = ("Configuration", "SpringBootApplication", "ConfigurationProperties", "Bean", "PostConstruct")


class Revision:
    """Nothing is built before it is needed. `name` is `BASE` or `HEAD`."""

    def __init__(self, name: str, root: Path, options: DiffOptions, listener: Listener, stop: threading.Event) -> None:
        self.name = name
        self.root = root
        self.stop = stop
        self._listener = listener
        self._options = BuildOptions(
            tool=options.build_tool,
            arguments=options.maven_arguments,
            timeout_seconds=options.maven_timeout_seconds,
            add_test_dependencies=True,  # to the private copy alone
            with_database=True,
            listener=self.tell,
            stop=stop,
        )
        self._resources = contextlib.ExitStack()
        self._build: Build | None = None
        self.lacks_servers: Reason | None = None

    def close(self) -> None:
        self._resources.close()

    def tell(self, event: Event) -> None:
        if isinstance(event, Progressed):
            event = Progressed(f"{event.stage} ({self.name})", event.detail, event.done, event.total)
        self._listener(event)

    @property
    def build(self) -> Build:
        self._build = self._build or self._resources.enter_context(open_build(self.root, self._options))
        return self._build

    def index(self) -> ProjectGraph:
        """Endpoints that a plugin writes are known only after a build."""
        tool = self._options.tool
        graph = index_project(self.root, build_tool=tool)
        generating = [each.name for each in graph.layout.modules if each.generators and each.in_build]
        built = [self.compile(module) for module in generating]
        return index_project(self.root, built_root=built[0].root, build_tool=tool) if built else graph

    def compile(self, module: str) -> ModuleBuild:
        try:
            return self.build.compile([module])[module]
        except AutotestError as error:
            if error.code == "dependency-unresolved" and self.lacks_servers is None:
                self.lacks_servers = MachineFault(error.code, error.message, error.remedy)
                self.build.leave_out_database()
                return self.compile(module)
            if self.name == BASE and error.code in _FAULTS_OF_THE_SOURCES:
                remedy = "Name a commit that builds with --base."
                raise AutotestError("base-not-built", f"The base cannot be built. {error.message}", remedy) from None
            raise


class RunningModule:
    """Each stage is started when it is first asked for. `changed_files` are those whose lines are to be watched."""

    def __init__(
        self, revision: Revision, side: Side, module: str, changed_files: Collection[str], recordings: Recordings
    ) -> None:
        self._recordings = recordings
        self.revision = revision
        self.side = side
        self.module = module
        self._changed_files = changed_files
        self._jvms: list[LiveContext] = []
        self._folders = contextlib.ExitStack()
        self._quick: QuickBuild | None = None
        # Python 3.11's `cached_property` would make one side wait for the other's start.
        self._application: WholeApplication | Reason | None = None
        self._with_mocks: WithMocks | None = None

    def close(self) -> None:
        for live in self._jvms:
            live.close()
        if self._quick:
            self._quick.live.close()
        self._folders.close()

    def compile_like(self, base: Revision) -> None:
        """Spares the build tool's run, if a `QuickBuild` gives the same. A first diff waits for the base anyway."""
        recordings = self._recordings
        if recordings.is_empty or recordings.compiles_alike is False:
            return
        sources = differing_sources(self.side.graph.layout, base.build.digests, self.revision.build.digests)
        if not sources:
            return
        folder = self._folders.enter_context(scratch_folder(cache_folder("scratch")))
        quick = self._quick = QuickBuild(base.build, base.compile(self.module), folder / "classes")
        quick.live.stop = self.revision.stop
        with contextlib.suppress(JvmLost, OperationFailed):  # as when an annotation processor fails
            if quick.covers(sources):
                self.revision.tell(Progressed("Compiling", "your changes"))
                recordings.compiles_alike = recordings.compiles_alike or quick.compiles_alike()
                if recordings.compiles_alike and quick.compile(self.revision.build):
                    self.revision.lacks_servers = base.lacks_servers
                    return
        quick.live.close()
        self._quick = None

    @property
    def application(self) -> WholeApplication | Reason:
        self._application = self._application or self._start_application()
        return self._application

    @property
    def with_mocks(self) -> WithMocks:
        if self._with_mocks is None:
            self._with_mocks = WithMocks(self._new_jvm(), self.side, self._file_of, self.revision.tell)
        return self._with_mocks

    @property
    def settings(self) -> dict[str, str]:
        """A digest of each setting that is in force."""
        build = self._jvms[-1].build
        values = ModuleSettings.of(build).effective(read_project_settings(build.root).profiles).values
        return {key: digest(value) for key, value in values.items()}

    def remember_classes(self) -> None:
        self._jvms[-1].remember_classes()

    def runnable_lines(self) -> Iterator[Line]:
        """The lines of the changed files that hold code, apart from what runs when the application starts."""
        catalog = Catalog(self._jvms[-1].request)
        for name in catalog.headers:
            file = self._file_of(name)
            info = catalog.find(name) if file else None
            if file is None or info is None or catalog.expanded(info.annotations).has(*_RUN_AT_START):
                continue
            at_start = {"<clinit>", *(each.name for each in info.methods if each.annotations.has(*_RUN_AT_START))}
            if info.is_enum or catalog.expanded(info.annotations).has("Component"):
                at_start.add("<init>")
            # Lombok and the compiler give the methods that they write the lines of a field or a class.
            lines = {line for code in catalog.code(name) if code.name not in at_start for line in code.lines}
            yield from ((file, line) for line in lines if self.side.graph.is_in_method(file, line))

    def _start_application(self) -> WholeApplication | Reason:
        live = self._new_jvm(for_application=True)
        started = time.time()
        tell = self.revision.tell
        application = self.revision.lacks_servers or start_application(live, self.side.graph, tell, self._read)
        if isinstance(application, Reason):
            return application
        return WholeApplication(application, self.side, self._file_of, started, tell)

    def _new_jvm(self, *, for_application: bool = False) -> LiveContext:
        for earlier in self._jvms:
            earlier.close()
        if self._quick is None:
            module, tool_jars = self.revision.compile(self.module), self.revision.build.tool_jars
            live = LiveContext(module, tool_jars, for_application=for_application)
        elif self._jvms:
            live = self._quick.new_jvm(for_application)
        else:
            live = self._quick.live
        live.stop = self.revision.stop
        self._jvms.append(live)
        return live

    def _file_of(self, class_name: str) -> str | None:
        file = self.side.graph.file_of(class_name.partition("$")[0]) if self._changed_files else None
        return file if file in self._changed_files else None

    def _read(self, file: str) -> str | None:
        """The support classes of the project's flow tests count, with the user's edits."""
        path = self.revision.root / file
        return path.read_text(self._jvms[-1].build.encoding, "replace") if path.is_file() else None
