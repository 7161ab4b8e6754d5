"""Tells an audit at the default depth that the whole application could be tested. It starts no JVM."""

from collections.abc import Iterable

from autotest.database.server_jars import missing_platform
from autotest.database.servers import has_jar, servers_for
from autotest.graph.index import keys
from autotest.graph.project import ProjectGraph
from autotest.model.module_build import ModuleBuild
from autotest.secrecy.module_settings import ModuleSettings
from autotest.system.project_settings import read_project_settings


def flow_hint(graph: ProjectGraph, modules: Iterable[ModuleBuild]) -> str | None:
    """Gives one line if a module is a Spring MVC application whose database we can start."""
    names = [module.name for module in modules if _can_have_flows(graph, module)]
    if not names:
        return None
    application = "the whole application" if names == ["."] else f"the whole application of {', '.join(names)}"
    return f"--depth=application is available: it tests {application} on a throw-away database."


def _can_have_flows(graph: ProjectGraph, module: ModuleBuild) -> bool:
    index = graph.index
    applications = index.paths(keys.annotated_with("SpringBootApplication"))
    visible = (module.name, *graph.layout.module(module.name).dependencies)
    has_application = any(index.files[path].module.name in visible for path in applications)
    if not (has_application and has_jar(module.libraries, "spring-webmvc")):
        return False
    settings = ModuleSettings.of(module).effective(read_project_settings(graph.root).profiles)
    servers = servers_for(module.libraries, settings)
    return servers.product is not None and not servers.unsupported and not missing_platform(servers)
