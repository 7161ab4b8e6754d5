"""Which fields Spring fills, and with which of the project's classes."""

from typing import NamedTuple

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, passing
from autotest.graph.settings import is_profile_active
from autotest.graph.types.annotations import STEREOTYPES, find_annotation, on_class
from autotest.graph.types.names import resolve_class, subtypes
from autotest.graph.types.resolved import UNKNOWN, Type, supertypes, type_of
from autotest.model.source_facts import Method, Variable

_INJECTING = ("Autowired", "Inject", "Resource")
_QUALIFYING = ("Qualifier", "Named", "Resource")


class Injection(NamedTuple):
    name: str  # of the field or parameter, which decides where nothing else does
    qualifier: str = ""
    prefers_name: bool = False  # @Resource asks by name before it asks by type


@passing
def is_bean(index: Index, candidate: JavaClass) -> bool:
    return on_class(index, candidate, STEREOTYPES) is not None


@passing
def injection_into(index: Index, bean: JavaClass, holder: JavaClass, field_name: str) -> Injection | None:
    """`holder` declares the field; `bean` is the class of the object, which may inherit it."""
    field = holder.declaration.fields[field_name]
    if "static" in field.modifiers:
        return None
    if find_annotation(index, holder, field.annotations, _INJECTING):
        return _injection(index, holder, field)
    if field.initializer or not is_bean(index, bean):
        return None
    for owner in dict.fromkeys((holder, bean)):
        for method in owner.declaration.methods:
            if method.name == "<init>" or find_annotation(index, owner, method.annotations, _INJECTING):
                alike = [each for each in method.parameters if each.type.name == field.type.name]
                if parameter := next((each for each in alike if each.name == field.name), alike[0] if alike else None):
                    return _injection(index, owner, parameter, method)
    takes_all = holder.declaration.kind == "record" or on_class(index, holder, ("AllArgsConstructor",))
    return _injection(index, holder, field) if takes_all or "final" in field.modifiers else None


def implementations(index: Index, wanted: Type, injection: Injection | None, module: str) -> list[JavaClass]:
    """The classes that a value of the type can have. Several where the source does not decide."""
    declared = wanted.source
    if declared is None:
        return []
    if declared.is_concrete and (injection is None or (is_bean(index, declared) and not injection.qualifier)):
        return [declared]
    candidates = [
        each for each in (declared, *subtypes(index, declared)) if each.is_concrete and _fits(index, each, wanted)
    ]
    related = index.layout.related(module)
    candidates = [each for each in candidates if each.file.module.name in related] or candidates
    return _chosen(index, candidates, injection, module) if injection and len(candidates) > 1 else candidates


def _injection(index: Index, owner: JavaClass, variable: Variable, method: Method | None = None) -> Injection:
    annotations = (*variable.annotations, *(method.annotations if method else ()))
    qualifying = find_annotation(index, owner, annotations, ("Qualifier", "Named")) or find_annotation(
        index, owner, annotations, _QUALIFYING
    )
    if qualifying is None:
        return Injection(variable.name)
    qualifier = qualifying.text("value", "name") or _own_qualifier(qualifying.written.simple_name)
    return Injection(variable.name, qualifier, qualifying.name == "Resource")


def _own_qualifier(annotation: str) -> str:
    return "" if annotation in _QUALIFYING else f"@{annotation}"


def _fits(index: Index, candidate: JavaClass, wanted: Type) -> bool:
    """A Store<Invoice> is no Store<Order>."""
    if not wanted.arguments:
        return True
    offered = next((each for each in supertypes(index, type_of(candidate)) if each.name == wanted.name), UNKNOWN)
    return all(
        UNKNOWN in (ours, theirs) or _is_kin(index, ours, theirs) or _is_kin(index, theirs, ours)
        for ours, theirs in zip(wanted.arguments, offered.arguments, strict=False)
    )


def _is_kin(index: Index, lower: Type, upper: Type) -> bool:
    return any(each.simple_name == upper.simple_name for each in supertypes(index, lower))


def _chosen(index: Index, candidates: list[JavaClass], injection: Injection, module: str) -> list[JavaClass]:
    made = _factory_made(index)
    beans = [each for each in candidates if is_bean(index, each) or each in made] or candidates
    beans = [each for each in beans if _is_active(index, each, module)] or beans

    def named(name: str) -> list[JavaClass]:
        return [each for each in beans if name in _names(index, each) or name in made.get(each, ())]

    return (
        (named(injection.qualifier) if injection.qualifier else [])
        or (named(injection.name) if injection.prefers_name else [])
        or named("@Primary")
        or named(injection.name)
        or beans
    )


def _is_active(index: Index, bean: JavaClass, module: str) -> bool:
    profile = on_class(index, bean, ("Profile",))
    return profile is None or is_profile_active(index, module, ",".join(profile.texts("value")))


def _names(index: Index, bean: JavaClass) -> set[str]:
    """What an injection point can ask for it by: its bean name, its qualifier, and its annotations."""
    stereotype, qualifier = on_class(index, bean, STEREOTYPES), on_class(index, bean, _QUALIFYING)
    simple = bean.declaration.simple_name
    default = simple if simple[:2].isupper() else simple[0].lower() + simple[1:]
    names = {(stereotype and stereotype.text("value")) or default, qualifier.text("value") if qualifier else ""}
    return names | {f"@{each.simple_name}" for each in bean.declaration.annotations}


@passing
def _factory_made(index: Index) -> dict[JavaClass, set[str]]:
    """The classes that @Bean methods create, with the names that they go by."""
    made: dict[JavaClass, set[str]] = {}
    for kind in ("Configuration", "AutoConfiguration", "SpringBootApplication"):
        for owner in index.classes(f"annotated:{kind}"):
            for method in owner.declaration.methods:
                if bean := find_annotation(index, owner, method.annotations, ("Bean",)):
                    qualifier = _injection(index, owner, Variable("", method.returns), method).qualifier
                    names = {*(bean.texts("value", "name") or [method.name]), qualifier}
                    names |= {f"@{each.simple_name}" for each in method.annotations}
                    for created in _created_by(index, owner, method):
                        made.setdefault(created, set()).update(names)
    return made


def _created_by(index: Index, owner: JavaClass, method: Method) -> list[JavaClass]:
    returned = resolve_class(index, owner, method.returns.name)
    if returned is None or returned.is_concrete:
        return [returned] if returned else []
    body = index.body_of(owner.file, method)
    names = [code.type.name for code in body.walk() if code.kind == "new" and code.type]
    return [found for name in names if (found := resolve_class(index, owner, name))]
