"""What a caller may choose about an audit. Each field is a flag of `autotest audit`."""

from dataclasses import dataclass, field
from pathlib import Path

from autotest.llm.choices import ModelChoices
from autotest.report.model import Shard, Targets

DEFAULT_ROUNDS = 3


@dataclass(frozen=True, slots=True)
class AuditOptions:
    """The choices for one audit: what to cover, how to generate, how to verify, and how to judge and report."""

    apis: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    changed_since: str | None = None
    shard: Shard | None = None

    depth: str | None = None  # None leaves it to autotest.toml
    seed: int = 0
    budget_seconds: float | None = None
    max_iterations: int | None = None
    update: bool = False
    skip_runtime: bool = False
    only_gaps: bool = False
    model: ModelChoices = field(default_factory=ModelChoices)

    run_maven: bool = True
    with_jacoco: bool = True
    measure_own_tests: bool = False
    mutation: bool = False
    add_test_dependencies: bool = False
    maven_timeout_seconds: float = 600
    maven_arguments: tuple[str, ...] = ()

    targets: Targets = Targets()
    report_folder: Path | None = None
    jobs: int | None = None
    use_cache: bool = True
    repair: bool = False
    build_tool: str | None = None  # where the project has both; None leaves it to autotest.toml

    @property
    def rounds(self) -> int:
        """The most rounds to run. A shard cannot know whether the whole audit misses a target, so its default is 1."""
        return self.max_iterations or (1 if self.shard else DEFAULT_ROUNDS)
