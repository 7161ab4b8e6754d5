"""Measures how many regressions the generated tests catch, and how many harmless refactorings they survive.

    python benchmarks/regressions.py PROJECT CHANGES [--json] [-- AUDIT_FLAG ...]

PROJECT is a Maven project, and is only read. A copy of it is audited once. Then each patch is applied to a fresh copy
of the audited project, and plain `mvn test` judges it. Tests that the project already has take part too.

CHANGES holds `regressions/*.patch` and `refactorings/*.patch`, relative to the project's folder. If it has an
`index.toml` that says which regressions need a database, their totals are also given apart.

The exit status is 0 when every patch was judged, whatever the figures, and 1 otherwise.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from xml.etree import ElementTree

import psutil

MAVEN_TIMEOUT_SECONDS = 600
AUDIT_VERDICT_STATUSES = (0, 1, 3)  # Passed, failed and inconclusive: each can leave tests to measure.
LOG_TAIL_LINES = 30


class BenchmarkError(Exception):
    """A step failed in a way that says nothing about the tests."""


class Kind(StrEnum):
    """A kind of change. The value names its folder and its list in the index."""

    REGRESSION = "regressions"
    REFACTORING = "refactorings"


class Verdict(StrEnum):
    """What the tests made of a change."""

    CAUGHT = "caught"
    MISSED = "missed"
    COMPILE_ONLY = "compile-only"  # A regression that stops the tests compiling. It is not caught.
    SURVIVED = "survived"
    BROKE = "broke"
    ERROR = "error"


@dataclass(frozen=True)
class Change:
    """One patch. `needs_database` is None where the index does not say."""

    kind: Kind
    patch: Path
    needs_database: bool | None


@dataclass(frozen=True)
class SuiteRun:
    """What came of `mvn test` on a project whose main code compiles."""

    compiled: bool
    executed: int
    failed: tuple[str, ...]
    log: str

    @property
    def green(self) -> bool:
        return self.compiled and not self.failed


@dataclass(frozen=True)
class Result:
    """The verdict on one patch."""

    kind: Kind
    name: str
    needs_database: bool | None
    verdict: Verdict
    detail: str
    failed_tests: tuple[str, ...]


@dataclass(frozen=True)
class Total:
    """The verdicts on a group of patches. Errors count towards its size."""

    group: str
    size: int
    verdicts: dict[Verdict, int]


def read_changes(folder: Path) -> list[Change]:
    """Lists the regressions and then the refactorings, each in the order of their names."""
    index_file = folder / "index.toml"
    index = tomllib.loads(index_file.read_text("utf-8")) if index_file.exists() else {}
    changes = []
    for kind in Kind:
        needs_database = {entry["name"]: entry.get("needs_database") for entry in index.get(kind, [])}
        for patch in sorted((folder / kind).glob("*.patch")):
            changes.append(Change(kind, patch, needs_database.get(patch.stem)))
    return changes


def copy_project(source: Path, destination: Path) -> Path:
    """Copies a project without its history or build output, so that no old class or test report is used."""

    def left_out(_folder: str, names: list[str]) -> list[str]:
        return [".git", "target"] if "pom.xml" in names else [".git"]

    shutil.copytree(source, destination, ignore=left_out)
    return destination


def apply_patch(patch: Path, project: Path) -> None:
    # Below another repository's root, git can skip a patch's files and still succeed.
    environment = {**os.environ, "GIT_CEILING_DIRECTORIES": str(project.resolve().parent)}
    command = ["git", "apply", str(patch.resolve())]
    applied = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    if applied.returncode != 0:
        raise BenchmarkError(f"The patch does not apply.\n{applied.stderr.strip()}")


def run_maven(project: Path, phase: str) -> tuple[bool, str]:
    """Returns whether the build succeeded, and the end of its log."""
    maven = shutil.which("mvn")
    if maven is None:
        raise BenchmarkError("Maven is not on the PATH.")
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        process = psutil.Popen([maven, "--batch-mode", phase], cwd=project, stdout=log, stderr=subprocess.STDOUT)
        try:
            status = process.wait(MAVEN_TIMEOUT_SECONDS)
        except psutil.TimeoutExpired:
            for running in [*process.children(recursive=True), process]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    running.kill()
            process.wait()
            raise BenchmarkError(f"mvn {phase} took more than {MAVEN_TIMEOUT_SECONDS} seconds.") from None
        log.seek(0)
        return status == 0, "".join(log.readlines()[-LOG_TAIL_LINES:])


def run_suite(project: Path) -> SuiteRun:
    """Runs the tests. Raises BenchmarkError if none ran, or the build failed, for a reason that is not theirs."""
    succeeded, log = run_maven(project, "test")
    executed = 0
    failed = []
    for report in sorted(project.glob("**/target/surefire-reports/TEST-*.xml")):
        for case in ElementTree.parse(report).iter("testcase"):
            if case.find("skipped") is None:
                executed += 1
            if case.find("failure") is not None or case.find("error") is not None:
                failed.append(f"{case.get('classname')}.{case.get('name')}")

    if succeeded and executed == 0:
        raise BenchmarkError(f"No test ran.\n{log}")
    if succeeded or failed:
        return SuiteRun(compiled=True, executed=executed, failed=tuple(failed), log=log)

    main_compiles, main_log = run_maven(project, "compile")
    if not main_compiles:
        raise BenchmarkError(f"The main code does not compile.\n{main_log}")
    tests_compile, _ = run_maven(project, "test-compile")
    if tests_compile:
        raise BenchmarkError(f"The build failed, but no test did.\n{log}")
    return SuiteRun(compiled=False, executed=0, failed=(), log=log)


def verdict_on(kind: Kind, run: SuiteRun) -> Verdict:
    if kind is Kind.REFACTORING:
        return Verdict.SURVIVED if run.green else Verdict.BROKE
    if not run.compiled:
        return Verdict.COMPILE_ONLY
    return Verdict.CAUGHT if run.failed else Verdict.MISSED


def judge(change: Change, audited: Path) -> Result:
    """Runs the tests on a fresh copy of the audited project with one patch applied."""
    failed_tests: tuple[str, ...] = ()
    with tempfile.TemporaryDirectory(prefix="changed-") as scratch:
        project = copy_project(audited, Path(scratch) / audited.name)
        try:
            apply_patch(change.patch, project)
            run = run_suite(project)
        except BenchmarkError as error:
            verdict = Verdict.ERROR
            detail = str(error)
        else:
            verdict = verdict_on(change.kind, run)
            detail = f"{len(run.failed)} of {run.executed} tests fail" if run.compiled else "the tests do not compile"
            failed_tests = run.failed
    return Result(
        kind=change.kind,
        name=change.patch.stem,
        needs_database=change.needs_database,
        verdict=verdict,
        detail=detail,
        failed_tests=failed_tests,
    )


def generate_tests(project: Path, audit_flags: list[str]) -> int:
    """Audits the project, checks that its tests pass under plain Maven, and returns how many there are."""
    command = [sys.executable, "-m", "autotest", "audit", str(project), *audit_flags]
    status = subprocess.run(command, stdout=sys.stderr).returncode
    if status not in AUDIT_VERDICT_STATUSES:
        raise BenchmarkError(f"The audit ended with status {status}.")
    # The check runs in a copy, as the patches do: tests that only pass where they were written would catch them all.
    with tempfile.TemporaryDirectory(prefix="unchanged-") as scratch:
        run = run_suite(copy_project(project, Path(scratch) / project.name))
    if not run.green:
        raise BenchmarkError(f"The tests do not pass before any patch.\n{run.log}")
    return run.executed


def add_up(results: list[Result]) -> list[Total]:
    regressions = [result for result in results if result.kind is Kind.REGRESSION]
    groups = {
        "regressions": regressions,
        "regressions that need no database": [result for result in regressions if result.needs_database is False],
        "regressions that need a database": [result for result in regressions if result.needs_database],
        "refactorings": [result for result in results if result.kind is Kind.REFACTORING],
    }
    totals = []
    for group, members in groups.items():
        if members:
            counts = Counter(result.verdict for result in members)
            totals.append(Total(group, len(members), {verdict: counts[verdict] for verdict in Verdict}))
    return totals


def print_totals(tests: int, totals: list[Total]) -> None:
    print(f"\n{tests} tests")
    for total in totals:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in total.verdicts.items() if count)
        print(f"{total.size} {total.group}: {counts}")


def main(arguments: list[str]) -> int:
    separator = arguments.index("--") if "--" in arguments else len(arguments)
    audit_flags = arguments[separator + 1 :]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path, help="the top pom's folder")
    parser.add_argument("changes", type=Path, help="the folder that holds regressions/ and refactorings/")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    options = parser.parse_args(arguments[:separator])

    source = options.project.resolve()
    if not (source / "pom.xml").is_file():
        parser.error(f"{options.project} has no pom.xml")
    changes = read_changes(options.changes)
    if not changes:
        parser.error(f"{options.changes} has no regressions/*.patch or refactorings/*.patch")

    results = []
    progress = sys.stderr if options.json else sys.stdout
    with tempfile.TemporaryDirectory(prefix="audited-") as scratch:
        audited = copy_project(source, Path(scratch) / source.name)
        try:
            tests = generate_tests(audited, audit_flags)
        except BenchmarkError as error:
            print(error, file=sys.stderr)
            return 1
        for change in changes:
            result = judge(change, audited)
            print(f"{result.verdict:<13}{result.kind}/{result.name}: {result.detail}", file=progress, flush=True)
            results.append(result)

    totals = add_up(results)
    if options.json:
        document = {
            "audit_flags": audit_flags,
            "tests": tests,
            "results": [asdict(result) for result in results],
            "totals": [asdict(total) for total in totals],
        }
        print(json.dumps(document, indent=2))
    else:
        print_totals(tests, totals)
    return 1 if any(result.verdict is Verdict.ERROR for result in results) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
