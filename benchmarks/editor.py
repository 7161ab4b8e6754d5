"""Times the language server over the real protocol, on a copy of any project.

    python benchmarks/editor.py action PROJECT [-- MAVEN_ARGS]   code action to passed tests, beside plain `mvn test`
    python benchmarks/editor.py typing PROJECT [--during-audit]  an edit to its diagnostics
    python benchmarks/editor.py memory PROJECT [--count 200]     memory of server and worker over many code actions

`action` runs only the generated tests under Maven, never the project's own.
"""

import argparse
import itertools
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil
from lsp_client import Editor, Json, path_of


class Place(NamedTuple):
    label: str
    path: Path
    position: Json


def listed_endpoints(editor: Editor) -> list[Json]:
    return [endpoint for controller in editor.request("autotest/controllers") for endpoint in controller["endpoints"]]


def endpoints_of(editor: Editor) -> list[Place]:
    """In a fixed random order."""
    listed = listed_endpoints(editor)
    places = [Place(e["label"], path_of(e["location"]["uri"]), e["location"]["range"]["start"]) for e in listed]
    random.Random(0).shuffle(places)
    return places


def generate(editor: Editor, place: Place) -> tuple[float, Json]:
    """From asking for the actions to the command's answer, by which time the tests are in their buffer."""
    if place.path not in editor.buffers:
        editor.open(place.path)
    started = time.perf_counter()
    actions = editor.code_actions(place.path, place.position)
    answer = editor.run(next(action for action in actions if action["title"].startswith("Generate tests for")))
    return time.perf_counter() - started, answer or {"tests": [], "files": []}


def undo_all(editor: Editor) -> None:
    """So that the next action writes its tests afresh."""
    for path in [path for path in editor.buffers if path.stat().st_size == 0]:
        editor.close(path)
        path.unlink()


def measure_action(editor: Editor, root: Path, arguments: argparse.Namespace) -> Json:
    places = endpoints_of(editor)[: arguments.count or 30]
    runs, warm_ups = [], []
    for path in dict.fromkeys(place.path for place in places):
        editor.execute("autotest.cancel")  # the background Maven
        editor.until_idle()
        started = time.perf_counter()
        editor.open(path)
        editor.until_idle()
        warm_ups.append(time.perf_counter() - started)
        runs += [generate(editor, place) for place in places if place.path == path]
    seconds = [taken for taken, answer in runs if answer["tests"]]
    if not seconds:
        sys.exit(f"No action gave a test: {editor.sent('window/showMessage')[:3]}")
    ids = [test["id"] for endpoint in listed_endpoints(editor) for test in endpoint["tests"]]
    confirmed = editor.request("autotest/runTests", ids=ids, coverage=True)  # which also formats them
    for path in [path for path in editor.buffers if path.stat().st_size == 0]:
        editor.save(path)

    test_class = next(answer["tests"][0] for _, answer in runs if answer["tests"]).partition("#")[0]
    maven = ["mvn", "-B", "-q", "test", f"-Dtest={test_class}", "-Dsurefire.failIfNoSpecifiedTests=false"]
    maven += ["-DskipTests=false", *arguments.maven]
    maven_seconds = []
    for _ in range(2):  # the first one also compiles the project
        started = time.perf_counter()
        subprocess.run(maven, cwd=root, check=True, stdout=subprocess.DEVNULL)
        maven_seconds.append(time.perf_counter() - started)
    return {
        "first_warm_up_seconds": warm_ups[0],
        "tests": len(ids),
        "passed_under_maven": sum(outcome["passed"] for outcome in confirmed),
        "actions": len(runs),
        "actions_with_tests": len(seconds),
        "median_seconds": statistics.median(seconds),
        "worst_seconds": max(seconds),
        "mvn_test_seconds": maven_seconds[-1],
        "share_of_mvn_test": statistics.median(seconds) / maven_seconds[-1],
    }


