"""The model's settings: the first file found, then the environment, then the user's choices."""

import difflib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from autotest.llm.choices import ModelChoices
from autotest.llm.json_file import read_json_object
from autotest.model.errors import AutotestError

DEFAULT_PROVIDER = "openai-compatible"
FILE_NAME = "autotest-ai.json"
FILE_VARIABLE = "AUTOTEST_LLM_CONFIG"
FILE_VERSION = 1
ERROR_CODE = "model-settings"
LARGEST_NUMBER = 1_000_000_000
SHORTEST_KEY = 8  # local servers take any word, and masking "test" or "none" would garble code


@dataclass(frozen=True, slots=True)
class ModelSettings:
    """The settings of a model after the file, the environment and the user's choices are merged."""

    enabled: bool = True
    provider: str = DEFAULT_PROVIDER
    url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    model: str = "gpt-4o-mini"
    compile_retries: int = 2
    temperature: float = 0.2
    connect_timeout_ms: int = 15_000
    read_timeout_ms: int = 120_000
    retries: int = 2
    max_calls: int = 60
    max_tokens: int = 400_000
    context_tokens: int = 6_000
    use_cache: bool = True
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    write_model: str = ""
    test_model: str = ""
    allow_execution: bool = False
    warnings: tuple[str, ...] = ()
    secrets: tuple[str, ...] = field(default=(), repr=False)  # every key that was seen, used or not

    @property
    def is_active(self) -> bool:
        return self.enabled and bool(self.url)

    @property
    def announcement(self) -> str:
        if self.is_active:
            return f"Test generation: LLM (model={self.model})"
        return "Test generation: template (LLM disabled or apiUrl not configured)"


_ATTRIBUTE_OF_FIELD = {
    "enabled": "enabled",
    "provider": "provider",
    "apiUrl": "url",
    "apiKey": "key",
    "model": "model",
    "compileRetries": "compile_retries",
    "temperature": "temperature",
    "connectTimeoutMs": "connect_timeout_ms",
    "readTimeoutMs": "read_timeout_ms",
    "requestRetries": "retries",
    "maxCalls": "max_calls",
    "maxTokens": "max_tokens",
    "contextTokens": "context_tokens",
    "cache": "use_cache",
    "extraBody": "extra_body",
    "writeModel": "write_model",
    "testModel": "test_model",
}
_VARIABLE_ATTRIBUTES = ("provider", "url", "key", "model", "retries")
_CHOICE_ATTRIBUTES = (*_VARIABLE_ATTRIBUTES, "compile_retries", "max_calls", "max_tokens", "use_cache")
_POSITIVE_ATTRIBUTES = ("connect_timeout_ms", "read_timeout_ms", "context_tokens")
_DEFAULTS = ModelSettings()


def load_model_settings(root: Path, choices: ModelChoices) -> ModelSettings:
    warnings: list[str] = []
    path, is_projects = _find_file(root, choices)
    from_file = _read_file(path, warnings) if path else {}
    from_environment = _checked({f"AUTOTEST_LLM_{name.upper()}": name for name in _VARIABLE_ATTRIBUTES}, os.environ, "")
    chosen = {name: getattr(choices, name) for name in _CHOICE_ATTRIBUTES}
    from_choices = _checked({name: name for name in chosen}, chosen, "The choice ")
    from_user = from_environment | from_choices

    # A provider decides where a request goes just as a URL does.
    destination = {name for name in ("url", "provider") if from_file.get(name, DEFAULT_PROVIDER) != DEFAULT_PROVIDER}
    project_chose_server = is_projects and bool(destination - from_user.keys())
    if project_chose_server and "key" in from_user:
        del from_user["key"]
        warnings.append(f"Your key is not sent, because {path} chose the server. Name it with --llm-url to trust it.")
    if not path and not choices.allow_project_settings:
        ignored = next(filter(Path.is_file, _project_files(root)), None)
        if ignored:
            warnings.append(f"{ignored} is ignored without --allow-project-ai-config.")

    settings = replace(_DEFAULTS, **(from_file | from_user), allow_execution=choices.allow_execution)
    secrets = [source["key"] for source in (from_file, from_environment, from_choices) if "key" in source]
    if settings.is_active:
        _check_destination(settings, choices.allow_insecure_url)
        secrets += [value for name, value in parse_qsl(urlsplit(settings.url).query) if "key" in name.lower()]
    return replace(settings, warnings=tuple(warnings), secrets=tuple(s for s in secrets if len(s) >= SHORTEST_KEY))


