"""What the user chose about the model, by flags or in the editor. It overrides the environment and the files."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class ModelChoices:
    """The user's choices about the model. None leaves a setting as it is."""

    provider: str | None = None
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    model: str | None = None
    retries: int | None = None
    compile_retries: int | None = None
    max_calls: int | None = None
    max_tokens: int | None = None
    use_cache: bool | None = None
    settings_file: Path | None = None
    allow_execution: bool = False
    allow_insecure_url: bool = False
    allow_project_settings: bool = False
