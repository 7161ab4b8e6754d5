"""Times the language server over the real protocol, on a copy of any project.

    python benchmarks/editor.py action PROJECT [-- BUILD_ARGS]   code action to passed tests, beside a plain test run
    python benchmarks/editor.py edit PROJECT [-- BUILD_ARGS]     the same, each time after an edit
    python benchmarks/editor.py save PROJECT [-- MAVEN_ARGS]     a save to its results, beside plain `mvn test`
    python benchmarks/editor.py typing PROJECT [--during-audit]  an edit to its diagnostics
    python benchmarks/editor.py memory PROJECT [--count 200]     memory of server and worker over many code actions

`save` needs an audited Java project under Maven. The build runs only generated tests, never the project's own.
"""

import argparse
import itertools
import json
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil
from lsp_client import Editor, Json, path_of
from plain_run import plain_runs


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
    maven_seconds = time_plain_run(root, [test_class], arguments.build, warms_up=True)
    return {
        "first_warm_up_seconds": warm_ups[0],
        "tests": len(ids),
        "passed_under_maven": sum(outcome["passed"] for outcome in confirmed),
        "actions": len(runs),
        "actions_with_tests": len(seconds),
        "median_seconds": statistics.median(seconds),
        "worst_seconds": max(seconds),
        "mvn_test_seconds": maven_seconds,
        "share_of_mvn_test": statistics.median(seconds) / maven_seconds,
    }


def measure_edit(editor: Editor, root: Path, arguments: argparse.Namespace) -> Json:
    """Each action follows an unsaved edit: by turns of its controller, and of a service."""
    places = endpoints_of(editor)
    controller = places[0].path
    places = [place for place in places if place.path == controller]
    sources = sorted(path for path in root.rglob(f"*{controller.suffix}") if "main" in path.parts)
    services = [path for path in sources if "@Service" in path.read_text()] or [controller]
    edited = itertools.cycle([path for service in services for path in (controller, service)])
    editor.open(controller)
    editor.until_idle()
    seconds = []
    for number, place in enumerate(itertools.islice(itertools.cycle(places), arguments.count or 10)):
        editor.execute("autotest.cancel")  # the background build
        undo_all(editor)
        path = next(edited)
        if path not in editor.buffers:
            editor.open(path)
        editor.until_idle()
        editor.insert(path, *new_member(path, editor.buffers[path], number))
        taken, answer = generate(editor, place)
        print(f"{taken:.2f} s: {len(answer['tests'])} tests of {place.label} after {path.name}", file=sys.stderr)
        if answer["tests"]:
            seconds.append(taken)
    if not seconds:
        sys.exit(f"No action gave a test: {editor.sent('window/showMessage')[:3]}")
    for place in places:
        generate(editor, place)
    editor.execute("autotest.cancel")
    for path in list(editor.buffers):
        editor.save(path)
    editor.until_idle()

    ids = [test["id"] for endpoint in listed_endpoints(editor) for test in endpoint["tests"]]
    test_class = Path(next(each for each in ids if controller.stem in each).partition("#")[0]).stem
    after_edit = []
    with plain_runs(root, [test_class], arguments.build) as run:
        run()
        for number in range(1000, 1003):
            text = controller.read_text()
            offset, member = new_member(controller, text, number)
            controller.write_text(text[:offset] + member + text[offset:])
            after_edit.append(run())
        unchanged = run()
    return {
        "actions_with_tests": len(seconds),
        "first_seconds": seconds[0],
        "median_seconds": statistics.median(seconds),
        "worst_seconds": max(seconds),
        "plain_test_seconds": statistics.median(after_edit),
        "plain_test_unchanged_seconds": unchanged,
        "share_of_plain_test": statistics.median(seconds) / statistics.median(after_edit),
    }


def new_member(path: Path, text: str, number: int) -> tuple[int, str]:
    """A harmless member for the file's last class, and where it goes."""
    member = f"private fun added{number}() = 1" if path.suffix == ".kt" else f"private static int added{number};"
    return text.rindex("}"), f"    {member}\n"


def time_plain_run(root: Path, classes: Sequence[str], arguments: Sequence[str], *, warms_up: bool) -> float:
    """A run to warm up also compiles the project."""
    with plain_runs(root, classes, arguments) as run:
        return [run() for _ in range(2 if warms_up else 1)][-1]


class Saved(NamedTuple):
    seconds: float  # until every test has its result
    seconds_with_coverage: float  # until the marks are there too, and findings have been tried again
    classes: list[str]  # whose tests ran