def init_settings_file(root: Path) -> Path:
    """Writes a settings file with the defaults, and refuses to replace one."""
    path = root / FILE_NAME
    fields = {name: getattr(_DEFAULTS, attribute) for name, attribute in _ATTRIBUTE_OF_FIELD.items()}
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(json.dumps({"version": FILE_VERSION, **fields}, indent=2) + "\n")
    except FileExistsError:
        raise AutotestError(ERROR_CODE, f"{path} exists already.", "Edit it, or remove it and retry.") from None
    return path


def _project_files(root: Path) -> tuple[Path, ...]:
    return root / ".autotest" / "ai.json", root / FILE_NAME


def _find_file(root: Path, choices: ModelChoices) -> tuple[Path | None, bool]:
    """The settings file, and whether it is the project's."""
    if choices.settings_file:
        return choices.settings_file, False
    if named := os.environ.get(FILE_VARIABLE, "").strip():
        return Path(named).expanduser(), False
    candidates: list[tuple[Path, bool]] = []
    with suppress(RuntimeError):  # a container's user may have no home
        candidates += [(Path.home() / ".autotest" / "ai.json", False), (Path.home() / FILE_NAME, False)]
    if choices.allow_project_settings:
        candidates += [(path, True) for path in _project_files(root)]
    return next(((path, is_projects) for path, is_projects in candidates if path.is_file()), (None, False))


def _read_file(path: Path, warnings: list[str]) -> dict[str, Any]:
    fields = read_json_object(path, ERROR_CODE)
    for name in sorted(fields.keys() - _ATTRIBUTE_OF_FIELD.keys() - {"version", "$schema"}):
        nearest = difflib.get_close_matches(name, _ATTRIBUTE_OF_FIELD, n=1)
        warnings.append(f"{path}: '{name}' is no setting." + (f" Did you mean '{nearest[0]}'?" if nearest else ""))
    return _checked(_ATTRIBUTE_OF_FIELD, fields, f"In {path}, ")


def _checked(attributes: Mapping[str, str], written: Mapping[str, Any], place: str) -> dict[str, Any]:
    """The values that are set, by attribute. Empty text is not set: CI systems pass an absent secret that way."""
    values = {}
    for name, attribute in attributes.items():
        value = written.get(name)
        value = value.strip() if isinstance(value, str) else value
        if value is None or value == "":
            continue
        try:
            values[attribute] = _converted(attribute, value)
        except ValueError as error:
            raise AutotestError(ERROR_CODE, f"{place}{name} must be {error}.", "Correct it, then retry.") from None
    return values


def _converted(attribute: str, value: Any) -> Any:
    """Raises ValueError with what was expected."""
    default = getattr(_DEFAULTS, attribute)
    if isinstance(default, bool):
        if str(value).lower() not in ("true", "false"):
            raise ValueError("true or false")
        return str(value).lower() == "true"
    if isinstance(default, int | float):
        least = 1 if attribute in _POSITIVE_ATTRIBUTES else 0
        with suppress(ValueError):
            number = float(str(value))
            if least <= number <= LARGEST_NUMBER and (isinstance(default, float) or number.is_integer()):
                return type(default)(number)
        kind = "a whole number" if isinstance(default, int) else "a number"
        raise ValueError(f"{kind} from {least} to {LARGEST_NUMBER:,}")
    if not isinstance(value, type(default)):
        raise ValueError("text" if isinstance(default, str) else "an object")
    return value


def _check_destination(settings: ModelSettings, allow_insecure: bool) -> None:
    try:
        parts = urlsplit(settings.url)
        is_url = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_url = False
    if not is_url or not settings.url.isprintable() or " " in settings.url:
        raise AutotestError(ERROR_CODE, "The model's URL is not valid.", "Write it like https://api.openai.com/v1.")
    if "@" in parts.netloc:
        raise AutotestError(ERROR_CODE, "The model's URL holds a password.", "Put the key in AUTOTEST_LLM_KEY instead.")
    if parts.scheme == "http" and not allow_insecure:
        raise AutotestError(
            "insecure-model-url",
            f"The model's URL is plain HTTP, so your code and key would travel to {parts.hostname} unencrypted.",
            "Use HTTPS, or pass --allow-insecure-llm-url for a local server that you trust.",
        )
    if not (settings.key.isascii() and settings.key.isprintable()):
        raise AutotestError(ERROR_CODE, "The model's key holds a line break or a non-ASCII character.", "Copy it anew.")
