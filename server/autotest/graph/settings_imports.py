"""Finds the files that a value of `spring.config.import` names."""

import posixpath
import re
from collections.abc import Sequence

_EXTENSIONS = (".yaml", ".yml", ".properties")  # weakest first


def imported_paths(location: str, importer: str, class_path: Sequence[str], profile: str = "") -> list[str]:
    """The paths that a location may stand for, weakest first. With a profile, those of that profile's variant.

    `class_path` lists the resource folders, weakest first. A server, or a file outside them, gives no path.
    """
    location = location.strip().removeprefix("optional:")
    if location.startswith("classpath:"):
        folders, location = class_path, location.removeprefix("classpath:").lstrip("/")
    elif re.match(r"[\w-]+:|/", location):
        return []
    else:
        folders = [posixpath.dirname(importer)]
    is_folder = location.endswith("/")
    names = [(f"{location}application", each) for each in _EXTENSIONS] if is_folder else [posixpath.splitext(location)]
    variant = f"-{profile}" if profile else ""
    return [
        posixpath.normpath(f"{folder}/{stem}{variant}{extension}") for folder in folders for stem, extension in names
    ]
