"""Chooses the secrets and variables for which a test context sets values of its own: those that its beans can read."""

import re
from collections.abc import Collection, Iterator, Sequence

from autotest.graph.settings_formats import relaxed
from autotest.jvm.classes import Annotation, ClassInfo, Code, InstructionKind
from autotest.model.java_types import JavaType
from autotest.secrecy.settings_files import escaped_key
from autotest.secrecy.stand_ins import placeholders
from autotest.spring.contexts.learning import example_value
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited

_READ_BY_THE_SLICE = (
    "server.error",
    "server.servlet",
    "spring.data.web",
    "spring.freemarker",
    "spring.jackson",
    "spring.messages",
    "spring.mvc",
    "spring.security",
    "spring.servlet",
    "spring.thymeleaf",
    "spring.web",
    "spring.webflux",
)
_BOOTS_OWN = ("spring.", "server.", "management.", "logging.")
_GETTERS = ("getProperty", "getRequiredProperty")
_MOST_ARGUMENT_INSTRUCTIONS = 4  # a key, a class, a default and its boxing
_KEY = re.compile(r"\w[\w.\[\]-]*[\w\]]")
_ACTIVE_PROFILES = "spring.profiles.active"


def made_up_properties(
    module: ModuleModel, real: Collection[str], profiles: Sequence[str], scans_application: bool
) -> dict[str, str]:
    """Returns the properties that free a context with these `real` beans from secrets and environment variables."""
    if module.settings_files is None:
        return {}
    settings = module.settings_files.effective(profiles)
    beans = module.beans
    classes = set(real)
    if scans_application:
        classes.update(beans.applications, filter(module.web.is_scanned, beans.components))
    at_stake = [key for key in settings.values if settings.needs_stand_in(key)]

    prefixes = list(_READ_BY_THE_SLICE)
    if not profiles and _ACTIVE_PROFILES in at_stake and ":" in settings.values[_ACTIVE_PROFILES]:
        prefixes.append(_ACTIVE_PROFILES)
    texts: list[str] = []
    if at_stake:
        roots = [code for name in sorted(classes) for code in code_with_inherited(module.catalog, name)]
        reach = Reach(module.catalog, roots, lambda name: name in beans.components and name not in classes)
        classes.update(name for name in reach.classes if beans.annotations(name).has("ConfigurationProperties"))
        # As for `Environment.getProperty` and `Binder.bind`. One word is more often something else.
        constants = {each.name for each in reach.instructions(InstructionKind.TEXT)}
        prefixes += [text for text in constants if "." in text or text in settings.values]
        texts += sorted(constants)
        if any(map(_computes_a_key, reach.methods)):
            prefixes += [key for key in at_stake if not key.startswith(_BOOTS_OWN)]

    types: dict[str, JavaType] = {}
    for info in filter(None, map(module.catalog.find, sorted(classes))):
        types |= {relaxed(key): java_type for key, java_type in beans.settings(info.name).items()}
        for annotation in _annotations_in(module, info):
            texts += _texts_in(list(annotation.attributes.values()))
            prefixes += _keys_named_by(annotation, info)
            if annotation.simple_name == "ConfigurationProperties":
                types |= {relaxed(f"{_prefix_of(annotation)}.{field.name}"): field.type for field in info.fields}

    def example(key: str, variable: str) -> str:
        return example_value(f"{key} {variable}", types.get(relaxed(key)))

    starts = tuple({relaxed(prefix).rstrip(".") + "." for prefix in prefixes})
    keys = [key for key in settings.values if _is_below(key, starts)]
    read = [placeholder for text in texts for placeholder in placeholders(text)]
    own = {relaxed(key) for key in module.settings.properties}
    stand_ins = settings.stand_ins(keys, read, example)
    return {escaped_key(key): value for key, value in stand_ins.items() if relaxed(key) not in own}


def _computes_a_key(method: Code) -> bool:
    """Whether the method asks Spring for a setting whose name it does not spell out."""
    for position, call in enumerate(method.instructions):
        if call.owner.startswith("org.springframework.core.env.") and call.name in _GETTERS:
            arguments = method.instructions[max(0, position - _MOST_ARGUMENT_INSTRUCTIONS) : position]
            if not any(each.kind is InstructionKind.TEXT and _is_key(each.name) for each in arguments):
                return True
    return False


def _is_key(text: str) -> bool:
    return _KEY.fullmatch(text) is not None and ("." in text or text.isupper())


def _is_below(key: str, starts: tuple[str, ...]) -> bool:
    name = relaxed(key) + "."
    return name.startswith(starts) or name.replace("[", ".").startswith(starts)


def _annotations_in(module: ModuleModel, info: ClassInfo) -> Iterator[Annotation]:
    yield from info.annotations
    for field in info.fields:
        yield from field.annotations
    for method in (*info.constructors, *info.methods):
        if module.catalog.owns(method.owner):
            yield from method.annotations
            for parameter in method.parameters:
                yield from parameter.annotations


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts_in(item)


def _prefix_of(annotation: Annotation) -> str:
    return str(annotation.get("prefix") or annotation.get("value") or "")


def _keys_named_by(annotation: Annotation, owner: ClassInfo) -> list[str]:
    """The keys, or the starts of keys, that an annotation reads without a placeholder."""
    if annotation.simple_name == "ConfigurationProperties":
        return [_prefix_of(annotation)] if _prefix_of(annotation) else [field.name for field in owner.fields]
    if annotation.simple_name == "ConditionalOnProperty":
        prefix = annotation["prefix"].rstrip(".")
        return [f"{prefix}.{name}".lstrip(".") for name in annotation["name"] or annotation["value"]]
    return []
