"""Attaching JaCoCo whatever the pom says, and reading what it measured."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from autotest.build.coverage import ClassCoverage, Count, FileCoverage, LineCoverage, MethodCoverage
from autotest.build.maven.launcher import QUICK_START
from autotest.build.xml_files import BadXml, Element, children, stream
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.processes import run_process

AGENT = "org.jacoco:org.jacoco.agent:0.8.16:runtime"
CLI = "org.jacoco:org.jacoco.cli:0.8.16:nodeps"
NOTHING_RAN = bytes.fromhex("01c0c01007")  # execution data with a header only
_REPORT_SECONDS = 600
_MAVENS_LOADER = "org.codehaus.plexus.classworlds.realm.ClassRealm"

# From a source file's package path and name ("com/shop/Order.java") to its module and its name in the project.
Locate = Callable[[str], tuple[str, str]]


def class_files(folder: Path) -> set[str]:
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*.class")}


def agent_option(agent: Path, exec_file: Path, class_folders: Iterable[Path]) -> str:
    """For JAVA_TOOL_OPTIONS, which every JVM reads whatever the pom says about argLine or forking.

    Only the project's own packages are instrumented: Spring's and Maven's would cost seconds.
    """
    names = {name.removesuffix(".class") for folder in class_folders for name in class_files(folder)}
    prefixes = sorted({".".join(name.split("/")[:-1][:3]) or name for name in names})
    includes = ":".join(f"{prefix}*" for prefix in prefixes) if 0 < len(prefixes) < 100 else "*"
    loaders = f"{_MAVENS_LOADER}:*.reflect.DelegatingClassLoader"
    option = f"-javaagent:{agent}=destfile={exec_file},includes={includes},exclclassloader={loaders}"
    return f"'{option}'" if '"' in option else f'"{option}"'


def without_clashes(class_folders: Sequence[Path]) -> list[list[Path]]:
    """As few groups as can be: one report cannot hold two classes of one name."""
    groups: list[tuple[list[Path], set[str]]] = []
    for folder in class_folders:
        if names := class_files(folder):
            group = next((group for group in groups if group[1].isdisjoint(names)), None)
            if group is None:
                groups.append(group := ([], set()))
            group[0].append(folder)
            group[1].update(names)
    return [folders for folders, _ in groups]


def write_report(
    jdk: Jdk,
    cli: Path,
    exec_files: Sequence[Path],
    class_folders: Sequence[Path],
    xml: Path,
    stop: threading.Event | None = None,
) -> set[str]:
    """Returns the classes whose execution data belongs to another version of them."""
    folders = [part for folder in class_folders for part in ("--classfiles", str(folder))]
    command: list[str | Path] = [
        jdk.tool("java"),
        QUICK_START,
        "-jar",
        cli,
        "report",
        *exec_files,
        *folders,
        "--xml",
        xml,
    ]
    finished = run_process(command, timeout_seconds=_REPORT_SECONDS, stop=stop)
    if finished.status:
        raise _unmeasured(f"JaCoCo's report failed: {finished.output.strip()[:400]}")
    return set(re.findall(r"Execution data for class (\S+) does not match", finished.output))


def read_report(xml: Path, locate: Locate) -> dict[str, FileCoverage]:
    try:
        return dict(entry for package in stream(xml, "package") for entry in _files_of(package, locate))
    except (BadXml, OSError, ValueError) as error:
        raise _unmeasured(f"Cannot read JaCoCo's report {xml}: {error}.") from error


def _files_of(package: Element, locate: Locate) -> Iterator[tuple[str, FileCoverage]]:
    classes: dict[str, list[ClassCoverage]] = {}
    for element in children(package, "class"):
        name = element.get("name", "")
        source = element.get("sourcefilename") or f"{name.rpartition('/')[2].partition('$')[0]}.java"
        methods = tuple(map(_method, children(element, "method")))
        covered = ClassCoverage(name.replace("/", "."), _count(element, "LINE"), _count(element, "BRANCH"), methods)
        classes.setdefault(source, []).append(covered)
    lines = {
        file.get("name", ""): {
            int(line.get("nr", "")): LineCoverage(_pair(line, "ci", "mi"), _pair(line, "cb", "mb"))
            for line in children(file, "line")
        }
        for file in children(package, "sourcefile")
    }
    for source in sorted(classes.keys() | lines.keys()):
        module, file = locate(f"{package.get('name', '')}/{source}".lstrip("/"))
        yield file, FileCoverage(module, lines.get(source, {}), tuple(classes.get(source, ())))


def _method(element: Element) -> MethodCoverage:
    return MethodCoverage(
        name=element.get("name", ""),
        descriptor=element.get("desc", ""),
        first_line=int(element.get("line", "0")) or None,
        lines=_count(element, "LINE"),
        branches=_count(element, "BRANCH"),
        is_entered=_count(element, "INSTRUCTION").covered > 0,
    )


def _count(element: Element, kind: str) -> Count:
    counters = (counter for counter in children(element, "counter") if counter.get("type") == kind)
    return next((_pair(counter, "covered", "missed") for counter in counters), Count())


def _pair(element: Element, covered: str, missed: str) -> Count:
    hits = int(element.get(covered, "0"))
    return Count(hits, hits + int(element.get(missed, "0")))


def _unmeasured(message: str) -> AutotestError:
    return AutotestError("coverage-failed", message, "Run again, or pass --no-jacoco to go without coverage.")
