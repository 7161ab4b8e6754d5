"""Plans the context that holds the whole application, on throw-away servers."""

import re
from dataclasses import dataclass

from autotest.database.schema_sources import SchemaSource, schemas_to_create
from autotest.database.servers import Servers
from autotest.jvm.classes import InstructionKind
from autotest.model.expressions import Call, Expression, Member
from autotest.model.java_types import package_of
from autotest.secrecy.module_settings import EffectiveSettings
from autotest.spring.contexts.application_mocks import OutboundClients
from autotest.spring.contexts.application_settings import made_up_for_application
from autotest.spring.contexts.levels import ContextLevel
from autotest.spring.contexts.mock_fields import FieldNames
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.file_folders import EMPTY_TEMPORARY_FOLDER, TEMPORARY_FOLDER
from autotest.spring.module_model import ModuleModel

CONTEXT_FIELD = "flowContext"  # of the base class; it holds what resets the application

# The tests give these the values of the throw-away servers once those run.
_SET_AT_START = re.compile(
    r"(?i)spring\.(datasource|flyway|liquibase|(data\.)?redis)\.(.*\.)?(url|jdbc-?url|user(name)?|password|host|port)"
)

# Flows wait for background work by watching thread pools, and virtual threads have none.
_VIRTUAL_THREADS = "spring.threads.virtual.enabled"

_BCRYPT = "org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder"


@dataclass(frozen=True, slots=True, kw_only=True)
class ApplicationPlan:
    """Everything that is needed to write the classes which start the application."""

    context: ContextPlan
    application: str  # its Boot class
    servers: Servers
    schema_source: SchemaSource
    schemas: tuple[str, ...]  # to create before anything else runs
    own_packages: tuple[str, ...]  # each ends in a dot
    static_holders: tuple[str, ...]  # the classes whose static fields change once a context starts
    background_starters: tuple[str, ...]  # names of beans
    encoder_holders: tuple[str, ...] = ()  # the classes that make a BCrypt encoder for a static field


def plan_application(
    module: ModuleModel,
    application: str,
    settings: EffectiveSettings,
    servers: Servers,
    schema_source: SchemaSource,
    adjustments: ContextAdjustments,
) -> ApplicationPlan:
    beans = module.beans
    clients = OutboundClients(module, settings, adjustments)
    names = FieldNames()
    names.take(CONTEXT_FIELD)
    mocks = clients.mocks(names)
    folders = {key: TEMPORARY_FOLDER for name in clients.real for key in beans.folder_settings(name)}
    properties = {
        **made_up_for_application(module, settings, clients.real),
        **folders,
        **beans.libraries.properties,
        **beans.libraries.application_properties(),
        **({_VIRTUAL_THREADS: "false"} if _VIRTUAL_THREADS in settings.values else {}),
        **schema_source.properties,
        **adjustments.properties,
        **module.settings.properties,
    }
    set_up: list[Expression] = [Call(Member(CONTEXT_FIELD), "reset")]
    if folders:
        set_up.append(EMPTY_TEMPORARY_FOLDER)
    controllers = [name for name in clients.real if beans.annotations(name).has("Controller")]
    context = ContextPlan(
        level=ContextLevel.APPLICATION,
        controllers=tuple(sorted(controllers)),
        beans=tuple(sorted(set(clients.real).difference(controllers))),
        scanned=frozenset(clients.real),
        mocks=mocks,
        static_mocks=(),
        spies=(),
        inner_clients=clients.inner_clients(names),
        restored_fields=(),
        bound_properties=(),
        auto_configurations=(),
        properties=tuple(sorted(item for item in properties.items() if not _SET_AT_START.fullmatch(item[0]))),
        profiles=module.settings.profiles,
        runs_services=True,
        has_filters=True,
        has_security_chain=module.dialect.has_security,
        set_up=tuple(set_up),
        clean_up=(),
    )
    return ApplicationPlan(
        context=context,
        application=application,
        servers=servers,
        schema_source=schema_source,
        schemas=schemas_to_create(servers, settings),
        own_packages=_own_packages(module),
        static_holders=_static_holders(module),
        background_starters=beans.libraries.background_starters,
        encoder_holders=_encoder_holders(module),
    )


def _own_packages(module: ModuleModel) -> tuple[str, ...]:
    packages = {package_of(name) + "." for name in module.catalog.headers if package_of(name)}
    return tuple(sorted(name for name in packages if not name.startswith(tuple(packages - {name}))))


def _static_holders(module: ModuleModel) -> tuple[str, ...]:
    """The classes whose static fields are assigned outside their initialisers, and the beans with static stores."""
    catalog = module.catalog
    holders = set(module.beans.libraries.static_holders)
    for name in catalog.headers:
        for code in catalog.code(name):
            if code.name == "<clinit>" or code.name.startswith("$"):
                continue
            for each in code.instructions:
                is_store = each.kind is InstructionKind.GET_STATIC and _is_changeable(each.descriptor)
                is_assigned = each.kind is InstructionKind.PUT_STATIC
                if catalog.owns(each.owner) and (is_assigned or (is_store and each.owner in module.beans.components)):
                    holders.add(each.owner)
    return tuple(sorted(holders))


def _encoder_holders(module: ModuleModel) -> tuple[str, ...]:
    catalog = module.catalog
    initializers = (code for name in catalog.headers for code in catalog.code(name) if code.name == "<clinit>")
    return tuple(
        sorted(code.owner for code in initializers if any(each.owner == _BCRYPT for each in code.instructions))
    )


def _is_changeable(descriptor: str) -> bool:
    return re.fullmatch(r"Ljava/util/[\w/]*(Map|List|Set|Queue|Deque|Atomic\w+);", descriptor) is not None
