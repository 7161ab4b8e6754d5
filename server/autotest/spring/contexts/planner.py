"""Plans a web slice: the selected beans, with the level, security, settings and set-up that they need."""

from collections.abc import Sequence

from autotest.jvm.classes import InstructionKind
from autotest.model.expressions import Expression, Static
from autotest.model.java_types import JavaType, package_of
from autotest.spring.contexts import conditions
from autotest.spring.contexts.bean_fields import BeanFieldPlanner
from autotest.spring.contexts.bean_selection import SelectedBeans, select_beans
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.made_up_settings import made_up_properties
from autotest.spring.contexts.mock_fields import FieldNames
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan, Mock
from autotest.spring.contexts.sharing import keeps_context_in_a_static_field
from autotest.spring.file_folders import EMPTY_TEMPORARY_FOLDER, TEMPORARY_FOLDER
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited, own_instructions
from autotest.spring.thread_values import ThreadValue, thread_values
from autotest.spring.web_layer import FILTERS, SECURITY_CHAINS, SECURITY_HOLDER

_AOP_CONFIGURATION = "org.springframework.boot.autoconfigure.aop.AopAutoConfiguration"


def plan_context(
    module: ModuleModel, depth: Depth, controllers: Sequence[str], adjustments: ContextAdjustments, package: str | None
) -> ContextPlan:
    """Plans a context. `package` is that of the test class, if it has to name package-private classes."""
    beans = module.beans
    dialect = module.dialect
    selected = select_beans(module, depth, controllers, adjustments, package)

    level = adjustments.level
    if level.scans_application and not _can_scan_application(module, selected, adjustments, package):
        level = ContextLevel.EXPLICIT

    # With Spring Security's filters on and no way to sign in, every request would be refused.
    can_sign_in = dialect.has_security_test and _has_security_chain(module, selected)
    has_filters = level.includes_filters and (can_sign_in or not dialect.has_security)

    configurations = (*selected.real, *(beans.applications if level.scans_application else ()))
    made_by_bean_methods = {product.name for name in configurations for product in beans.products(name)}
    listed = sorted(name for name in selected.real if name not in controllers and name not in made_by_bean_methods)
    bound_properties = [name for name in listed if _is_only_bound(module, name)]

    # On a clash of names the earlier field wins, so the order of these steps shows in the tests.
    names = FieldNames()
    mocks = selected.mocks.as_fields(selected.real, names)
    static_mocks = tuple(Mock(names.take(name), JavaType(name)) for name in selected.static_mocks)
    bean_fields = BeanFieldPlanner(module, selected, names, package)
    spies = bean_fields.spies(adjustments.spied)
    inner_clients = bean_fields.inner_clients()
    restored_fields = bean_fields.restored_fields(adjustments.changed_fields)

    folders = {key: TEMPORARY_FOLDER for name in selected.real for key in beans.folder_settings(name)}
    profiles = module.settings.profiles or conditions.enabling_profiles(module, controllers)
    required = conditions.required_beans(module, controllers)
    loaded_first = tuple(dict.fromkeys(conditions.provider_of(module, name, selected.real) for name in required))
    properties = {
        **made_up_properties(module, selected.real, profiles, level.scans_application),
        **folders,
        **beans.libraries.properties,
        **conditions.enabling_properties(module, (*controllers, *loaded_first)),
        **conditions.api_version_properties(module, controllers),
        **adjustments.properties,
        **module.settings.properties,
    }

    set_up = list(beans.libraries.set_up([mock.type for mock in mocks]))
    clean_up: list[Expression] = []
    if folders:
        set_up.append(EMPTY_TEMPORARY_FOLDER)
        clean_up.append(EMPTY_TEMPORARY_FOLDER)
    clean_up += beans.libraries.clean_up
    set_by_tests = _thread_values(module, selected, adjustments, has_filters)
    clean_up += dict.fromkeys(value.clean_up for value in set_by_tests)
    if dialect.has_security and not dialect.is_reactive and not has_filters:
        clean_up.append(Static(SECURITY_HOLDER, "clearContext"))  # no filter does it

    return ContextPlan(
        level=level,
        controllers=selected.controllers,
        beans=tuple(name for name in listed if name not in bound_properties),
        scanned=frozenset(filter(module.web.is_scanned, listed)),
        mocks=mocks,
        static_mocks=static_mocks,
        spies=spies,
        inner_clients=inner_clients,
        restored_fields=restored_fields,
        bound_properties=tuple(bound_properties),
        auto_configurations=_auto_configurations(module, controllers, adjustments),
        properties=tuple(sorted(properties.items())),
        profiles=profiles,
        has_filters=has_filters,
        has_security_chain=has_filters and can_sign_in,
        set_up=tuple(set_up),
        clean_up=tuple(clean_up),
        runs_services=selected.runs_services,
        has_interceptors=not adjustments.skips_interceptors,
        loaded_first=loaded_first,
        thread_values=set_by_tests,
        has_body_advice=not any(map(module.web.is_body_advice, adjustments.left_out)),
        locators=beans.libraries.bean_locators,
    )


