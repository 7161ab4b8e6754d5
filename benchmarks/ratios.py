"""Times audits and the editor on copies of a Java project, each beside one plain run of the generated tests.

    python benchmarks/ratios.py PROJECT [--only MEASURE...] [-- BUILD_ARGUMENTS]

The cache starts empty. Run it once before, so that the build tool has downloaded what it needs.
"""

import argparse
import compileall
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from editor import endpoints_of, generate
from lsp_client import Editor
from plain_run import plain_runs

import autotest
from autotest.api import open_graph

LIMITS = {"mocks": 2.5, "database": 4, "comment": 0.3, "method": 1.2, "editor": 0.5}
REPEATS = 3  # of the short measures, whose median counts
EXPRESSION_BODY = re.compile(r"\bfun .*\)(: [^=]+)? =", re.DOTALL)  # Kotlin's, to which no statement can be added


def audit(root: Path, build: Sequence[str], *flags: str) -> float:
    command = [sys.executable, "-m", "autotest", "audit", root, "--json", "--add-test-deps", *flags, "--", *build]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    tests = json.loads(done.stdout or sys.exit(done.stderr))["tests"]
    if tests["failed"] or not tests["passed"]:
        sys.exit(f"The audit's tests did not all pass: {tests}")
    return seconds


def plain_run(root: Path, build: Sequence[str]) -> float:
    """It compiles the project too, as a first audit does."""
    with plain_runs(root, ["*GeneratedTest"], build) as run:
        return run()


def method_starts(root: Path) -> list[tuple[Path, int]]:
    """The opening lines of the services' methods that endpoints reach, or else of their handlers, in a fixed order."""
    graph = open_graph(root)
    found = set()
    for method in itertools.chain(*map(graph.reachable_methods, graph.endpoints)):
        text = (root / method.file).read_text()
        lines = text.split("\n")
        opening = next((n for n in range(method.first_line, method.last_line) if lines[n - 1].endswith("{")), None)
        has_block = opening and not EXPRESSION_BODY.search("\n".join(lines[method.first_line - 1 : opening]))
        if has_block and method.name != "<init>" and ("@Service" in text or "Controller" in text):
            found.add(("@Service" not in text, method.file, opening))
    shuffled = random.Random(0).sample(sorted(found), len(found))
    return [(root / file, line) for _, file, line in sorted(shuffled, key=lambda each: each[0])]


def after_edits(root: Path, build: Sequence[str], added_line: str) -> Iterator[float]:
    for number in range(REPEATS):
        starts = method_starts(root)
        file, line = starts[number % len(starts)]
        lines = file.read_bytes().split(b"\n")
        lines.insert(line, added_line.encode())
        file.write_bytes(b"\n".join(lines))
        yield audit(root, build)


def first_actions(root: Path, build: Sequence[str]) -> Iterator[float]:
    """From the start of the server to the tests in their buffer. The first start only makes the project known."""
    timed = 0
    for number in itertools.count():
        started = time.perf_counter()
        with Editor([root], {"settings": {"verify": False, "mavenArguments": build}}) as editor:
            editor.patience_seconds = 1800
            editor.choose = lambda actions: actions[0]  # test dependencies may be added to the copy
            places = endpoints_of(editor)
            if number == len(places):
                sys.exit(f"Only {timed} endpoints after the first got a test, and {REPEATS} are needed.")
            place = places[number]
            if not generate(editor, place)[1]["tests"]:
                print(f"Not timed, since {place.label} got no test: {editor.sent('window/showMessage')[:3]}")
            elif number:
                timed += 1
                yield time.perf_counter() - started
        if timed == REPEATS:
            return
        for file in [file for file in root.rglob("*.java") if file.stat().st_size == 0]:
            file.unlink()


def measure(project: Path, scratch: Path, wanted: Sequence[str], build: Sequence[str]) -> None:
    def fresh_copy(name: str) -> Path:
        os.environ["AUTOTEST_CACHE_DIR"] = str(scratch / f"{name}-cache")
        return Path(shutil.copytree(project, scratch / name, symlinks=True))

    def show(name: str, seconds: Sequence[float], plain: float) -> None:
        ratio = statistics.median(seconds) / plain
        times = ", ".join(f"{each:.1f}" for each in seconds)
        print(f"{name}: {times} s against {plain:.1f} s: {ratio:.2f}, at most {LIMITS[name]}", flush=True)

    if set(wanted) - {"database"}:
        root = fresh_copy("mocks")
        first = audit(root, build)
        plain = plain_run(root, build)
        show("mocks", [first], plain)
        for name, added_line in (("comment", "// A comment."), ("method", "Integer.valueOf(1);")):
            if name in wanted:
                show(name, list(after_edits(root, build, added_line)), plain)
        if "editor" in wanted:
            show("editor", list(first_actions(fresh_copy("editor"), build)), plain)
    if "database" in wanted:
        root = fresh_copy("database")
        first = audit(root, build, "--depth=application")
        show("database", [first], plain_run(root, build))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--only", nargs="+", choices=LIMITS, default=list(LIMITS))
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:split])
    compileall.compile_dir(autotest.__path__[0], quiet=1)  # as pip does when it installs
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments.project, Path(scratch).resolve(), arguments.only, sys.argv[split + 1 :])


if __name__ == "__main__":
    main()
