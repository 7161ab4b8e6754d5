"""Tells whether anything that a module is compiled from has changed."""

import hashlib
import json

_IRRELEVANT_SUFFIXES = (".md", ".adoc", ".log", ".iml")


def digest_of(value: object) -> str:
    """Returns a short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def can_affect_classes(name_in_module: str) -> bool:
    if name_in_module.startswith("src/"):
        return not name_in_module.startswith("src/test/report/")
    is_our_settings_file = name_in_module.startswith("autotest") and "/" not in name_in_module
    return not is_our_settings_file and not name_in_module.endswith(_IRRELEVANT_SUFFIXES)
