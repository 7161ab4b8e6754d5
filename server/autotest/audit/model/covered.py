"""What some test runs cover together, by which a model's test is judged."""

from dataclasses import dataclass, field

from autotest.engine.session import WorkerTestRun
from autotest.llm.context import Line


@dataclass(slots=True)
class Covered:
    """Lines tell what never ran. Only probes tell which branch of a line a test takes."""

    lines: set[Line] = field(default_factory=set)
    whole_lines: set[Line] = field(default_factory=set)  # one of the runs took all their branches
    probes: dict[str, int] = field(default_factory=dict)  # by class

    def add(self, run: WorkerTestRun) -> None:
        self.lines |= run.covered_lines
        self.whole_lines |= run.whole_lines
        for name, probes in run.coverage.probes.items():
            self.probes[name] = self.probes.get(name, 0) | probes.hits

    def gains_from(self, run: WorkerTestRun, gaps: set[Line]) -> bool:
        """Whether the run reaches a gap that never ran, or goes another way through the class of one that did."""
        reached = gaps & run.covered_lines
        if reached - self.lines:
            return True
        return any(
            probes.hits & ~self.probes.get(name, 0) and _has_any(run, name, reached)
            for name, probes in run.coverage.probes.items()
        )


def _has_any(run: WorkerTestRun, class_name: str, lines: set[Line]) -> bool:
    stem = class_name.rpartition(".")[2].partition("$")[0]
    numbers = run.coverage.lines.get(class_name, ())
    return any(file.rpartition("/")[2].partition(".")[0] == stem and number in numbers for file, number in lines)
