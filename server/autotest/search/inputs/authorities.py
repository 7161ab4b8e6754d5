"""Finds the roles and authorities that an endpoint may ask of its caller."""

import itertools
from collections.abc import Iterator

from autotest.jvm.classes import Annotations, Code, InstructionKind
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.spring import web_layer
from autotest.spring.access_rules import read_access_rule, role_authority

ROLE_PREFIX = "ROLE_"
_CONSTANTS = (InstructionKind.TEXT, InstructionKind.GET_STATIC)


def required_authorities(context: SearchContext, handler: Handler) -> list[str]:
    """The authorities that the handler's annotations name, then those of the services that it calls."""
    names = _annotated_authorities(context, handler.annotations)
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


def _filter_chain_authorities(code: Code) -> Iterator[str]:
    """The constants that are passed to `hasRole`, `hasAnyAuthority` and their like."""
    arguments: list[str] = []
    for instruction in code.instructions:
        if instruction.kind is InstructionKind.CALL and instruction.name.startswith("has"):
            yield from map(role_authority, arguments) if "Role" in instruction.name else arguments
        if instruction.kind in _CONSTANTS:
            arguments.append(instruction.name)
        elif instruction.name != "name":  # `Role.ADMIN.name()` is still an argument
            arguments = []


def _annotated_authorities(context: SearchContext, annotations: Annotations) -> list[str]:
    """Those that the rule names, and those in the fields of beans that it reads, as in `hasRole(@roles.ADMIN)`."""
    rule = read_access_rule(annotations)
    names = list(rule.authorities)
    for bean_name, field in rule.read_fields:
        methods = context.catalog.code(context.module.beans.named(bean_name) or "")
        instructions = [instruction for code in methods for instruction in code.instructions]
        for constant, assignment in itertools.pairwise(instructions):
            if constant.kind is InstructionKind.TEXT and assignment.name == field:
                names.append(role_authority(constant.name))
    return names
