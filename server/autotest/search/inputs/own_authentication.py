"""Makes an `Authentication` of the project's own class, for a handler that takes no other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Method, Variable
from autotest.model.expressions import Expression, New
from autotest.model.java_types import JavaType
from autotest.search.inputs import tokens

_JWT, _JWT_TOKEN = "Jwt", "JwtAuthenticationToken"
_AUTHORITIES = ("Collection", "List")
_NAMES = ("Object", "String")


@dataclass(frozen=True, slots=True)
class OwnAuthentication:
    """A constructor that needs only what a test knows of its caller."""

    constructor: Method
    principal_type: JavaType | None  # the project's class among its parameters

    @classmethod
    def of(cls, catalog: Catalog, name: str) -> Self | None:
        """Takes the longest constructor: by Spring's custom, one without authorities signs nobody in."""
        info = catalog.find(name) if catalog.owns(name) else None
        if info is None or info.is_abstract or not info.is_a("Authentication") or not catalog.is_visible(name, None):
            return None
        for constructor in sorted(info.constructors, key=lambda each: -len(each.parameters)):
            others = [each.type for each in constructor.parameters if not _is_known(each)]
            if constructor.is_public and len(others) <= 1 and all(catalog.owns(each.name) for each in others):
                return cls(constructor, next(iter(others), None))
        return None

    @property
    def takes_jwt(self) -> bool:
        return any(each.type.simple_name in (_JWT, _JWT_TOKEN) for each in self.constructor.parameters)

    def build(self, principal: Expression, authority: str, claims: Mapping[str, Expression], name: str) -> Expression:
        def argument(parameter: Variable) -> Expression:
            kind = parameter.type.simple_name
            if kind == _JWT:
                return tokens.jwt(claims)
            if kind == _JWT_TOKEN:
                return New(parameter.type.name, (tokens.jwt(claims), tokens.authority_list(authority)))
            if kind in _AUTHORITIES:
                return tokens.authority_list(authority)
            return name if kind in _NAMES else principal

        return New(self.constructor.owner, tuple(map(argument, self.constructor.parameters)))


def _is_known(parameter: Variable) -> bool:
    if parameter.type.simple_name in _AUTHORITIES:
        return any(each.concrete().simple_name == "GrantedAuthority" for each in parameter.type.arguments)
    return parameter.type.simple_name in (_JWT, _JWT_TOKEN, *_NAMES)
