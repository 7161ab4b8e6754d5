"""Reads what method security annotations ask of a caller."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from autotest.jvm.classes import Annotations, Code
from autotest.model.java_types import capitalized
from autotest.spring.beans import Beans
from autotest.spring.reach import code_with_inherited

ACCESS_ANNOTATIONS = ("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed")

_AUTHORITY_CHECK = re.compile(r"(?<![.\w])has(?:Any)?(Role|Authority)\(([^)]*)\)")
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_BEAN_CALL = re.compile(r"@(\w+)\.(\w+)\s*\(([^)]*)")
_BEAN_FIELD = re.compile(r"@(\w+)\.(\w+)\b(?!\s*\()")


class ReadField(NamedTuple):
    """A bean's field that an access expression reads, as in `hasRole(@roles.ADMIN)`."""

    bean_name: str
    field: str


class CalledMethod(NamedTuple):
    """A bean's method that decides from the request and the data, as in `@orders.isOwner(#id)`."""

    bean_name: str
    method: str


@dataclass(frozen=True, slots=True)
class AccessRule:
    """What the access annotations of one class or method mention. The expression's logic is not kept."""

    authorities: tuple[str, ...]  # usually any one of them is enough
    called_beans: tuple[str, ...]  # those that are asked about a named permission, as in `@permissions.has('x')`
    deciding_methods: tuple[CalledMethod, ...]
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
    calls = _BEAN_CALL.findall(expression)
    return AccessRule(
        authorities=tuple(dict.fromkeys(authorities)),
        called_beans=tuple(bean for bean, _, arguments in calls if _QUOTED.search(arguments)),
        deciding_methods=tuple(CalledMethod(bean, name) for bean, name, passed in calls if not _QUOTED.search(passed)),
        read_fields=tuple(ReadField(bean_name, field) for bean_name, field in _BEAN_FIELD.findall(expression)),
    )


def deciding_code(beans: Beans, annotations: Annotations) -> list[Code]:
    """The project's methods that the rule runs to decide. An expression may call one as a property."""
    rule = read_access_rule(annotations)
    return [
        code
        for bean_name, member in (*rule.deciding_methods, *rule.read_fields)
        if (bean := beans.named(bean_name))
        for code in code_with_inherited(beans.catalog, bean)
        if code.name in (member, f"is{capitalized(member)}", f"get{capitalized(member)}")
    ]
