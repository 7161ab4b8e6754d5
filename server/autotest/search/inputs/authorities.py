"""Finds the roles and authorities that an endpoint may ask of its caller."""

import itertools
import re
import weakref
from collections.abc import Iterator

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotations, Code, InstructionKind
from autotest.model.expressions import Call, Context, New
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.inputs.guards import guarding_aspects
from autotest.search.inputs.roles import Roles, find_roles
from autotest.search.name_guesses import is_look_up
from autotest.spring import web_layer
from autotest.spring.access_rules import ACCESS_ANNOTATIONS, ComputedAuthority, read_access_rule, role_authority

ROLE_PREFIX = "ROLE_"
_EXPRESSION_CONTEXT = "org.springframework.beans.factory.config.BeanExpressionContext"
_CONSTANTS = (InstructionKind.TEXT, InstructionKind.GET_STATIC)
_NAMES_AUTHORITIES = re.compile(r"has(Any)?(Role|Authority)|roles|authorities")  # a URL rule, or a built-in user
_ABOUT_CALLERS = re.compile(r"(User|Auth|Jwt|JWT|Token|Secur|Principal|Role|Account|Member)[\w$]*$")
_ROLES_BY_MODULE: weakref.WeakKeyDictionary[Catalog, Roles] = weakref.WeakKeyDictionary()


def application_roles(context: SearchContext) -> Roles:
    """Those of the whole module, whichever of its beans this context has."""
    if context.catalog not in _ROLES_BY_MODULE:
        named = _module_authorities(context) if context.module.dialect.has_security else ()
        _ROLES_BY_MODULE[context.catalog] = find_roles(context.catalog, list(dict.fromkeys(named)))
    return _ROLES_BY_MODULE[context.catalog]


def adds_role_prefix(catalog: Catalog) -> bool:
    """Whether the code puts `ROLE_` before a stored role to make an authority of it."""
    methods = (code for name in catalog.headers if _ABOUT_CALLERS.search(name) for code in catalog.code(name))
    return any(
        each.name == ROLE_PREFIX or (each.name == "roles" and each.owner.endswith("$UserBuilder"))
        for code in methods
        for each in code.instructions
    )


def handler_authorities(context: SearchContext, handler: Handler) -> list[str]:
    """The authorities that the handler's own rule names. It overrides the rule of its class."""
    return _annotated_authorities(context, handler.annotations)


def required_authorities(context: SearchContext, handler: Handler) -> list[str]:
    """The authorities that the handler's annotations name, then those of its aspects and its services."""
    names = handler_authorities(context, handler)
    for aspect in guarding_aspects(context, handler):
        texts = (each.name for each in aspect.instructions(InstructionKind.TEXT))
        names += (text for text in texts if text.startswith(ROLE_PREFIX) and text != ROLE_PREFIX)
    called = {code.name for code in handler.reach.methods}
    for bean in sorted(handler.reach.classes & set(context.plan.beans)):
        if info := context.catalog.find(bean):
            for method in info.methods:
                if method.name in called:
                    names += _annotated_authorities(context, method.annotations)
    return list(dict.fromkeys(names))


def known_authorities(context: SearchContext, handler: Handler) -> tuple[str, ...]:
    """All authorities that the annotations, the filter chain or the reached code name."""
    names = required_authorities(context, handler)
    for configuration in context.beans_that_are(*web_layer.SECURITY_CHAINS):
        for code in context.catalog.code(configuration):
            names += _filter_chain_authorities(code)
    names += (each.name for each in handler.reach.instructions(*_CONSTANTS) if each.name.startswith(ROLE_PREFIX))
    return tuple(name for name in dict.fromkeys(names) if name != ROLE_PREFIX)


def _module_authorities(context: SearchContext) -> Iterator[str]:
    catalog = context.catalog
    for name in sorted(context.module.beans.components):
        info = catalog.find(name)
        if info is None:
            continue
        for annotations in (info.annotations, *(method.annotations for method in info.methods)):
            expanded = catalog.expanded(annotations)
            if expanded.has(*ACCESS_ANNOTATIONS):
                yield from _annotated_authorities(context, expanded, has_its_beans=False)
        if context.module.web.is_or_makes(name, *web_layer.SECURITY_CHAINS, "UserDetailsService"):
            for code in catalog.code(name):
                yield from _filter_chain_authorities(code)
        if any("Role" in each.type.simple_name for each in context.module.beans.dependencies(name)):
            yield from (role for code in catalog.code(name) for role in _looked_up_roles(code))


def _looked_up_roles(code: Code) -> Iterator[str]:
    """No rule need name the role of a new user, which `roles.findByName("ROLE_USER")` fetches."""
    for constant, call in itertools.pairwise(code.instructions):
        if constant.kind is InstructionKind.TEXT and constant.name.startswith(ROLE_PREFIX) and is_look_up(call.name):
            yield constant.name


def _filter_chain_authorities(code: Code) -> Iterator[str]:
    """The constants that are passed to `hasRole`, `hasAnyAuthority` and their like."""
    arguments: list[str] = []
    for instruction in code.instructions:
        if instruction.kind is InstructionKind.CALL and _NAMES_AUTHORITIES.fullmatch(instruction.name):
            yield from map(role_authority, arguments) if "role" in instruction.name.lower() else arguments
        if instruction.kind in _CONSTANTS:
            arguments.append(instruction.name)
        elif instruction.name != "name":  # `Role.ADMIN.name()` is still an argument
            arguments = []


def _annotated_authorities(context: SearchContext, annotations: Annotations, has_its_beans: bool = True) -> list[str]:
    """Those that the rule names or computes. Without its beans, their fields are read from the code."""
    rule = read_access_rule(annotations)
    computable = (each for each in rule.computed if has_its_beans or not each.needs_beans)
    computed = [name for each in computable for name in _computed(context, each)]
    names = [*rule.authorities, *computed]
    for bean_name, field in () if computed else rule.read_fields:
        methods = context.catalog.code(context.module.beans.named(bean_name) or "")
        instructions = [instruction for code in methods for instruction in code.instructions]
        for constant, assignment in itertools.pairwise(instructions):
            if constant.kind is InstructionKind.TEXT and assignment.name == field:
                names.append(role_authority(constant.name))
    return names


def _computed(context: SearchContext, authority: ComputedAuthority) -> list[str]:
    """Spring evaluates it as it would the expression of a `@Value`. It may be an array of names."""
    factory = Call(Context(), "getBeanFactory")
    arguments = (f"#{{{authority.expression}}}", New(_EXPRESSION_CONTEXT, (factory, None)))
    value = context.executor.evaluate(Call(Call(factory, "getBeanExpressionResolver"), "evaluate", arguments))
    names = [each.text for each in (value.items if value and value.items else [value]) if each and each.text]
    return list(map(role_authority, names)) if authority.is_role else names
