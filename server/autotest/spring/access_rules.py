"""Reads what method security annotations ask of a caller."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from autotest.jvm.classes import Annotations, Code
from autotest.model.java_types import capitalized
from autotest.spring.beans import Beans
from autotest.spring.reach import code_with_inherited

ACCESS_ANNOTATIONS = ("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed")

_AUTHORITY_CHECK = re.compile(r"(?<![.\w])has(?:Any)?(Role|Authority)\(")
_PART_OF_ARGUMENTS = re.compile(r"""'[^']*'|"[^"]*"|.""", re.DOTALL)
_DEPENDS_ON_REQUEST = re.compile(r"#|(?<![\w.])(?:authentication|principal|returnObject)\b")
_BEAN_MEMBER = re.compile(r"@(\w+)\.(\w+)")
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_BEAN_CALL = re.compile(r"@(\w+)\.(\w+)\s*\(([^)]*)")
_BEAN_FIELD = re.compile(r"@(\w+)\.(\w+)\b(?!\s*\()")


class ReadField(NamedTuple):
    """A bean's member that an access expression reads, as in `hasRole(@roles.ADMIN)`."""

    bean_name: str
    field: str


class CalledMethod(NamedTuple):
    """A bean's method that decides from the request and the data, as in `@orders.isOwner(#id)`."""

    bean_name: str
    method: str


class ComputedAuthority(NamedTuple):
    """One that the rule works out in the same way for every request, as in `hasRole(T(com.shop.Role).ADMIN)`."""

    expression: str
    is_role: bool

    @property
    def needs_beans(self) -> bool:
        return _BEAN_MEMBER.search(self.expression) is not None


@dataclass(frozen=True, slots=True)
class AccessRule:
    """What the access annotations of one class or method mention. The expression's logic is not kept."""

    authorities: tuple[str, ...]  # usually any one of them is enough
    called_beans: tuple[str, ...]  # those that are asked about a named permission, as in `@permissions.has('x')`
    deciding_methods: tuple[CalledMethod, ...]
    read_fields: tuple[ReadField, ...]
    computed: tuple[ComputedAuthority, ...] = ()


def role_authority(role: str) -> str:
    """Returns the authority that Spring Security checks for a role."""
    return role if role.startswith("ROLE_") else f"ROLE_{role}"


def read_access_rule(annotations: Annotations) -> AccessRule:
    expression = annotations.text("PreAuthorize") + " " + annotations.text("PostAuthorize")
    authorities = list(annotations.attribute("Secured", "value", ()))
    authorities += map(role_authority, annotations.attribute("RolesAllowed", "value", ()))
    computed = []
    for check in _AUTHORITY_CHECK.finditer(expression):
        is_role = check[1] == "Role"
        for argument in _arguments(expression[check.end() :]):
            if _QUOTED.fullmatch(argument) or _DEPENDS_ON_REQUEST.search(argument):
                authorities += (role_authority(name) if is_role else name for name in _QUOTED.findall(argument))
            elif argument:
                computed.append(ComputedAuthority(argument, is_role))
    read = [member for each in computed for member in _BEAN_MEMBER.findall(each.expression)]
    calls = [call for call in _BEAN_CALL.findall(expression) if call[:2] not in read]
    return AccessRule(
        authorities=tuple(dict.fromkeys(authorities)),
        called_beans=tuple(bean for bean, _, arguments in calls if _QUOTED.search(arguments)),
        deciding_methods=tuple(CalledMethod(bean, name) for bean, name, passed in calls if not _QUOTED.search(passed)),
        read_fields=tuple(ReadField(*member) for member in dict.fromkeys((*_BEAN_FIELD.findall(expression), *read))),
        computed=tuple(computed),
    )


def _arguments(after_bracket: str) -> list[str]:
    """The arguments of a call, given the text that follows its opening bracket."""
    arguments, depth = [""], 0
    for part in _PART_OF_ARGUMENTS.findall(after_bracket):
        depth += (part == "(") - (part == ")")
        if depth < 0:
            break
        if part == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += part
    return [argument.strip() for argument in arguments]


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
