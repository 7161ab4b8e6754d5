"""The application's real roles, and which of them a caller usually has or wrongly has."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ENUM
from autotest.model.java_types import simple_name
from autotest.search.name_guesses import (
    ORDINARY_RANK,
    is_plain_role_enum,
    is_plain_user_role,
    may_list_roles,
    role_rank,
)
from autotest.spring.access_rules import role_authority

DEFAULT_ROLE = "ROLE_USER"  # what Spring Security's test support gives a user
_INVENTED_ROLES = ("ROLE_GUEST", "ROLE_NOBODY", "ROLE_UNKNOWN")


@dataclass(frozen=True, slots=True)
class Roles:
    """All are spelled as authorities, such as `ROLE_ADMIN`."""

    real: tuple[str, ...]
    enum: str | None  # the class that lists them
    constants: Mapping[str, str]  # of that class, by the authority that each stands for

    @property
    def ordinary(self) -> str:
        """The role of a caller who is merely signed in. Rules alone often name only the privileged ones."""
        candidates = list(self.constants) or [role for role in self.real if is_plain_user_role(role)]
        return least_privileged(candidates) if candidates else DEFAULT_ROLE

    @property
    def invented(self) -> str:
        """A role that no rule names."""
        return next((role for role in _INVENTED_ROLES if role not in self.real), _INVENTED_ROLES[-1])

    def nearest_to(self, required: Sequence[str]) -> list[str]:
        """The other real roles, the nearest first. With none required, the most privileged first."""
        others = [role for role in self.real if role not in required]
        if not required:
            return sorted(others, key=role_rank, reverse=True)
        wanted = least_privileged(required)

        def distance(role: str) -> tuple[int, int, int]:
            return abs(role_rank(role) - role_rank(wanted)), role_rank(role), -len(os.path.commonprefix([role, wanted]))

        return sorted(others, key=distance)


def find_roles(catalog: Catalog, named: Sequence[str]) -> Roles:
    """The authorities that the application's rules name, and the constants of the enum that fits them best."""
    best = Roles(tuple(named), None, {})
    best_fit = (0, False)
    for name, header in sorted(catalog.headers.items()):
        info = catalog.find(name) if header.modifiers & ENUM and may_list_roles(simple_name(name)) else None
        if info is None or not info.constants:
            continue
        is_bare = any(constant in named for constant in info.constants)
        constants = {constant if is_bare else role_authority(constant): constant for constant in info.constants}
        fit = (len(constants.keys() & named), is_plain_role_enum(simple_name(name)))
        if fit > best_fit:
            best_fit = fit
            best = Roles(tuple(dict.fromkeys((*named, *constants))), name, constants)
    return best


def least_privileged(roles: Sequence[str]) -> str:
    """Of those that a signed-in caller has; a guest's role comes last."""
    return min(roles, key=lambda role: (role_rank(role) < ORDINARY_RANK, role_rank(role)))
