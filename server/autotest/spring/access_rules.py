"""Reads what method security annotations ask of a caller."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from autotest.jvm.classes import Annotations

ACCESS_ANNOTATIONS = ("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed")

_AUTHORITY_CHECK = re.compile(r"(?<![.\w])has(?:Any)?(Role|Authority)\(([^)]*)\)")
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_BEAN_CALL = re.compile(r"@(\w+)\.\w+\s*\(")
_BEAN_FIELD = re.compile(r"@(\w+)\.(\w+)\b(?!\s*\()")


class ReadField(NamedTuple):
    """A bean's field that an access expression reads, as in `hasRole(@roles.ADMIN)`."""

    bean_name: str
    field: str


@dataclass(frozen=True, slots=True)
class AccessRule:
    """What the access annotations of one class or method mention. The expression's logic is not kept."""

    authorities: tuple[str, ...]  # usually any one of them is enough
    called_beans: tuple[str, ...]  # by name, as in `@permissions.has('x')`
    read_fields: tuple[ReadField, ...]


def role_authority(role: str) -> str:
    """Returns the authority that Spring Security checks for a role."""
    return role if role.startswith("ROLE_") else f"ROLE_{role}"


def read_access_rule(annotations: Annotations) -> AccessRule:
    expression = annotations.text("PreAuthorize") + " " + annotations.text("PostAuthorize")
    authorities = list(annotations.attribute("Secured", "value", ()))
    authorities += map(role_authority, annotations.attribute("RolesAllowed", "value", ()))
    for kind, arguments in _AUTHORITY_CHECK.findall(expression):
        for name in _QUOTED.findall(arguments):
            authorities.append(role_authority(name) if kind == "Role" else name)
    return AccessRule(
        authorities=tuple(dict.fromkeys(authorities)),
        called_beans=tuple(_BEAN_CALL.findall(expression)),
        read_fields=tuple(ReadField(bean_name, field) for bean_name, field in _BEAN_FIELD.findall(expression)),
    )
