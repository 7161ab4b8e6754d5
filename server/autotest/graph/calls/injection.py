"""Works out which fields Spring fills, and with which of the project's classes."""

from typing import NamedTuple

from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, cached_until_edit
from autotest.graph.settings import is_profile_active
from autotest.graph.types.annotations import CONFIGURATIONS, STEREOTYPES, find_annotation, on_class
from autotest.graph.types.names import resolve_class, subtypes
from autotest.graph.types.resolved import UNKNOWN, Type, supertypes, type_of
from autotest.model.source_facts import Annotation, Method, Variable

_INJECTING = ("Autowired", "Inject", "Resource")
_QUALIFYING = ("Qualifier", "Named", "Resource")


class Injection(NamedTuple):
    """What an injection point asks for, besides its type."""

    name: str  # of the field or parameter, which decides where nothing else does
    qualifier: str = ""  # a bean's name, or one of the project's qualifier annotations as `@Name`
    prefers_name: bool = False  # @Resource asks by name before it asks by type


@cached_until_edit
def is_bean(index: Index, candidate: JavaClass) -> bool:
    """Whether the class carries @Component or an annotation like it."""
    return on_class(index, candidate, STEREOTYPES) is not None


@cached_until_edit
def injection_into(index: Index, bean: JavaClass, holder: JavaClass, field_name: str) -> Injection | None:
    """How Spring fills a field, if it does. `holder` declares the field; `bean` is the class of the object."""
    field = holder.declaration.fields[field_name]
    if "static" in field.modifiers:
        return None
    if find_annotation(index, holder, field.annotations, _INJECTING):
        return _injection(index, holder, field.name, field.annotations)
    if field.initializer or not is_bean(index, bean):
        return None
    for owner in dict.fromkeys((holder, bean)):
        for method in owner.declaration.methods:
            if method.is_constructor or find_annotation(index, owner, method.annotations, _INJECTING):
                parameter = _parameter_for(field, method)
                if parameter:
                    return _injection(index, owner, parameter.name, parameter.annotations + method.annotations)
    # What is left is a constructor that Lombok or the compiler writes.
    takes_every_field = holder.declaration.kind == "record" or on_class(index, holder, ("AllArgsConstructor",))
    if takes_every_field or "final" in field.modifiers:
        return _injection(index, holder, field.name, field.annotations)
    return None


def implementations(index: Index, wanted: Type, injection: Injection | None, module: str) -> list[JavaClass]:
    """The classes that a value of the type can have. There are several where the source does not decide."""
    declared = wanted.source
    if declared is None:
        return []
    if declared.is_concrete and (injection is None or (is_bean(index, declared) and not injection.qualifier)):
        return [declared]
    family = (declared, *subtypes(index, declared))
    candidates = [each for each in family if each.is_concrete and _has_fitting_type_arguments(index, each, wanted)]
    related = index.layout.related(module)
    candidates = [each for each in candidates if each.file.module.name in related] or candidates
    if injection and len(candidates) > 1:
        return _chosen_by_spring(index, candidates, injection, module)
    return candidates


def _parameter_for(field: Variable, method: Method) -> Variable | None:
    """The parameter that most likely fills the field: one of its type, and if possible of its name."""
    same_type = [each for each in method.parameters if each.type.name == field.type.name]
    for parameter in same_type:
        if parameter.name == field.name:
            return parameter
    return same_type[0] if same_type else None


def _injection(index: Index, owner: JavaClass, name: str, annotations: tuple[Annotation, ...]) -> Injection:
    qualifying = find_annotation(index, owner, annotations, ("Qualifier", "Named"))
    if qualifying is None:
        qualifying = find_annotation(index, owner, annotations, ("Resource",))
    if qualifying is None:
        return Injection(name)
    qualifier = qualifying.text("value", "name")
    if not qualifier and qualifying.written.simple_name not in _QUALIFYING:
        qualifier = _as_qualifier(qualifying.written)
    return Injection(name, qualifier, prefers_name=qualifying.name == "Resource")


