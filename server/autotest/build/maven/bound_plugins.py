"""The plugins that run before `test` but that no test needs, and the properties that turn them off."""

import re
from collections.abc import Iterable, Mapping

from autotest.build.maven.reactor import Reactor
from autotest.build.maven.workspace import MavenWorkspace

# Plugins that can reject a source file or the build, each with the properties that skip it. They judge our tests, but
# never stop us from running them.
CHECK_PLUGINS = {
    "spring-javaformat-maven-plugin": ("spring-javaformat.skip", "spring-javaformat.validate.skip"),
    "spotless-maven-plugin": ("spotless.check.skip", "spotless.apply.skip"),
    "fmt-maven-plugin": ("fmt.skip",),
    "formatter-maven-plugin": ("formatter.skip",),
    "impsort-maven-plugin": ("impsort.skip",),
    "prettier-maven-plugin": ("prettier.skip",),
    "ktlint-maven-plugin": ("ktlint.skip",),
    "detekt-maven-plugin": ("detekt.skip",),
    "maven-checkstyle-plugin": ("checkstyle.skip",),
    "maven-pmd-plugin": ("pmd.skip", "cpd.skip"),
    "spotbugs-maven-plugin": ("spotbugs.skip",),
    "license-maven-plugin": ("license.skip", "license.skipCheckLicense", "license.skipUpdateLicense"),
    "apache-rat-plugin": ("rat.skip",),
    "editorconfig-maven-plugin": ("editorconfig.skip",),
    "maven-enforcer-plugin": ("enforcer.skip",),
}
# With one of these goals a check rewrites the sources instead, and line numbers would no longer be the user's.
REWRITING_GOALS = {"apply", "format", "sort", "write", "update-file-header"}

_RATCHET = re.compile(rb"<ratchetFrom>[^<]*</ratchetFrom>")
_FRONT_END_STEPS = ("npm", "npx", "yarn", "pnpm", "bun", "corepack", "bower", "grunt", "gulp", "webpack", "karma")
_FRONT_END_INSTALLS = ("nodenpm", "yarn", "nodepnpm", "bun", "nodecorepack")
_ALWAYS_SKIPPED = (
    *(f"skip.{step}" for step in _FRONT_END_STEPS),
    *(f"skip.install{tools}" for tools in _FRONT_END_INSTALLS),
    "jacoco.skip",  # two agents cannot share a JVM
    "maven.gitcommitid.skip",  # the copy has no .git
    "maven.buildNumber.skip",
    "gcf.skipInstallHooks",
    "cyclonedx.skip",
    "dependency-check.skip",
    "docker.skip",
    "dockerfile.skip",
    "maven.javadoc.skip",
    "asciidoctor.skip",
    "sort.skip",
)


def skip_options(reactor: Reactor, checks: Iterable[str]) -> list[str]:
    """Returns the options that turn off these of the `CHECK_PLUGINS`, and everything that no test needs."""
    properties = list(_ALWAYS_SKIPPED)
    for plugin in checks:
        properties += CHECK_PLUGINS[plugin]
    if _executes_only_front_end_tools(reactor):
        properties.append("exec.skip")
    return [f"-D{name}=true" for name in properties]


def poms_without_ratchet(workspace: MavenWorkspace, changed: Mapping[str, bytes]) -> dict[str, bytes]:
    """Returns the poms that have Spotless's <ratchetFrom>, without it. `changed` replaces the copy's content.

    That setting limits Spotless to what git calls changed, so it fails in the copy, which has no git.
    """
    reactor = workspace.reactor
    poms = {}
    for name in map(reactor.name_of, (*reactor.modules, *reactor.parents)):
        content = changed.get(name) or workspace.copy.read(name) or b""
        if _RATCHET.search(content):
            poms[name] = _RATCHET.sub(b"", content)
    return poms


def _executes_only_front_end_tools(reactor: Reactor) -> bool:
    """Any other program that the exec plugin runs may generate sources."""
    programs = set()
    for model in reactor.models:
        for execution in model.plugin("exec-maven-plugin").executions:
            programs.add(execution.configuration.get("executable", [""])[0])
    return bool(programs) and programs <= {*_FRONT_END_STEPS, "node", "ng"}
