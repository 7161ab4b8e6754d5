"""Making Surefire run tests whatever the pom says, and reading its reports."""

import fnmatch
import re
from pathlib import Path

from autotest.build.junit_xml import TestCase as TestCase  # noqa: PLC0414
from autotest.build.junit_xml import read_cases as read_cases  # noqa: PLC0414
from autotest.build.maven.model import SUREFIRE, Model
from autotest.build.maven.pom_edit import PomEditor
from autotest.model.layout import Problem

OPTIONS = (
    "-DskipTests=false",
    "-Dmaven.test.skip=false",
    "-Dmaven.test.skip.exec=false",
    "-Dmaven.test.failure.ignore=true",
    "-Dsurefire.failIfNoSpecifiedTests=false",
    "-DfailIfNoTests=false",
    "-DtrimStackTrace=false",
    "-DdisableXmlReport=false",
)
_SKIPS = {"skipTests": "skipTests", "skip": "maven.test.skip", "skipExec": "maven.test.skip.exec"}
_MUST_BE_FALSE = (*_SKIPS, "disableXmlReport", "failIfNoTests", "failIfNoSpecifiedTests")
_CRASH = re.compile(r"The forked VM terminated.*|There was (an error|a timeout).* in the fork.*")


def unblocked_pom(content: bytes, model: Model) -> bytes:
    """The pom without the literal settings that stop tests or their reports, which no `-D` option overrides."""
    plugin = model.plugin(SUREFIRE)
    levels = [(None, plugin.settings), *((e.id, e.settings) for e in plugin.executions if e.id == "default-test")]
    blocked = [
        (execution, name) for execution, settings in levels for name in _MUST_BE_FALSE if settings.get(name) == ["true"]
    ]
    if not blocked:
        return content
    editor = PomEditor(content)
    for execution, name in blocked:
        editor.set_surefire(f"configuration/{name}", "false", execution)
    return editor.content()


def plain_run_obstacle(module: str, model: Model) -> Problem | None:
    """Why a plain `mvn test` would leave our tests out."""

    def problem(cause: str, remedy: str) -> Problem:
        tests = "the generated tests" if module == "." else f"the generated tests of {module}"
        return Problem("tests-skipped", f"A plain 'mvn test' will not run {tests}: {cause}.", remedy)

    plugin = model.plugin(SUREFIRE)
    for name, property_name in _SKIPS.items():
        if model.properties.get(property_name) == "true":
            return problem(f"the pom sets {property_name}", f"Run 'mvn test -D{property_name}=false'.")
        if plugin.value(name) == "true":
            return problem(f"Surefire is configured with <{name}>true</{name}>", "Remove that line from the pom.")
    patterns = [pattern.removesuffix(".java").removesuffix(".class") for pattern in plugin.values("includes/include")]
    example = "app/generated/AControllerGeneratedTest"
    if patterns and not any(fnmatch.fnmatch(example, f"*{pattern.removesuffix('.*')}") for pattern in patterns):
        return problem("Surefire's <includes> do not match them", "Add <include>**/*GeneratedTest.java</include>.")
    return None


def reports_folder(model: Model, module_folder: Path) -> Path:
    stated = model.plugin(SUREFIRE).value("reportsDirectory")
    return module_folder / stated if stated else Path(model.folders["directory"]) / "surefire-reports"


def crash_in(log: str) -> str | None:
    """Surefire's words for a test JVM that did not finish."""
    crash = _CRASH.search(log)
    if crash and re.search("OutOfMemoryError|Java heap space", log):
        return "The test JVM ran out of memory."
    return f"The test JVM did not finish: {crash[0]}" if crash else None
