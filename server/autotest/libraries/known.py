"""The parts of all rules that are recognised by name alone, whatever a module's class path holds.

`Library` explains the field behind each constant.
"""

import re
from collections.abc import Iterable
from typing import get_args

from autotest.libraries.rule import IoKind, PasswordHasher
from autotest.libraries.rules import RULES


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


HTTP_INTERFACE_ANNOTATIONS = tuple(name for rule in RULES for name in rule.http_interface_annotations)
OBJECT_MAPPER_PACKAGES = tuple(name for rule in RULES for name in rule.object_mapper_packages)
MAPPER_SERVICE_BASES = tuple(name for rule in RULES for name in rule.mapper_service_bases)
MAPPER_FIELDS = tuple(name for rule in RULES for name in rule.mapper_fields)
MAPPER_GETTERS = tuple(name for rule in RULES for name in rule.mapper_getters)
ENTITY_CONTAINER_METHODS = _any_of(pattern for rule in RULES for pattern in rule.entity_container_methods)
ENTITY_METHODS = _any_of(pattern for rule in RULES for pattern in rule.entity_methods)
EXCEPTION_PARENTS = {name: parent for rule in RULES for name, parent in rule.exception_parents.items()}
THREAD_STATE_CLASSES = tuple(name for rule in RULES for name in rule.thread_state_classes)
SCAN_ANNOTATIONS = tuple(name for rule in RULES for name in rule.scan_annotations)
INFRASTRUCTURE_PACKAGES = tuple(name for rule in RULES for name in rule.infrastructure_packages)
ID_ANNOTATIONS = tuple(name for rule in RULES for name in rule.id_annotations)
EXAMPLE_ANNOTATIONS = tuple(name for rule in RULES for name in rule.example_annotations)
JSON_DATE_ANNOTATIONS = {name: attribute for rule in RULES for name, attribute in rule.json_date_annotations.items()}
REQUEST_WRAPPERS = tuple(name for rule in RULES for name in rule.request_wrappers)
REQUEST_STREAMS = tuple(name for rule in RULES for name in rule.request_streams)
QUERY_OBJECTS = {name: parameters for rule in RULES for name, parameters in rule.query_objects.items()}
DATA_REST_CONTROLLERS = tuple(name for rule in RULES for name in rule.data_rest_controllers)
CALLBACKS = tuple(callback for rule in RULES for callback in rule.callbacks)

_PASSWORD_HASHERS = tuple(rule.password_hasher for rule in RULES if rule.password_hasher)
_IO_TYPE_NAMES: dict[IoKind, re.Pattern[str]] = {
    kind: _any_of(rule.io_type_names[kind] for rule in RULES if kind in rule.io_type_names) for kind in get_args(IoKind)
}


def io_kind(simple_name: str) -> IoKind | None:
    """What a library type with this simple name talks to, or None if it does no I/O."""
    for kind, names in _IO_TYPE_NAMES.items():
        if simple_name and names.fullmatch(simple_name):
            return kind
    return None


def password_hasher(class_name: str) -> PasswordHasher | None:
    """The slow password hash that the class computes, if it computes one."""
    return next((hasher for hasher in _PASSWORD_HASHERS if hasher.class_name_part in class_name), None)
