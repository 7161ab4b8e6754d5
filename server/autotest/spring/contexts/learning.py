"""Reads why a context did not start, and changes the plan so that the next start gets further."""

import re

from autotest.jvm.thrown import Causes
from autotest.model.java_types import JavaType, parse_type
from autotest.spring.beans import Beans, Dependency
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan

_MISSING_TYPE = re.compile(r"No qualifying bean of type '([^']+)' available(?!: expected single)")
_MISSING_NAME = re.compile(r"No bean named '([^']+)' available")
_QUALIFIER = re.compile(r'Qualifier\((?:value=)?"?([\w.-]+)"?\)')
_PLACEHOLDER = re.compile(r"Could not resolve placeholder '([^']+)'|\$\{([\w.\-\[\]]+)\}")
_FAILED_BEAN = re.compile(r"Error creating bean with name '([^']+)'(?: defined in [^\[:]*\[([^\]]+)\.class\])?")
_SETTINGS_FAILURE = re.compile(r"Config(Data|Client)|config data|spring\.config|[Pp]rofile|ScannerException|Stopped")
_IGNORING_SETTINGS_FILES = {"spring.config.name": "generated-tests"}


def learn(beans: Beans, plan: ContextPlan, adjustments: ContextAdjustments, causes: Causes) -> bool:
    """False when nothing is left to try."""
    text = _messages(causes)
    if "Invalid mapping" in text and _supply_paths(beans, plan, adjustments):
        return True
    if plan.level.scans_application and not plan.scanned.isdisjoint(_MISSING_TYPE.findall(text)):
        return adjustments.lower_level()  # an older slice scans less
    if supply_bean(beans, adjustments, causes) or _supply_property(beans, adjustments, text):
        return True
    if re.search(r"com\.sun\.proxy|jdk\.proxy", text) and not adjustments.proxies_classes:
        adjustments.proxies_classes = True
        return True
    culprit = find_culprit(beans, plan, causes)
    if culprit and (culprit,) != plan.controllers and culprit not in adjustments.left_out:
        adjustments.left_out.add(culprit)
        return True
    is_about_files = "bean" not in text.lower() and any(_SETTINGS_FAILURE.search(str(thrown)) for thrown in causes)
    if is_about_files and not _IGNORING_SETTINGS_FILES.items() <= adjustments.properties.items():
        adjustments.properties |= _IGNORING_SETTINGS_FILES
        return True
    adjustments.level = plan.level
    return adjustments.lower_level()


def find_culprit(beans: Beans, plan: ContextPlan, causes: Causes) -> str | None:
    """The planned class whose code threw, or else the innermost bean that could not be made."""
    planned = [*plan.beans, *plan.bound_properties, *plan.controllers, *(mock.type.name for mock in plan.static_mocks)]
    for thrown in reversed(causes):
        for frame in thrown.frames:
            owner = frame.class_name.partition("$")[0]
            if beans.catalog.owns(owner) and (user := next((n for n in planned if beans.is_subtype(n, owner)), None)):
                return user
    for bean_name, resource in reversed(_FAILED_BEAN.findall(_messages(causes))):
        defined_in = resource.replace("/", ".").replace("\\", ".")
        for name in planned:
            if bean_name.endswith(name) or bean_name == beans.bean_name(name) or defined_in.endswith(name):
                return name
    return None


def supply_bean(beans: Beans, adjustments: ContextAdjustments, causes: Causes) -> bool:
    text = _messages(causes)
    if missing := _MISSING_TYPE.findall(text):
        java_type = _loadable(beans, missing[-1].replace(" ", ""))
        qualifiers = _QUALIFIER.findall(text)
        bean_name = qualifiers[-1] if qualifiers else ""
    elif (named := _MISSING_NAME.findall(text)) and (component := beans.named(named[-1])):
        java_type, bean_name = JavaType(component), named[-1]
    else:
        return False
    if (
        java_type is None
        or java_type in adjustments.mocks
        or java_type.name.startswith("org.springframework.security.config")
    ):
        return False
    if beans.annotations(java_type.name).has("ConfigurationProperties") and java_type.name not in adjustments.added:
        adjustments.added.append(java_type.name)
    elif beans.implementations(Dependency(java_type)) and adjustments.level.scans_application and bean_name:
        adjustments.lower_level()  # @Import names a bean after its whole class name, which no qualifier expects
    else:
        adjustments.mocks[java_type] = bean_name
    return True


def apply_remedy(beans: Beans, adjustments: ContextAdjustments, causes: Causes) -> bool:
    before = dict(adjustments.properties)
    for exception, properties in beans.libraries.remedies.items():
        adjustments.properties |= properties if any(thrown.is_a(exception) for thrown in causes) else {}
    return adjustments.properties != before


def _messages(causes: Causes) -> str:
    return "\n".join(thrown.message or "" for thrown in causes)


def _loadable(beans: Beans, text: str) -> JavaType | None:
    java_type = parse_type(text.partition("<")[0] if "?" in text else text)
    return java_type if beans.catalog.find(java_type.name) else None


def _supply_property(beans: Beans, adjustments: ContextAdjustments, text: str) -> bool:
    keys = [first or second for first, second in _PLACEHOLDER.findall(text)]
    if not keys or keys[-1] in adjustments.properties:
        return False
    types = {
        key: kind
        for name in beans.catalog.headers
        if name in beans.components or beans.producers(name)
        for key, kind in beans.settings(name).items()
    }
    adjustments.properties[keys[-1]] = _example_setting(keys[-1], types.get(keys[-1]))
    return True


def _supply_paths(beans: Beans, plan: ContextPlan, adjustments: ContextAdjustments) -> bool:
    """For `@GetMapping("${key}")` in a module that cannot see the application's settings."""
    infos = filter(None, map(beans.catalog.find, plan.controllers))
    declared = str([(info.annotations, [method.annotations for method in info.methods]) for info in infos])
    keys = {key for _, key in _PLACEHOLDER.findall(declared) if key} - adjustments.properties.keys()
    adjustments.properties |= {key: "/" + key.partition(".")[0] for key in keys}
    return bool(keys)


def _example_setting(key: str, java_type: JavaType | None) -> str:
    kind = java_type.simple_name.lower() if java_type else ""
    if kind == "boolean":
        return "true"
    if kind in ("string", "") and re.search("ur[li]|endpoint|host", key.lower()):
        return "http://localhost"
    return "an-example-setting-that-is-long-enough-for-a-key" if kind == "string" else "60"
