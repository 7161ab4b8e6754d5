"""Says why a module's whole application does not start, and what the user can set."""

import dataclasses

from autotest.database.schema_sources import SchemaSource
from autotest.database.server_jars import missing_platform, server_jars
from autotest.database.servers import Servers, has_jar
from autotest.engine.reasons import locate
from autotest.graph.project import ProjectGraph
from autotest.jvm.client import JvmLost
from autotest.jvm.thrown import Causes
from autotest.model.module_build import ModuleBuild
from autotest.model.results import MachineFault, Reason
from autotest.spring.contexts.application_learning import is_database_failure, is_server_failure
from autotest.spring.module_model import ModuleModel

_CODE = "application-not-started"
_LONGEST_CAUSE = 400
_OTHER_DATABASE = "If a profile uses PostgreSQL, MySQL, MariaDB, H2 or SQLite, set `profiles` to it in autotest.toml."


def obstacle(build: ModuleBuild, module: ModuleModel, servers: Servers) -> Reason | None:
    """What rules a start out, without trying one."""
    if module.dialect.is_reactive:
        return Reason(_CODE, "Flow tests need Spring MVC, and this module uses WebFlux.", "Use the other depths.")
    if not module.beans.applications:
        message = "The module has no @SpringBootApplication class, so there is no application to start."
        return Reason(_CODE, message, "Use the other depths for a library of controllers.")
    if servers.unsupported:
        return Reason(_CODE, f"There is no throw-away server for {servers.unsupported}.", _OTHER_DATABASE)
    if machine := missing_platform(servers):
        message = f"The throw-away servers that this module needs do not run on {machine}."
        return MachineFault(_CODE, message, "Run on Linux on x86-64, as in WSL or a container.")
    if absent := [jar.artifact for jar in server_jars(servers) if not has_jar(build.libraries, jar.artifact)]:
        return Reason(_CODE, f"The test class path lacks {', '.join(absent)}.", "Pass --add-test-deps.")
    return None


def expects_tables(module: ModuleModel, servers: Servers) -> bool:
    """Whether some bean talks to the database. A driver may be on the class path for no reason."""
    beans = module.beans
    needed = {each.type.name for name in beans.components for each in beans.dependencies(name)}
    clients = (info for info in map(module.catalog.find, needed) if info and beans.is_client(info))
    stores = ("org.springframework.jdbc.", "javax.sql.", "org.springframework.data.repository.", "org.jooq.")
    return servers.product is not None and any(
        info.name.endswith(("Mapper", "EntityManager")) or any(name.startswith(stores) for name in info.supertypes)
        for info in clients
    )


def no_schema() -> Reason:
    return Reason(
        _CODE,
        "The database has no tables: no migrations, schema.sql, SQL dump or JPA entities were found.",
        "In autotest.toml, set `spring.sql.init.schema-locations` under `properties` to the script that makes them.",
    )


def start_failed(graph: ProjectGraph, source: SchemaSource, causes: Causes) -> Reason:
    """Explains a start that failed with these exceptions."""
    cause = str(causes[-1])[:_LONGEST_CAUSE]
    if is_server_failure(causes):
        remedy = "Install the program or library that this names. If you run as root, try another user."
        return MachineFault(_CODE, causes[-1].message or cause, remedy)
    if causes[0].is_harm:
        message = f"At start-up or shutdown, the application reaches beyond the test ({causes[0].guard}): "
        remedy = "In autotest.toml, switch that off under `properties`, or name its bean under `mock`."
        reason = Reason(_CODE, f"{message}{causes[0].message}", remedy)
    elif is_database_failure(causes):
        remedy = "In autotest.toml, set the `profiles` or `properties` with which it starts on an empty database."
        reason = Reason(_CODE, f"The application does not start on the schema from {source.label}: {cause}", remedy)
    else:
        remedy = "In autotest.toml, set the missing `properties` or `profiles`, or name the failing bean under `mock`."
        reason = Reason(_CODE, f"The application does not start: {cause}", remedy)
    file, line = locate(graph, (frame for thrown in reversed(causes) for frame in thrown.frames))
    reason = dataclasses.replace(reason, file=file, line=line)
    is_machines = any(thrown.is_a(JvmLost.__name__, "OutOfMemoryError") for thrown in causes)
    return MachineFault(**dataclasses.asdict(reason)) if is_machines else reason
