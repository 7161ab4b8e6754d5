"""Makes Surefire run tests whatever the pom says, and reads its configuration and its messages."""

import fnmatch
import re
import shlex
from pathlib import Path

from autotest.build.maven.pom_editor import PomEditor
from autotest.build.maven.pom_model import SUREFIRE, Configuration, PomModel
from autotest.build.runner_settings import options_for_worker
from autotest.model.layout import Problem
from autotest.model.test_naming import GENERATED_PACKAGE, GENERATED_SUFFIX

# With these, tests run and leave full reports, and a failing test does not stop the next module.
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
# The parameters that skip the tests, each with the property that sets it.
_SKIP_PARAMETERS = {"skipTests": "skipTests", "skip": "maven.test.skip", "skipExec": "maven.test.skip.exec"}
# These leave out the reports, or put display names in the place of the Java names.
_REPORTER_PARAMETERS = (
    "disable",
    "usePhrasedFileName",
    "usePhrasedTestSuiteClassName",
    "usePhrasedTestCaseClassName",
    "usePhrasedTestCaseMethodName",
)
_MUST_BE_FALSE = (
    *_SKIP_PARAMETERS,
    "disableXmlReport",
    "failIfNoTests",
    "failIfNoSpecifiedTests",
    *(f"statelessTestsetReporter/{name}" for name in _REPORTER_PARAMETERS),
)
_EXAMPLE_TEST = f"app/{GENERATED_PACKAGE}/AController{GENERATED_SUFFIX}"
_CRASH = re.compile(r"The forked VM terminated.*|There was (an error|a timeout).* in the fork.*")


def unblocked_pom(content: bytes, model: PomModel) -> bytes:
    """Turns off the literal settings that stop tests or spoil their reports, which no `-D` option overrides."""
    plugin = model.plugin(SUREFIRE)
    blocking: list[tuple[str | None, str]] = [(None, name) for name in _blocking_parameters(plugin.configuration)]
    for execution in plugin.executions:
        if execution.id == "default-test":
            blocking += [(execution.id, name) for name in _blocking_parameters(execution.configuration)]
    if not blocking:
        return content
    editor = PomEditor(content)
    for execution_id, name in blocking:
        editor.set_surefire(f"configuration/{name}", "false", execution_id)
    return editor.content()


def forking_pom(content: bytes, model: PomModel) -> bytes:
    """Gives a JVM of their own to tests that would run in Maven's, where the guard cannot be."""
    if model.parameter(SUREFIRE, "forkCount", "forkCount") != "0":
        return content
    editor = PomEditor(content)
    editor.set_surefire("configuration/forkCount", "1")
    editor.set_surefire("configuration/argLine", "-ea")  # the project's has never been used, and may not work
    return editor.content()


def plain_run_obstacle(module: str, model: PomModel) -> Problem | None:
    """Says why a plain `mvn test` would leave our tests out, if it would."""

    def problem(cause: str, remedy: str) -> Problem:
        tests = "the generated tests" if module == "." else f"the generated tests of {module}"
        return Problem("tests-skipped", f"A plain 'mvn test' will not run {tests}: {cause}.", remedy)

    plugin = model.plugin(SUREFIRE)
    for name, property_name in _SKIP_PARAMETERS.items():
        if model.properties.get(property_name) == "true":
            return problem(f"the pom sets {property_name}", f"Run 'mvn test -D{property_name}=false'.")
        if plugin.value(name) == "true":
            return problem(f"Surefire is configured with <{name}>true</{name}>", "Remove that line from the pom.")
    includes = plugin.values("includes/include")
    if includes and not any(map(_includes_our_tests, includes)):
        return problem("Surefire's <includes> do not match them", "Add <include>**/*GeneratedTest.java</include>.")
    return None


def reports_folder(model: PomModel, module_folder: Path) -> Path:
    stated = model.plugin(SUREFIRE).value("reportsDirectory")
    return module_folder / stated if stated else Path(model.folders["directory"]) / "surefire-reports"


def crash_in(log: str) -> str | None:
    """Says why the test JVM did not finish, if the log shows that it did not."""
    crash = _CRASH.search(log)
    if crash is None:
        return None
    if re.search("OutOfMemoryError|Java heap space", log):
        return "The test JVM ran out of memory."
    return f"The test JVM did not finish: {crash[0]}"


def jvm_arguments(model: PomModel) -> tuple[str, ...]:
    """Returns the system properties and module options that Surefire gives the test JVM, without JaCoCo's."""
    arguments = options_for_worker(_arg_line_words(model))
    for path, values in model.plugin(SUREFIRE).configuration.items():
        if path.startswith("systemPropertyVariables/"):
            arguments.append(f"-D{path.partition('/')[2]}={values[0]}")
    return tuple(argument for argument in arguments if "${" not in argument and "jacoco" not in argument)


def _arg_line_words(model: PomModel) -> list[str]:
    line = model.parameter(SUREFIRE, "argLine", "argLine")
    line = re.sub(r"@\{([^}]+)}", lambda late_property: model.properties.get(late_property[1], ""), line)
    try:
        return shlex.split(line.replace("\\", "\\\\"))
    except ValueError:  # an unclosed quote
        return line.split()


def _blocking_parameters(configuration: Configuration) -> list[str]:
    return [name for name in _MUST_BE_FALSE if configuration.get(name) == ["true"]]


def _includes_our_tests(pattern: str) -> bool:
    without_suffix = pattern.removesuffix(".java").removesuffix(".class").removesuffix(".*")
    return fnmatch.fnmatch(_EXAMPLE_TEST, f"*{without_suffix}")
