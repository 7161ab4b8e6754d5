"""What method security annotations ask of a caller."""

import re
from dataclasses import dataclass

from autotest.jvm.classes import Annotations

ACCESS_ANNOTATIONS = ("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed")


@dataclass(frozen=True, slots=True)
class AccessRule:
    authorities: tuple[str, ...]  # any one of them will do, as a rule
    called_beans: tuple[str, ...]  # `@permissions.has('x')`
    read_fields: tuple[tuple[str, str], ...]  # `hasRole(@roles.ADMIN)`: the bean and its field


def role_authority(role: str) -> str:
    return role if role.startswith("ROLE_") else f"ROLE_{role}"


def read_access_rule(annotations: Annotations) -> AccessRule:
    expression = annotations.text("PreAuthorize") + " " + annotations.text("PostAuthorize")
    authorities = list((annotations.get("Secured") or {}).get("value", ()))
    authorities += map(role_authority, (annotations.get("RolesAllowed") or {}).get("value", ()))
    for kind, arguments in re.findall(r"(?<![.\w])has(?:Any)?(Role|Authority)\(([^)]*)\)", expression):
        names = re.findall(r"""['"]([^'"]+)['"]""", arguments)
        authorities += map(role_authority, names) if kind == "Role" else names
    return AccessRule(
        tuple(dict.fromkeys(authorities)),
        tuple(re.findall(r"@(\w+)\.\w+\s*\(", expression)),
        tuple(re.findall(r"@(\w+)\.(\w+)\b(?!\s*\()", expression)),
    )