def measure_typing(editor: Editor, root: Path, arguments: argparse.Namespace) -> Json:
    started = time.perf_counter()
    places = endpoints_of(editor)
    indexed = time.perf_counter() - started
    if arguments.during_audit:
        editor.start("workspace/executeCommand", command="autotest.auditModule", arguments=[{"uri": root.as_uri()}])
        editor.until(lambda: "Auditing" in editor.status().get("work", ()))
    milliseconds = []
    for path, old, new in itertools.islice(keystrokes(editor, places), arguments.count or 300):
        is_auditing = "Auditing" in editor.status().get("work", ())
        started = time.perf_counter()
        editor.replace(path, old, new)
        editor.settled(path)
        if is_auditing == arguments.during_audit:
            milliseconds.append(1000 * (time.perf_counter() - started))
        time.sleep(0.6 if len(milliseconds) % 7 == 0 else 0.08)  # a pause starts the server's slower updates
    editor.execute("autotest.cancel")
    if len(milliseconds) < 20:
        sys.exit(f"The audit ended too soon: {editor.sent('window/showMessage')[-1:]}")
    return {
        "endpoints": len(places),
        "start_seconds": indexed,
        "edits": len(milliseconds),
        "median_ms": statistics.median(milliseconds),
        "p95_ms": statistics.quantiles(milliseconds, n=20)[-1],
        "worst_ms": max(milliseconds),
    }


def keystrokes(editor: Editor, places: Sequence[Place]) -> Iterator[tuple[Path, str, str]]:
    """A new method typed at the end of one controller after another, through every half-typed state."""
    for path in itertools.cycle(dict.fromkeys(place.path for place in places)):
        editor.open(path)
        editor.replace(path, editor.buffers[path], "\n/*here*/}".join(editor.buffers[path].rsplit("}", 1)))
        editor.settled(path)
        for character in '@GetMapping("/x") int x() { return 1; }':
            yield path, "/*here*/", f"{character}/*here*/"
        editor.close(path)


def measure_memory(editor: Editor, root: Path, arguments: argparse.Namespace) -> Json:
    """Every fourth action follows an unsaved edit, which the worker has to compile and reload."""
    places = endpoints_of(editor)
    places = [place for place in places if place.path == places[0].path]
    server, count, samples = psutil.Process(editor.process.pid), arguments.count or 200, []
    for number, place in enumerate(itertools.islice(itertools.cycle(places), count), 1):
        if number % 4 == 0:
            editor.replace(place.path, "package ", "package  ")
        answer = generate(editor, place)[1]
        editor.execute("autotest.cancel")  # the background Maven is no part of this
        undo_all(editor)
        if number % max(count // 10, 1) == 0:
            jvms = [child for child in server.children() if child.name().startswith("java")]
            worker = sum(jvm.memory_info().rss for jvm in jvms)
            sample = {"server_mb": server.memory_info().rss >> 20, "worker_mb": worker >> 20}
            samples.append({"actions": number, "tests": len(answer["tests"]), **sample})
    return {"samples": samples}


def main() -> None:
    measures = {"action": measure_action, "typing": measure_typing, "memory": measure_memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("project", type=Path)
    parser.add_argument("--count", type=int, help="of actions or edits")
    parser.add_argument("--during-audit", action="store_true")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:split])
    arguments.maven = sys.argv[split + 1 :]

    settings = {"warmUp": arguments.measure == "action", "verify": False, "mavenArguments": arguments.maven}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(arguments.project, Path(scratch, "project"), symlinks=True)).resolve()
        with Editor([root], {"settings": settings}, env={"AUTOTEST_CACHE_DIR": f"{scratch}/cache"}) as editor:
            editor.patience_seconds = 1800
            editor.choose = lambda actions: actions[0]  # test dependencies may be added to the copy
            figures = measures[arguments.measure](editor, root, arguments)
            for message in editor.sent("window/showMessage"):
                print(message["message"], file=sys.stderr)
    figures["load_average"] = psutil.getloadavg()[0]
    print(json.dumps({name: round(v, 2) if isinstance(v, float) else v for name, v in figures.items()}, indent=1))


if __name__ == "__main__":
    main()
