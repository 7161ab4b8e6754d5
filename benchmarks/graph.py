"""Measures the code graph on any project: a cold index, a warm start, one edit, and memory.

    python benchmarks/graph.py PROJECT [--edits 200] [--repeats 3] [--scale 10]

The project is only read. Each measurement runs in a fresh process, on a copy of its sources and build files.
`--scale N` measures again on N copies side by side, to show how time and memory grow.
"""

import argparse
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from autotest.build.opener import read_layout
from autotest.graph.index.discovery import find_sources
from autotest.graph.languages import is_source_file
from autotest.java.syntax import parse
from autotest.workspace.indexing import index_project

Figures = dict[str, float]


def bare_parse(root: Path, _: int) -> Figures:
    """Tree-sitter alone, on one core, with the files already in memory."""
    files = [found for found in find_sources(read_layout(root)).values() if found.role == "main"]
    sources = [Path(found.location).read_bytes() for found in files]
    start = time.perf_counter()
    for source in sources:
        parse(source)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "files": len(sources), "lines": sum(source.count(b"\n") for source in sources)}


def start_up(root: Path, _: int) -> Figures:
    """From nothing to the list of endpoints, the cache written."""
    start = time.perf_counter()
    endpoints = index_project(root, write_cache=True).endpoints
    return {"seconds": time.perf_counter() - start, "endpoints": len(endpoints), "megabytes": peak_megabytes()}


def edit(root: Path, count: int) -> Figures:
    """From new bytes to the new endpoints and problems. Half the edits hit controllers, and a third are half-typed."""
    graph, chance = index_project(root), random.Random(0)
    anywhere = sorted(path for path in graph.index.files if is_source_file(path))
    controllers = sorted({endpoint.file for endpoint in graph.endpoints}) or anywhere
    insertions = (
        b"    private int addedField;\n",
        b"    void added() { hashCode(); }\n",
        b"    void added() { call(\n",
    )
    seconds = []
    for number in range(count):
        path = chance.choice(controllers if number % 2 else anywhere)
        source = (root / path).read_bytes()
        at = source.rfind(b"}")
        for content in (source[:at] + insertions[number % 3] + source[at:], source):
            start = time.perf_counter()
            graph.update(path, content)
            assert graph.endpoints is not None and graph.problems is not None
            seconds.append(time.perf_counter() - start)
    return {"median": statistics.median(seconds), "p95": statistics.quantiles(seconds, n=20)[-1]}


def reach(root: Path, _: int) -> Figures:
    """The costliest question: it reads every method that any endpoint reaches."""
    graph = index_project(root)
    seconds = []
    for blank_lines, endpoint in enumerate(graph.endpoints[:1] * 2, 1):
        graph.update(endpoint.file, (root / endpoint.file).read_bytes() + b"\n" * blank_lines)
        start = time.perf_counter()
        graph.endpoints_reaching(endpoint.file, endpoint.line)
        seconds.append(time.perf_counter() - start)
    first, again = [*seconds, 0, 0][:2]
    return {"first": first, "again": again, "megabytes": peak_megabytes()}


STEPS = {step.__name__: step for step in (bare_parse, start_up, edit, reach)}


def peak_megabytes() -> float:
    """Of this process, plus the largest helper for each further core."""
    own, helper = (resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return (own + helper * ((os.cpu_count() or 1) - 1)) / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(step: str, root: Path, edits: int = 0) -> Figures:
    command = [sys.executable, __file__, str(root), "--step", step, "--edits", str(edits)]
    figures: Figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return figures


def copy_sources(project: Path, target: Path) -> None:
    layout = read_layout(project)
    build_files = [f"{module.name}/{name}" for module in layout.modules for name in ("pom.xml", "build.gradle")]
    for path in (*find_sources(layout), *build_files):
        if (project / path).is_file():
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(project / path, target / path)


def measure(root: Path, repeats: int, edits: int) -> None:
    time.sleep(2.1)  # the cache does not trust the times of files as fresh as these copies
    runs = []
    for _ in range(repeats):
        shutil.rmtree(root / ".autotest", ignore_errors=True)
        runs.append([in_fresh_process(step, root) for step in ("bare_parse", "start_up", "start_up")])
    bare, cold, warm = (statistics.median(run[step]["seconds"] for run in runs) for step in range(3))
    size, indexed, _ = runs[0]
    print(f"{size['files']:,} files, {size['lines']:,} lines, {indexed['endpoints']:,} endpoints")
    print(f"  bare parse    {bare:7.3f} s")
    print(f"  cold index    {cold:7.3f} s   {cold / bare:.2f} times the bare parse, {indexed['megabytes']:.0f} MB")
    print(f"  warm start    {warm:7.3f} s   {warm / cold:.3f} of cold")
    if edits:
        edited, reached = in_fresh_process("edit", root, edits), in_fresh_process("reach", root)
        median, p95 = edited["median"] * 1000, edited["p95"] * 1000
        first, again, megabytes = reached["first"], reached["again"], reached["megabytes"]
        print(f"  one edit      {median:7.1f} ms  median, {p95:.1f} ms at the 95th percentile")
        print(f"  all calls     {first:7.3f} s   {again:.3f} s after an edit, {megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--edits", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3, help="of the parse and both starts; the median counts")
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--step", choices=STEPS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.step:
        print(json.dumps(STEPS[arguments.step](arguments.project, arguments.edits)))
        return
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    for copies in sorted({1, arguments.scale}):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(copies):
                copy_sources(arguments.project, Path(folder, f"copy{number}" if copies > 1 else ""))
            measure(Path(folder), arguments.repeats, arguments.edits if copies == 1 else 0)


if __name__ == "__main__":
    main()
