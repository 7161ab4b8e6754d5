"""The editor's `autotest` settings."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from autotest.llm.choices import ModelChoices
from autotest.model.depths import DEPTHS

_PROJECTS_DEPTH = "auto"  # leaves the depth to autotest.toml
_CHOICES = {"depth": (_PROJECTS_DEPTH, *DEPTHS), "diagnostics": ("quiet", "all", "off")}


@dataclass(frozen=True, slots=True)
class EditorSettings:
    """One field for each setting, which the editor names in camel case. docs/editor.md explains them."""

    depth: str = _PROJECTS_DEPTH
    diagnostics: str = "quiet"
    code_lens: bool = True
    warm_up: bool = False  # it runs the project's build unasked, so only a client that knows of trust turns it on
    run_on_save: bool = False  # likewise
    verify: bool = True
    measure_own_tests: bool = False
    idle_minutes: float = 15
    maven_profiles: tuple[str, ...] = ()
    maven_arguments: tuple[str, ...] = ()
    java_home: str = ""
    model_url: str = ""
    model_name: str = ""
    allow_model_execution: bool = False

    @property
    def chosen_depth(self) -> str | None:
        return None if self.depth == _PROJECTS_DEPTH else self.depth

    @property
    def idle_seconds(self) -> float:
        return 60 * self.idle_minutes

    @property
    def build_arguments(self) -> tuple[str, ...]:
        return (*(f"-P{profile}" for profile in self.maven_profiles), *self.maven_arguments)

    @property
    def model_choices(self) -> ModelChoices:
        # Plain HTTP to this machine exposes nothing, and it is how local model servers speak.
        is_local = re.match(r"http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/|$)", self.model_url) is not None
        return ModelChoices(
            url=self.model_url or None,
            key=os.environ.get("AUTOTEST_LLM_KEY"),  # child processes do not inherit it
            model=self.model_name or None,
            allow_execution=self.allow_model_execution,
            allow_insecure_url=is_local,
        )


def read_settings(given: object) -> tuple[EditorSettings, list[str]]:
    """Reads what the editor sent. Gives the settings, and a complaint for each value that fell back to its default."""
    chosen: dict[str, Any] = {}
    complaints = []
    values = given if isinstance(given, Mapping) else {}
    for field in fields(EditorSettings):
        name = re.sub(r"_(.)", lambda letter: letter[1].upper(), field.name)
        value = values.get(name)
        if value is None:
            continue
        if expected := _unmet_expectation(field.name, field.default, value):
            complaints.append(f"The setting autotest.{name} is {value!r}, but must be {expected}. The default applies.")
        else:
            chosen[field.name] = tuple(value) if isinstance(value, list) else value
    return EditorSettings(**chosen), complaints


def _unmet_expectation(name: str, default: object, value: object) -> str | None:
    """Describes what the value should have been, or gives None if it is acceptable."""
    if name in _CHOICES:
        return None if value in _CHOICES[name] else "one of " + ", ".join(_CHOICES[name])
    if isinstance(default, bool):
        return None if isinstance(value, bool) else "true or false"
    if isinstance(default, str):
        return None if isinstance(value, str) else "a text"
    if isinstance(default, tuple):
        is_list_of_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return None if is_list_of_texts else "a list of texts"
    is_positive_number = isinstance(value, int | float) and not isinstance(value, bool) and value > 0
    return None if is_positive_number else "a number above 0"
