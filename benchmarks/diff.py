"""Measures how many regressions `autotest diff` reports at the right endpoint, and whether refactorings stay silent.

    python benchmarks/diff.py PROJECT CHANGES [--only NAME ...] [--against-tests] [-- MAVEN_ARGUMENT ...]

PROJECT is a Maven project, and is only read. A copy of it is committed to a new repository, and compared with itself
in full, which also fills the cache of the base. Then each patch is applied alone, and the diff judges it.

CHANGES holds `regressions/*.patch` and `refactorings/*.patch`, relative to the project's folder. Its `index.toml` may
give each regression's `endpoints`. Without those, any endpoint counts as the right one.

The exit status is 0 when every patch was judged, whatever the figures, and 1 otherwise.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

if not __package__:  # run as a script
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from benchmarks.regressions import BenchmarkError, Change, Kind, apply_patch, copy_project, read_changes, run_suite

T = TypeVar("T")
UNCHANGED = "unchanged"
REPORTED_STATUSES = (0, 1, 3)


class Verdict(StrEnum):
    """What the diff made of a change."""

    FOUND = "found"
    ELSEWHERE = "elsewhere"  # A regression that is reported, but at none of its endpoints.
    MISSED = "missed"
    SILENT = "silent"
    INVENTED = "invented"
    ERROR = "error"


@dataclass(frozen=True)
class Result:
    """The verdict on one patch. `entries` has the kind and the endpoint of each reported change."""

    kind: str
    name: str
    verdict: Verdict
    seconds: float = 0
    entries: tuple[str, ...] = ()
    not_compared: tuple[str, ...] = ()
    error: str = ""
    cpu_seconds: float = 0
    changed_files: int = 0


@dataclass(frozen=True)
class Timing:
    """CPU seconds are those of all the processes that were waited for."""

    seconds: float
    cpu_seconds: float


def timed(work: Callable[[], T]) -> tuple[T, Timing]:
    def now() -> tuple[float, float]:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.monotonic(), used.ru_utime + used.ru_stime

    before, result, after = now(), work(), now()
    return result, Timing(round(after[0] - before[0], 1), round(after[1] - before[1], 1))


def verdict_on(kind: str, report: dict, endpoints: list[str]) -> Verdict:
    if kind != Kind.REGRESSION:
        return Verdict.INVENTED if report["changes"] else Verdict.SILENT
    named = {label for each in report["changes"] for label in (f"{each['verb']} {each['path']}", *each["also_at"])}
    if not named:
        return Verdict.MISSED
    return Verdict.FOUND if not endpoints or named.intersection(endpoints) else Verdict.ELSEWHERE


def git(project: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "commit.gpgSign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=project, check=True, capture_output=True)


def commit_copy(source: Path, destination: Path) -> Path:
    project = copy_project(source, destination)
    git(project, "init")
    git(project, "add", "--all")
    git(project, "commit", "--message=base")
    return project


def run_diff(project: Path, kind: str, name: str, endpoints: list[str], flags: list[str]) -> Result:
    command = [sys.executable, "-m", "autotest", "diff", str(project), "--json", *flags]
    done, timing = timed(lambda: subprocess.run(command, capture_output=True, text=True))
    if done.returncode not in REPORTED_STATUSES or not done.stdout:
        return Result(kind, name, Verdict.ERROR, error="\n".join(done.stderr.splitlines()[-5:]))
    report = json.loads(done.stdout)
    entries = tuple(f"{each['kind']} at {each['verb']} {each['path']}" for each in report["changes"])
    gaps = tuple(f"{each['code']} {each['endpoint'] or each['file'] or ''}".strip() for each in report["not_compared"])
    verdict = verdict_on(kind, report, endpoints)
    return Result(
        kind, name, verdict, timing.seconds, entries, gaps, "", timing.cpu_seconds, len(report["changed_files"])
    )


def judge(change: Change, project: Path, endpoints: list[str], flags: list[str]) -> Result:
    try:
        apply_patch(change.patch, project)
        return run_diff(project, change.kind, change.patch.stem, endpoints, flags)
    except BenchmarkError as error:
        return Result(change.kind, change.patch.stem, Verdict.ERROR, error=str(error))
    finally:
        git(project, "reset", "--hard")
        git(project, "clean", "--force", "-d")


def read_endpoints(folder: Path) -> dict[str, list[str]]:
    index_file = folder / "index.toml"
    index = tomllib.loads(index_file.read_text("utf-8")) if index_file.exists() else {}
    return {entry["name"]: entry.get("endpoints", []) for entry in index.get(Kind.REGRESSION, [])}


def audited_copy(source: Path, scratch: Path, for_maven: list[str]) -> Path:
    project = copy_project(source, scratch / "audited" / source.name)
    audit = ["audit", str(project), "--depth=application", "--add-test-deps", *for_maven]
    subprocess.run([sys.executable, "-m", "autotest", *audit], stdout=sys.stderr)
    return project


def time_tests(project: Path) -> tuple[Timing, Timing]:
    """Times plain `mvn test` twice: where it has to compile, as after a change, and where it has not."""
    timings = []
    for _ in range(2):
        run, timing = timed(lambda: run_suite(project))
        if not run.green:
            raise BenchmarkError("The generated tests do not pass.")
        timings.append(timing)
    return timings[0], timings[1]


def line_for(result: Result) -> str:
    details = "; ".join((*result.entries, *(f"not compared: {each}" for each in result.not_compared))) or result.error
    return (
        f"{result.verdict:<10}{result.kind}/{result.name} ({result.seconds} s, {result.cpu_seconds} of CPU): {details}"
    )


def print_totals(results: list[Result], tests: tuple[Timing, Timing] | None) -> None:
    print()
    for kind in dict.fromkeys(result.kind for result in results):
        own = [result for result in results if result.kind == kind]
        counts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(each.verdict for each in own).items())
        print(f"{len(own)} {kind}: {counts}; {sum(bool(each.not_compared) for each in own)} with parts not compared")
    single = [each for each in results if each.changed_files == 1]
    if not single:
        return
    seconds, cpu_seconds = [each.seconds for each in single], [each.cpu_seconds for each in single]
    median = Timing(statistics.median(seconds), statistics.median(cpu_seconds))
    print(
        f"{len(single)} changes of one file, with the base cached: median {median.seconds:.1f} s "
        f"({median.cpu_seconds:.1f} of CPU), from {min(seconds)} to {max(seconds)} s"
    )
    for label, test in zip(("compiling", "with nothing to compile"), tests or (), strict=False):
        print(
            f"mvn test of the generated tests, {label}: {test.seconds} s ({test.cpu_seconds} of CPU). "
            f"The median diff takes {median.seconds / test.seconds:.2f} times that "
            f"({median.cpu_seconds / test.cpu_seconds:.2f} in CPU), "
            f"and {sum(each <= test.seconds for each in seconds)} of {len(single)} take no longer"
        )


def main(arguments: list[str]) -> int:
    separator = arguments.index("--") if "--" in arguments else len(arguments)
    for_maven = arguments[separator:]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path, help="the top pom's folder")
    parser.add_argument("changes", type=Path, help="the folder that holds regressions/ and refactorings/")
    parser.add_argument("--only", action="append", metavar="NAME", help="only this patch; may be repeated")
    parser.add_argument("--against-tests", action="store_true", help="also time mvn test of the generated tests")
    parser.add_argument(
        "--audited", type=Path, metavar="COPY", help="as --against-tests, on a copy that has flow tests"
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    options = parser.parse_args(arguments[:separator])

    source = options.project.resolve()
    if not (source / "pom.xml").is_file():
        parser.error(f"{options.project} has no pom.xml")
    changes = [each for each in read_changes(options.changes) if not options.only or each.patch.stem in options.only]
    if unknown := set(options.only or ()) - {each.patch.stem for each in changes}:
        parser.error(f"{options.changes} has no patch {', '.join(sorted(unknown))}")
    if not changes:
        parser.error(f"{options.changes} has no regressions/*.patch or refactorings/*.patch")

    endpoints = read_endpoints(options.changes)
    progress = sys.stderr if options.json else sys.stdout
    with tempfile.TemporaryDirectory(prefix="diffed-") as scratch:
        project = commit_copy(source, Path(scratch) / source.name)
        results = [run_diff(project, UNCHANGED, "all endpoints", [], ["--all", *for_maven])]
        print(line_for(results[0]), file=progress, flush=True)
        for change in changes if results[0].verdict is not Verdict.ERROR else ():
            results.append(judge(change, project, endpoints.get(change.patch.stem, []), for_maven))
            print(line_for(results[-1]), file=progress, flush=True)
        tests = None
        try:
            if options.audited:
                tests = time_tests(copy_project(options.audited.resolve(), Path(scratch) / "audited" / source.name))
            elif options.against_tests:
                tests = time_tests(audited_copy(source, Path(scratch), for_maven))
        except BenchmarkError as error:
            print(error, file=sys.stderr)

    if options.json:
        timings = [asdict(each) for each in tests or ()]
        print(json.dumps({"results": [asdict(each) for each in results], "tests": timings}, indent=2))
    else:
        print_totals(results, tests)
    return 1 if any(result.verdict is Verdict.ERROR for result in results) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
