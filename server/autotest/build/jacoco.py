"""Attaches JaCoCo to a test JVM whatever the build file says, and reads what it measured."""

import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autotest.build.coverage import ClassCoverage, Count, FileCoverage, LineCoverage, MethodCoverage
from autotest.build.jdks import QUICK_START
from autotest.build.source_locations import SourceLocator
from autotest.build.xml_files import BadXml, Element, children, stream
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.processes import run_process

AGENT = "org.jacoco:org.jacoco.agent:0.8.16:runtime"
CLI = "org.jacoco:org.jacoco.cli:0.8.16:nodeps"
EMPTY_EXECUTION_DATA = bytes.fromhex("01c0c01007")  # a header and nothing else
_REPORT_TIMEOUT_SECONDS = 600
_PREFIX_DEPTH = 3  # parts of a package's name: com.example.shop
_MAX_INCLUDES_BYTES = 300  # JDK 8 has little room for options


def class_files(folder: Path) -> set[str]:
    """Lists the class files in a folder, by paths such as com/shop/Order.class."""
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*.class")}


def agent_option(agent: Path, exec_file: Path, class_folders: Iterable[Path], build_tool_loader: str) -> str:
    """Returns the option for JAVA_TOOL_OPTIONS, which every JVM reads however the build starts its tests.

    Only the project's own packages are instrumented: Spring's and the build tool's would cost seconds.
    `build_tool_loader` names the class loader of the build tool, whose own JVM gets the option too.
    """
    includes = _includes([file.removesuffix(".class") for folder in class_folders for file in class_files(folder)])
    loaders = f"{build_tool_loader}:*.reflect.DelegatingClassLoader"
    option = f"-javaagent:{agent}=destfile={exec_file},includes={includes},exclclassloader={loaders}"
    return f"'{option}'" if '"' in option else f'"{option}"'


def _includes(classes: Sequence[str]) -> str:
    """Returns the narrowest patterns that hold the classes and are short enough."""
    for depth in range(_PREFIX_DEPTH, 0, -1):
        prefixes = {".".join(name.split("/")[:-1][:depth]) or name for name in classes}
        includes = ":".join(f"{prefix}*" for prefix in sorted(prefixes))
        if 0 < len(includes.encode()) <= _MAX_INCLUDES_BYTES:
            return includes
    return "*"


@dataclass(slots=True)
class _FolderGroup:
    folders: list[Path] = field(default_factory=list)
    classes: set[str] = field(default_factory=set)


def without_clashes(class_folders: Sequence[Path]) -> list[list[Path]]:
    """Splits the folders into few groups, each without two classes of one name, which one report cannot hold."""
    groups: list[_FolderGroup] = []
    for folder in class_folders:
        classes = class_files(folder)
        if not classes:
            continue
        group = next((group for group in groups if group.classes.isdisjoint(classes)), None)
        if group is None:
            group = _FolderGroup()
            groups.append(group)
        group.folders.append(folder)
        group.classes |= classes
    return [group.folders for group in groups]


def write_report(
    jdk: Jdk,
    cli: Path,
    exec_files: Sequence[Path],
    class_folders: Sequence[Path],
    xml: Path,
    stop: threading.Event | None = None,
) -> set[str]:
    """Writes an XML report, and returns the classes whose execution data belongs to another version of them."""
    command: list[str | Path] = [jdk.tool("java"), QUICK_START, "-jar", cli, "report", *exec_files]
    for folder in class_folders:
        command += ["--classfiles", folder]
    command += ["--xml", xml]
    finished = run_process(command, timeout_seconds=_REPORT_TIMEOUT_SECONDS, stop=stop)
    if finished.status:
        raise _coverage_failed(f"JaCoCo's report failed: {finished.output.strip()[:400]}")
    return set(re.findall(r"Execution data for class (\S+) does not match", finished.output))


def read_report(xml: Path, locate: SourceLocator) -> dict[str, FileCoverage]:
    """Reads an XML report into the coverage of each source file, by its name in the project."""
    files: dict[str, FileCoverage] = {}
    try:
        for package in stream(xml, "package"):
            files |= _read_package(package, locate)
    except (BadXml, OSError, ValueError) as error:
        raise _coverage_failed(f"Cannot read JaCoCo's report {xml}: {error}.") from error
    return files


def _read_package(package: Element, locate: SourceLocator) -> dict[str, FileCoverage]:
    classes: dict[str, list[ClassCoverage]] = {}
    for element in children(package, "class"):
        classes.setdefault(_source_file_of(element), []).append(_read_class(element))
    lines = {element.get("name", ""): _read_lines(element) for element in children(package, "sourcefile")}
    files = {}
    for source in sorted(classes.keys() | lines.keys()):
        location = locate(f"{package.get('name', '')}/{source}".lstrip("/"))
        files[location.file] = FileCoverage(location.module, lines.get(source, {}), tuple(classes.get(source, ())))
    return files


def _source_file_of(class_element: Element) -> str:
    """A class that was compiled without debug information does not name its file."""
    top_level_name = class_element.get("name", "").rpartition("/")[2].partition("$")[0]
    return class_element.get("sourcefilename") or f"{top_level_name}.java"


def _read_class(element: Element) -> ClassCoverage:
    return ClassCoverage(
        name=element.get("name", "").replace("/", "."),
        lines=_read_counter(element, "LINE"),
        branches=_read_counter(element, "BRANCH"),
        methods=tuple(map(_read_method, children(element, "method"))),
    )


def _read_method(element: Element) -> MethodCoverage:
    return MethodCoverage(
        name=element.get("name", ""),
        descriptor=element.get("desc", ""),
        first_line=int(element.get("line", "0")) or None,
        lines=_read_counter(element, "LINE"),
        branches=_read_counter(element, "BRANCH"),
        is_entered=_read_counter(element, "INSTRUCTION").covered > 0,
    )


def _read_lines(source_file: Element) -> dict[int, LineCoverage]:
    lines = {}
    for line in children(source_file, "line"):
        number = int(line.get("nr", ""))
        lines[number] = LineCoverage(instructions=_read_count(line, "ci", "mi"), branches=_read_count(line, "cb", "mb"))
    return lines


def _read_counter(element: Element, kind: str) -> Count:
    for counter in children(element, "counter"):
        if counter.get("type") == kind:
            return _read_count(counter, "covered", "missed")
    return Count()


def _read_count(element: Element, covered_attribute: str, missed_attribute: str) -> Count:
    covered = int(element.get(covered_attribute, "0"))
    return Count(covered, covered + int(element.get(missed_attribute, "0")))


def _coverage_failed(message: str) -> AutotestError:
    return AutotestError("coverage-failed", message, "Run again, or pass --no-jacoco to go without coverage.")
