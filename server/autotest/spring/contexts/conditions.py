"""Meets the conditions under which controllers exist, and gives a slice the API versions of its application."""

import re
from collections.abc import Collection, Sequence

from autotest.graph.profiles import expression_holds
from autotest.spring.module_model import ModuleModel

_PLAIN_PROFILE = re.compile(r"[\w-]+")  # no expression such as "!test"
_PLAIN_SWITCH = re.compile(r"\$\{([\w.-]+)(?::\w*)?\}")


def enabling_properties(module: ModuleModel, classes: Sequence[str]) -> dict[str, str]:
    """Returns the properties that the conditions on these classes ask for."""
    properties = {}
    for name in classes:
        annotations = module.beans.annotations(name)
        if switch := _PLAIN_SWITCH.fullmatch(annotations.text("ConditionalOnExpression")):
            properties[switch[1]] = "true"
        condition = annotations.get("ConditionalOnProperty", "ConditionalOnBooleanProperty")
        if condition is None:
            continue
        prefix = condition["prefix"].rstrip(".")
        wanted = condition["havingValue"]
        for suffix in condition["name"] or condition["value"]:
            key = ".".join(part for part in (prefix, suffix) if part)
            properties[key] = str(wanted).lower() if isinstance(wanted, bool) else wanted or "true"
    return properties


def enabling_profiles(module: ModuleModel, controllers: Sequence[str]) -> tuple[str, ...]:
    """Returns the profiles that the controllers' `@Profile` asks for."""
    profiles = {module.beans.annotations(controller).text("Profile") for controller in controllers}
    return tuple(sorted(filter(_PLAIN_PROFILE.fullmatch, profiles)))


def is_of_another_profile(module: ModuleModel, name: str, controllers: Sequence[str]) -> bool:
    """Whether the class's `@Profile` keeps it out of these controllers' context."""
    expressions = module.beans.annotations(name).attribute("Profile", "value", ())
    if not expressions or module.settings_files is None:
        return False
    chosen = module.settings.profiles or enabling_profiles(module, controllers)
    return not expression_holds(",".join(expressions), module.settings_files.effective(chosen).profiles)


def required_beans(module: ModuleModel, controllers: Sequence[str]) -> list[str]:
    """Returns the types of the beans without which the controllers are left out."""
    required: list[str] = []
    for controller in controllers:
        if condition := module.beans.annotations(controller).get("ConditionalOnBean", "ConditionalOnSingleCandidate"):
            for value in (condition["value"], condition["type"]):
                required += value if isinstance(value, list) else [value]
    return [name for name in dict.fromkeys(required) if name != "java.lang.Object" and module.catalog.find(name)]


def provider_of(module: ModuleModel, required: str, real: Collection[str]) -> str:
    """Returns the real bean that is or makes the required one, or else the type itself, which a mock then replaces."""
    beans = module.beans
    providers = (name for name in real if beans.is_subtype(name, required) or name in beans.producers(required))
    return next(providers, required)


def api_version_properties(module: ModuleModel, controllers: Sequence[str]) -> dict[str, str]:
    """Spring supports the versions that it finds in mappings, and a slice may hold none of those."""
    if _mapped_versions(module, controllers):
        return {}
    versions = _mapped_versions(module, module.beans.components)
    key = f"spring.{'webflux' if module.dialect.is_reactive else 'mvc'}.apiversion.supported"
    return {key: ",".join(versions)} if versions else {}


def _mapped_versions(module: ModuleModel, classes: Collection[str]) -> list[str]:
    versions = set()
    for info in filter(None, map(module.catalog.find, classes)):
        for annotation in (*info.annotations, *(each for method in info.methods for each in method.annotations)):
            if annotation.simple_name.endswith("Mapping") and annotation.get("version"):
                versions.add(annotation["version"].removesuffix("+"))
    return sorted(versions)