def _can_scan_application(
    module: ModuleModel, selected: SelectedBeans, adjustments: ContextAdjustments, package: str | None
) -> bool:
    """Boot's slice scans the application's whole web layer, so all of that must be wanted and able to start."""
    beans = module.beans
    web = module.web
    if len(beans.applications) != 1 or not web.is_plain_application(beans.applications[0]):
        return False
    if adjustments.skips_interceptors:
        return False
    if selected.refers_to_bean_names:
        return False  # @Import names a bean after its whole class name
    if len(selected.controllers) != 1 and keeps_context_in_a_static_field(module):
        return False
    for controller in selected.controllers:
        if not beans.annotations(controller).has("Controller") or not module.catalog.is_visible(controller, package):
            return False

    scanned = [name for name in beans.components if web.is_scanned(name)]
    scanned_package = package_of(beans.applications[0]) + "."
    if not all(name.startswith(scanned_package) for name in (*selected.controllers, *scanned)):
        return False
    for name in scanned:
        lacks_dependencies = name not in selected.real and bool(beans.dependencies(name))
        if lacks_dependencies or web.is_heavy(name) or name in adjustments.left_out:
            return False
    return True


def _has_security_chain(module: ModuleModel, selected: SelectedBeans) -> bool:
    """Whether the context has the project's filter chain, or Boot's default one in an application that defines none."""
    if any(module.web.is_or_makes(name, *SECURITY_CHAINS) for name in selected.real):
        return True
    defines_a_chain = any(module.web.is_or_makes(name, *SECURITY_CHAINS) for name in module.beans.components)
    return bool(module.beans.applications) and not defines_a_chain


def _is_only_bound(module: ModuleModel, name: str) -> bool:
    """Whether it is a settings class that becomes a bean only through `@EnableConfigurationProperties`."""
    annotations = module.beans.annotations(name)
    return annotations.has("ConfigurationProperties") and not annotations.has("Component")


def _auto_configurations(
    module: ModuleModel, controllers: Sequence[str], adjustments: ContextAdjustments
) -> tuple[str, ...]:
    """Without class proxies, method security or validation hides a controller's mappings behind its interface."""
    catalog = module.catalog
    # A class's direct supertypes are its superclass and then its interfaces.
    has_interface = any(len(catalog.headers[name].supertypes) > 1 for name in controllers if catalog.find(name))
    if (has_interface or adjustments.proxies_classes) and catalog.find(_AOP_CONFIGURATION):
        return (_AOP_CONFIGURATION,)
    return ()


def _thread_values(
    module: ModuleModel, selected: SelectedBeans, adjustments: ContextAdjustments, has_filters: bool
) -> tuple[ThreadValue, ...]:
    """Tests set a value that nothing in the context sets, and one that requests were seen to lack."""
    catalog = module.catalog
    values = thread_values(catalog, selected.reach, None)
    if not values:
        return ()
    around = [name for name in selected.real if name in module.web.members or module.web.is_scanned(name)]
    around += [
        each.owner for name in around for each in own_instructions(catalog, name) if each.kind is InstructionKind.NEW
    ]
    running = [name for name in around if has_filters or not catalog.is_a(name, *FILTERS)]
    roots = [code for name in (*running, *selected.controllers) for code in code_with_inherited(catalog, name)]
    reach = Reach(catalog, roots, module.beans.is_boundary)
    return tuple(value for value in values if value in adjustments.thread_values or not value.is_set_by(reach))
