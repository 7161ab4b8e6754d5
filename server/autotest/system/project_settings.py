"""`autotest.toml`: what a project tells the engine where it cannot find out by itself."""

import difflib
import fnmatch
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from autotest.model.build_file_names import BUILD_TOOLS
from autotest.model.depths import DEPTHS, SERVICES
from autotest.model.errors import AutotestError
from autotest.system.saved_text import decode_saved

FILE_NAME = "autotest.toml"
VERSION = 1
_LISTS = ("profiles", "mock", "real", "exclude")
_CHOICES = {"depth": DEPTHS, "build": BUILD_TOOLS}
_SWITCHES = ("share_context",)
_TABLES = ("properties", "examples")
_MAX_BYTES = 1 << 20
_ENDPOINT = re.compile(r"(?:(?P<verb>(?i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|TRACE|ANY)|\*)\s+)?(?P<path>[/*$].*)")

Example = str | int | float | bool


@dataclass(frozen=True, slots=True)
class ProjectSettings:
    """The validated content of autotest.toml."""

    profiles: tuple[str, ...] = ()
    mock: tuple[str, ...] = ()  # class names, simple or qualified, with * and ?
    real: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()  # "VERB /path" or "/path", with * and ?
    properties: Mapping[str, str] = field(default_factory=dict)
    examples: Mapping[str, Example] = field(default_factory=dict)  # by "name" or "Class.name"
    depth: str | None = None
    build: str | None = None  # the build tool, where the project has both
    share_context: bool = True  # whether new test classes may share one context

    def mocks(self, class_name: str) -> bool:
        return _names_class(self.mock, class_name)

    def keeps_real(self, class_name: str) -> bool:
        return _names_class(self.real, class_name)

    def excludes(self, verb: str, path: str) -> bool:
        for pattern in self.exclude:
            wanted = _ENDPOINT.fullmatch(pattern)
            if wanted is None:
                continue
            wanted_verb = (wanted["verb"] or "*").upper()
            if wanted_verb in ("*", verb) and _matches(path, wanted["path"]):
                return True
        return False


def read_project_settings(root: Path) -> ProjectSettings:
    """Reads the project's autotest.toml, or gives the defaults if it has none."""
    path = root / FILE_NAME
    if not path.exists():
        return ProjectSettings()
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise _invalid("is larger than 1 MB.", "Check that it is the right file.")
        document = tomllib.loads(decode_saved(content), parse_float=Decimal)  # a property of 1.10 is not 1.1
    except OSError as error:
        raise _invalid(f"cannot be read: {error.strerror}.", "Make it a readable file.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _invalid(f"is not valid TOML: {error}.", "Correct that line.") from error
    return _validated(document)


def depth_for(root: Path, chosen: str | None) -> str:
    """Gives the depth that the user has chosen for this run, else that of the project's settings, else the default."""
    if chosen is not None and chosen not in DEPTHS:
        raise AutotestError("bad-option", f"There is no depth {chosen!r}.", f"Use one of {', '.join(DEPTHS)}.")
    return chosen or read_project_settings(root).depth or SERVICES


def _validated(document: dict[str, Any]) -> ProjectSettings:
    version = document.pop("version", VERSION)
    if version not in (VERSION, str(VERSION)):
        raise _invalid(f"has version {version}, not {VERSION}.", "Upgrade spring-autotest, or correct the version.")
    for key, value in document.items():
        _check_setting(key, value)
    exclude = tuple(pattern.strip() for pattern in document.get("exclude", ()))
    for pattern in exclude:
        if not _ENDPOINT.fullmatch(pattern):
            raise _invalid(f"excludes {pattern!r}, which names no endpoint.", 'Write "VERB /path" or "/path".')
    properties = _flattened(document.get("properties", {}))
    examples = _flattened(document.get("examples", {}))
    return ProjectSettings(
        profiles=_names(document.get("profiles", ())),
        mock=_names(document.get("mock", ())),
        real=_names(document.get("real", ())),
        exclude=exclude,
        properties={key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in properties},
        examples={key: float(value) if isinstance(value, Decimal) else value for key, value in examples},
        depth=document.get("depth"),
        build=document.get("build"),
        share_context=document.get("share_context", True),
    )


def _check_setting(key: str, value: object) -> None:
    if key in _LISTS:
        is_list_of_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
        if not is_list_of_texts:
            raise _invalid(f"gives {key} as {value!r}.", f'Write a list of texts: {key} = ["..."].')
    elif key in _TABLES:
        if not isinstance(value, dict):
            raise _invalid(f"gives {key} as {value!r}.", f"Write a [{key}] table.")
    elif key in _SWITCHES:
        if not isinstance(value, bool):
            raise _invalid(f"gives {key} as {value!r}.", "Write true or false, without quotes.")
    elif key in _CHOICES:
        if value not in _CHOICES[key]:
            raise _invalid(f"gives {key} as {value!r}.", f"Use one of {', '.join(_CHOICES[key])}, in quotes.")
    else:
        known = (*_CHOICES, *_SWITCHES, *_LISTS, *_TABLES)
        nearest = difflib.get_close_matches(key.lower(), known, n=1)
        remedy = f"Did you mean {nearest[0]!r}?" if nearest else f"Use {', '.join(known)}."
        raise _invalid(f"has the unknown setting {key!r}.", remedy)


def _names(entries: Iterable[str]) -> tuple[str, ...]:
    """Spring's users write "dev, local" for two profiles."""
    return tuple(name.strip() for entry in entries for name in entry.split(",") if name.strip())


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Example | Decimal]]:
    """TOML reads an unquoted `a.b = 1` as nested tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            raise _invalid(
                f"gives a list for {prefix}{key}.", "Write one value; put lists of settings above the first table."
            )
        elif isinstance(value, Example | Decimal):
            yield prefix + key, value
        else:  # a date or a time
            yield prefix + key, value.isoformat()


def _names_class(patterns: tuple[str, ...], class_name: str) -> bool:
    """A nested class goes by `Outer$Inner`, `Outer.Inner` and `Inner`."""
    unqualified = class_name.rpartition(".")[2]
    innermost = unqualified.rpartition("$")[2]
    names = {class_name, class_name.replace("$", "."), unqualified, unqualified.replace("$", "."), innermost}
    return any(_matches(name, pattern) for pattern in patterns for name in names)


def _matches(text: str, pattern: str) -> bool:
    """Only * and ? are wildcards: the brackets of `/{id:[0-9]+}` stand for themselves."""
    return fnmatch.fnmatchcase(text, pattern.replace("[", "[[]"))


def _invalid(problem: str, remedy: str) -> AutotestError:
    return AutotestError("bad-settings", f"{FILE_NAME} {problem}", remedy)
