"""Reads why a context did not start or a request crashed, and adjusts the plan so that the next try gets further.

Spring says what is missing only in its exceptions' messages, so this is where they are read.
"""

import re
from dataclasses import dataclass

from autotest.jvm.classes import Annotation
from autotest.jvm.thrown import Causes
from autotest.model.java_types import JavaType, decapitalized, parse_type
from autotest.spring.beans import Beans
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.injection import Dependency

_MISSING_TYPE = re.compile(r"No qualifying bean of type '([^']+)' available(?!: expected single)")
_MISSING_NAME = re.compile(r"No bean named '([^']+)' available")
_QUALIFIER = re.compile(r'Qualifier\((?:value=)?"?([\w.-]+)"?\)')
_PLACEHOLDER = re.compile(r"\$\{([\w.\-\[\]]+)\}")
_MISSING_PROPERTY = re.compile(r"Could not resolve placeholder '([^']+)'|" + _PLACEHOLDER.pattern)
FAILED_BEAN = re.compile(r"Error creating bean with name '([^']+)'(?: defined in [^\[:]*\[([^\]]+)\.class\])?")
_INTERFACE_PROXY = re.compile(r"com\.sun\.proxy|jdk\.proxy")
_SETTINGS_FAILURE = re.compile(r"Config(Data|Client)|config data|spring\.config|[Pp]rofile|ScannerException|Stopped")
_ADDRESS_KEY = re.compile("ur[li]|endpoint|host")

# No settings file has this name, so Boot reads none.
_CONFIG_NAME_KEY = "spring.config.name"
_UNUSED_CONFIG_NAME = "generated-tests"


@dataclass(frozen=True, slots=True)
class _MissingBean:
    type: JavaType
    name: str  # empty where any bean of the type will do


def learn_from_failed_start(beans: Beans, plan: ContextPlan, adjustments: ContextAdjustments, causes: Causes) -> bool:
    """Makes the first change that fits the failure, with a lower level as the last resort.

    Returns False when nothing is left to try.
    """
    messages = messages_of(causes)
    if "Invalid mapping" in messages and _supply_mapping_paths(beans, plan, adjustments):
        return True
    if plan.level.scans_application and not plan.scanned.isdisjoint(_MISSING_TYPE.findall(messages)):
        return adjustments.lower_level()  # the slice of an older Boot scans less than we expected
    if supply_missing_bean(beans, adjustments, causes):
        return True
    if supply_missing_property(beans, adjustments, messages):
        return True
    if _mock_failing_security_bean(beans, plan, adjustments, messages):
        return True
    if _INTERFACE_PROXY.search(messages) and not adjustments.proxies_classes:
        adjustments.proxies_classes = True
        return True
    if _leave_out_failing_bean(beans, plan, adjustments, causes):
        return True
    if _ignore_settings_files(adjustments, causes):
        return True
    adjustments.level = plan.level  # the planner may have gone below the level that it was asked for
    return adjustments.lower_level()


def supply_missing_bean(beans: Beans, adjustments: ContextAdjustments, causes: Causes) -> bool:
    """Provides the bean that the exceptions say is missing. Returns whether that changed anything."""
    missing = _missing_bean(beans, messages_of(causes))
    if missing is None or missing.type in adjustments.mocks:
        return False
    class_name = missing.type.name
    if class_name.startswith("org.springframework.security.config"):
        return False  # a filter chain cannot be built on a mock of HttpSecurity
    if beans.annotations(class_name).has("ConfigurationProperties") and class_name not in adjustments.added:
        adjustments.added.append(class_name)
    elif missing.name and adjustments.level.scans_application and beans.implementations(Dependency(missing.type)):
        adjustments.lower_level()  # @Import names a bean after its whole class name, which no qualifier expects
    else:
        adjustments.mocks[missing.type] = missing.name
    return True


def apply_library_remedies(beans: Beans, adjustments: ContextAdjustments, causes: Causes) -> bool:
    """Sets the properties that library rules give for these exceptions. Returns whether that changed anything."""
    before = dict(adjustments.properties)
    for exception, properties in beans.libraries.properties_by_exception.items():
        if any(thrown.is_a(exception) for thrown in causes):
            adjustments.properties.update(properties)
    return adjustments.properties != before


def messages_of(causes: Causes) -> str:
    return "\n".join(thrown.message or "" for thrown in causes)


def _missing_bean(beans: Beans, messages: str) -> _MissingBean | None:
    """The last mention is that of the innermost cause."""
    if types := _MISSING_TYPE.findall(messages):
        type_text = types[-1].replace(" ", "")
        if "?" in type_text:
            type_text = type_text.partition("<")[0]  # a raw type fits any wildcard
        java_type = parse_type(type_text)
        if beans.catalog.find(java_type.name) is None:
            return None
        qualifiers = _QUALIFIER.findall(messages)
        return _MissingBean(java_type, qualifiers[-1] if qualifiers else "")
    names = _MISSING_NAME.findall(messages)
    component = beans.named(names[-1]) if names else None
    return _MissingBean(JavaType(component), names[-1]) if component else None


