"""Compiles test sources and runs them under JUnit in the worker."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autotest.jvm.protocol import Coverage
from autotest.jvm.workbench import CompileError, TestResult
from autotest.spring.contexts.live_context import LiveContext

_runs = itertools.count(1)
_TEST = re.compile(r"@(\w+\.)*\w*Test\b(?<!WebMvcTest)(?<!WebFluxTest)")


@dataclass(frozen=True, slots=True)
class WorkerTestRun:
    compile_errors: tuple[CompileError, ...] = ()
    results: tuple[TestResult, ...] = ()
    covered_lines: frozenset[tuple[str, int]] = frozenset()  # by file
    coverage: Coverage = field(default_factory=Coverage)  # as the worker reports it


def run_in_worker(live: LiveContext, files: Mapping[str, str], is_junit4: bool) -> WorkerTestRun:
    """A class loader takes each name only once, and a new one would lose the context. So each run renames them."""
    files = {name: text.lstrip("\ufeff") for name, text in files.items() if name.endswith(".java")}
    suffix = f"_run{next(_runs)}"
    stems = "|".join(re.escape(PurePosixPath(name).stem) for name in files)
    naming = re.compile(rf'"(?:\\.|[^"\\\n])*"|\b({stems})\b')
    renamed = {
        name.removesuffix(".java") + f"{suffix}.java": naming.sub(
            lambda found: found[0] + suffix if found[1] else found[0], text
        )
        for name, text in files.items()
    }
    if errors := live.compile(renamed):
        return WorkerTestRun(
            tuple(CompileError(e.file.replace(suffix, ""), e.line, e.message.replace(suffix, "")) for e in errors)
        )
    classes = [_class_name(name, text) for name, text in renamed.items() if _TEST.search(text)]
    uses_junit4 = is_junit4 or all("org.junit.jupiter" not in text for text in files.values())
    results = live.run_tests(classes, uses_junit4) if classes else []
    coverage = live.coverage() if classes else Coverage()
    lines = frozenset(
        (file, line) for name, covered in coverage.lines.items() if (file := live.source_of(name)) for line in covered
    )
    return WorkerTestRun(
        (), tuple(replace(r, class_name=r.class_name.replace(suffix, "")) for r in results), lines, coverage
    )


def _class_name(file: str, text: str) -> str:
    package = re.search(r"^\s*package\s+([\w.]+)\s*;", text, re.MULTILINE)
    return ".".join([*([package[1]] if package else []), PurePosixPath(file).stem])