def _as_qualifier(annotation: Annotation) -> str:
    return f"@{annotation.simple_name}"


def _has_fitting_type_arguments(index: Index, candidate: JavaClass, wanted: Type) -> bool:
    """A Store<Invoice> cannot be injected as a Store<Order>."""
    if not wanted.arguments:
        return True
    offered = next((each for each in supertypes(index, type_of(candidate)) if each.name == wanted.name), UNKNOWN)
    return all(
        UNKNOWN in (asked, given) or _is_subtype(index, asked, given) or _is_subtype(index, given, asked)
        for asked, given in zip(wanted.arguments, offered.arguments, strict=False)
    )


def _is_subtype(index: Index, lower: Type, upper: Type) -> bool:
    return any(each.simple_name == upper.simple_name for each in supertypes(index, lower))


def _chosen_by_spring(index: Index, candidates: list[JavaClass], injection: Injection, module: str) -> list[JavaClass]:
    """Narrows the candidates as Spring would. A step that would leave none is skipped."""
    from_factories = _beans_from_factory_methods(index)
    beans = [each for each in candidates if is_bean(index, each) or each in from_factories] or candidates
    beans = [each for each in beans if _is_active(index, each, module)] or beans
    preferences = []
    if injection.qualifier:
        preferences.append(injection.qualifier)
    if injection.prefers_name:
        preferences.append(injection.name)
    preferences += ["@Primary", injection.name]
    for name in preferences:
        named = [each for each in beans if name in _names_of(index, each) or name in from_factories.get(each, ())]
        if named:
            return named
    return beans


def _is_active(index: Index, bean: JavaClass, module: str) -> bool:
    profile = on_class(index, bean, ("Profile",))
    return profile is None or is_profile_active(index, module, ",".join(profile.texts("value")))


def _names_of(index: Index, bean: JavaClass) -> set[str]:
    """What an injection point can ask for the bean by: its name, its qualifier, and its annotations."""
    stereotype = on_class(index, bean, STEREOTYPES)
    given_name = stereotype.text("value") if stereotype else ""
    names = {given_name or _default_bean_name(bean.simple_name)}
    if qualifier := on_class(index, bean, _QUALIFYING):
        names.add(qualifier.text("value"))
    names.update(map(_as_qualifier, bean.declaration.annotations))
    return names


def _default_bean_name(class_name: str) -> str:
    """Spring leaves a name that starts with two capitals, such as `URLService`, as it is."""
    return class_name if class_name[:2].isupper() else class_name[0].lower() + class_name[1:]


@cached_until_edit
def _beans_from_factory_methods(index: Index) -> dict[JavaClass, set[str]]:
    """The classes that @Bean methods create, with the names that they go by."""
    names_by_class: dict[JavaClass, set[str]] = {}
    owners = [owner for name in CONFIGURATIONS for owner in index.classes(keys.annotated_with(name))]
    for owner in owners:
        for method in owner.declaration.methods:
            bean = find_annotation(index, owner, method.annotations, ("Bean",))
            if bean is None:
                continue
            names = set(bean.texts("value", "name") or [method.name])
            names.add(_injection(index, owner, method.name, method.annotations).qualifier)
            names.update(map(_as_qualifier, method.annotations))
            for created in _classes_created_by(index, owner, method):
                names_by_class.setdefault(created, set()).update(names)
    return names_by_class


def _classes_created_by(index: Index, owner: JavaClass, method: Method) -> list[JavaClass]:
    """The return type if it is concrete, and else every class of the project that the body instantiates."""
    returned = resolve_class(index, owner, method.returns.name)
    if returned is None:
        return []
    if returned.is_concrete:
        return [returned]
    body = index.body_of(owner.file, method)
    created = [resolve_class(index, owner, code.type.name) for code in body.walk() if code.kind == "new" and code.type]
    return [each for each in created if each]