def supply_missing_property(beans: Beans, adjustments: ContextAdjustments, messages: str) -> bool:
    """Gives a value to the property that the messages say is missing. Returns whether that changed anything."""
    keys = [named or quoted for named, quoted in _MISSING_PROPERTY.findall(messages)]
    if not keys or keys[-1] in adjustments.properties:
        return False
    key = keys[-1]
    injected_as = None
    for name in beans.catalog.headers:
        if name in beans.components or beans.producers(name):
            injected_as = beans.settings(name).get(key, injected_as)
    adjustments.properties[key] = example_value(key, injected_as)
    return True


def example_value(key: str, java_type: JavaType | None) -> str:
    """A value for a setting that has none."""
    kind = java_type.simple_name.lower() if java_type else ""
    if kind == "boolean":
        return "true"
    if kind in ("string", "") and _ADDRESS_KEY.search(key.lower()):
        return "http://localhost"
    if kind == "string":
        return "an-example-setting-that-is-long-enough-for-a-key"
    return "60"  # converts to a number, a duration or a text


def _supply_mapping_paths(beans: Beans, plan: ContextPlan, adjustments: ContextAdjustments) -> bool:
    """Gives a path to `@GetMapping("${key}")` in a module that cannot see the application's settings."""
    annotations: list[Annotation] = []
    for controller in plan.controllers:
        if info := beans.catalog.find(controller):
            annotations += info.annotations
            annotations += [annotation for method in info.methods for annotation in method.annotations]
    # A placeholder may be in any attribute, at any depth.
    keys = set(_PLACEHOLDER.findall(repr(annotations))) - adjustments.properties.keys()
    for key in keys:
        adjustments.properties[key] = "/" + key.partition(".")[0]
    return bool(keys)


def _mock_failing_security_bean(
    beans: Beans, plan: ContextPlan, adjustments: ContextAdjustments, messages: str
) -> bool:
    """For one that Boot cannot make from the settings after all, as when they are incomplete without a variable."""
    failed = {bean_name for bean_name, _ in FAILED_BEAN.findall(messages)}
    mocked = {mock.type for mock in plan.mocks}
    for java_type in map(JavaType, beans.libraries.local_by_setting):
        if decapitalized(java_type.simple_name) in failed and java_type not in mocked:
            adjustments.mocks[java_type] = ""
            return True
    return False


def _leave_out_failing_bean(beans: Beans, plan: ContextPlan, adjustments: ContextAdjustments, causes: Causes) -> bool:
    planned = [*plan.beans, *plan.bound_properties, *plan.controllers, *(mock.type.name for mock in plan.static_mocks)]
    failing = _class_that_threw(beans, planned, causes) or _bean_that_was_not_created(beans, planned, causes)
    is_the_only_controller = plan.controllers == (failing,)
    if failing is None or is_the_only_controller or failing in adjustments.left_out:
        return False
    adjustments.left_out.add(failing)
    return True


def _class_that_threw(beans: Beans, planned: list[str], causes: Causes) -> str | None:
    """Returns the planned class whose own or inherited code is nearest to the innermost exception."""
    for thrown in reversed(causes):
        for frame in thrown.frames:
            owner = frame.class_name.partition("$")[0]
            if not beans.catalog.owns(owner):
                continue
            for name in planned:
                if beans.is_subtype(name, owner):
                    return name
    return None


def _bean_that_was_not_created(beans: Beans, planned: list[str], causes: Causes) -> str | None:
    """Returns the innermost planned class that Spring names, as a bean or as the configuration that defines one."""
    for bean_name, class_file in reversed(FAILED_BEAN.findall(messages_of(causes))):
        defined_in = class_file.replace("/", ".").replace("\\", ".")
        for name in planned:
            if bean_name.endswith(name) or bean_name == beans.bean_name(name) or defined_in.endswith(name):
                return name
    return None


def _ignore_settings_files(adjustments: ContextAdjustments, causes: Causes) -> bool:
    """For a start that fails before any bean is made, as when a settings file imports from a config server."""
    if "bean" in messages_of(causes).lower():
        return False
    if not any(_SETTINGS_FAILURE.search(str(thrown)) for thrown in causes):
        return False
    if adjustments.properties.get(_CONFIG_NAME_KEY) == _UNUSED_CONFIG_NAME:
        return False
    adjustments.properties[_CONFIG_NAME_KEY] = _UNUSED_CONFIG_NAME
    return True