def measure_save(editor: Editor, root: Path, arguments: argparse.Namespace) -> Json:
    """Each save changes the code of one method that a test runs. Every fifth changes a class's fields instead."""
    first = endpoints_of(editor)[0].path
    started = time.perf_counter()
    editor.open(first)
    editor.until(lambda: "Testing your changes" in editor.status().get("work", ()))
    editor.until_idle()
    first_run, before = time.perf_counter() - started, editor.status()
    if before["failed"] or before["notRun"] or not before["passed"]:
        sys.exit(f"The project's generated tests must all pass first: {before}")

    count = arguments.count or 25
    in_methods, in_fields = [], []
    for number, (path, line) in enumerate(itertools.islice(itertools.cycle(covered_returns(editor)), count), 1):
        if number % 5:
            in_methods.append(change_and_save(editor, path, line, f"Integer.valueOf({number}); "))
        else:
            in_fields.append(change_and_save(editor, path, -1, f"private static int added{number}; "))

    milliseconds = []
    for number, (path, line) in enumerate(covered_returns(editor)[:8], count + 1):
        milliseconds += typing_during_a_run(editor, path, line, number)

    # Maven gets the classes of the median save, and like the worker it must compile the changed source.
    median = sorted(in_methods)[len(in_methods) // 2]
    for path in list(editor.buffers):
        editor.close(path)
    editor.until_idle()
    editor.notify("workspace/didChangeConfiguration", settings={"autotest": {}})
    maven_arguments = [*arguments.build, "-Dspring-javaformat.skip"]  # the edits are not in the project's format
    time_plain_run(root, median.classes, maven_arguments, warms_up=False)
    first.write_bytes(first.read_bytes() + b"// changed\n")
    maven_seconds = time_plain_run(root, median.classes, maven_arguments, warms_up=False)
    unchanged_seconds = time_plain_run(root, median.classes, maven_arguments, warms_up=False)
    all_saves = statistics.median(each.seconds for each in (*in_methods, *in_fields))
    return {
        "tests": before["passed"],
        "first_run_seconds": first_run,
        "saves": count,
        "median_seconds": all_saves,
        "median_with_coverage_seconds": statistics.median(each[1] for each in (*in_methods, *in_fields)),
        "method_median_seconds": median.seconds,
        "method_worst_seconds": max(in_methods).seconds,
        "field_median_seconds": statistics.median(each.seconds for each in in_fields) if in_fields else None,
        "mvn_test_classes": median.classes,
        "mvn_test_seconds": maven_seconds,
        "mvn_test_unchanged_seconds": unchanged_seconds,
        "share_of_mvn_test": all_saves / maven_seconds,
        "keystrokes_during_runs": len(milliseconds),
        "typing_p95_ms": statistics.quantiles(milliseconds, n=20)[-1],
    }


def covered_returns(editor: Editor) -> list[tuple[Path, int]]:
    """The `return` statements of controllers and services that the tests run, in a fixed random order."""
    found = []
    for file in editor.request("autotest/coverage"):
        path = path_of(file["uri"])
        text = path.read_text()
        lines = text.split("\n")
        for number in (mark["line"] for mark in file["lines"] if mark["state"] == "covered"):
            is_in_block = lines[number - 1].rstrip().endswith(("{", "}", ";"))
            if (
                re.search(r"@(\w*Controller|Service)\b", text)
                and re.search(r"\breturn ", lines[number])
                and is_in_block
            ):
                found.append((path, number))
    random.Random(0).shuffle(found)
    return found


def insert(editor: Editor, path: Path, line: int, code: str) -> None:
    """At the start of a line, or with -1 before the class's closing brace. Waits until the results are out of date."""
    if path not in editor.buffers:
        editor.open(path)
        editor.until_idle()
    text = editor.buffers[path]
    offset = text.rindex("}") if line < 0 else sum(len(each) + 1 for each in text.split("\n")[:line])
    editor.insert(path, offset, code)
    editor.until(lambda: editor.status()["notRun"])


def change_and_save(editor: Editor, path: Path, line: int, code: str) -> Saved:
    insert(editor, path, line, code)
    seen = len(editor.sent("$/progress"))
    started = time.perf_counter()
    editor.save(path)
    editor.until(lambda: not editor.status()["notRun"] or editor.status()["obstacles"])
    seconds = time.perf_counter() - started
    editor.until(lambda: not editor.status()["work"])
    with_coverage = time.perf_counter() - started
    stages = [each["value"].get("message", "") for each in editor.sent("$/progress")[seen:]]
    classes = sorted({stage.partition("Running: ")[2] for stage in stages} - {""})
    if editor.status()["failed"] or editor.status()["obstacles"] or not classes:
        sys.exit(f"A harmless change of {path.name} ran {classes}, and left {editor.status()}")
    print(f"{seconds:.2f} s, {with_coverage:.2f} s: {path.name}:{line + 1} ran {', '.join(classes)}", file=sys.stderr)
    return Saved(seconds, with_coverage, classes)


def typing_during_a_run(editor: Editor, path: Path, line: int, number: int) -> list[float]:
    """Gives the milliseconds from each keystroke to its diagnostics, from a save until its tests have run."""
    insert(editor, path, line, f"Integer.valueOf({number}); ")
    editor.save(path)
    editor.until(lambda: editor.status()["work"])
    milliseconds = []
    while editor.status()["work"]:
        started = time.perf_counter()
        editor.insert(path, len(editor.buffers[path]), " ")
        editor.settled(path)
        milliseconds.append(1000 * (time.perf_counter() - started))
        time.sleep(0.08)
    editor.save(path)
    editor.until(lambda: not editor.status()["notRun"] and not editor.status()["work"])
    return milliseconds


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
    measures = {"action": measure_action, "save": measure_save, "typing": measure_typing, "memory": measure_memory}
    measures["edit"] = measure_edit
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("project", type=Path)
    parser.add_argument("--count", type=int, help="of actions, saves or edits")
    parser.add_argument("--during-audit", action="store_true")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:split])
    arguments.build = sys.argv[split + 1 :]

    settings = {"verify": False, "mavenArguments": arguments.build}
    settings |= {"warmUp": arguments.measure in ("action", "edit", "save"), "runOnSave": arguments.measure == "save"}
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
