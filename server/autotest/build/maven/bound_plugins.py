"""Plugins that run on the way to `test` without helping it, and the properties that turn them off."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from autotest.build.maven.reactor import Reactor
from autotest.build.maven.workspace import MavenWorkspace

# Gates can reject a source file or the build. They judge our tests, but never stop us from running them.
GATES = {
    "spring-javaformat-maven-plugin": ("spring-javaformat.skip", "spring-javaformat.validate.skip"),
    "spotless-maven-plugin": ("spotless.check.skip", "spotless.apply.skip"),
    "fmt-maven-plugin": ("fmt.skip",),
    "formatter-maven-plugin": ("formatter.skip",),
    "impsort-maven-plugin": ("impsort.skip",),
    "prettier-maven-plugin": ("prettier.skip",),
    "maven-checkstyle-plugin": ("checkstyle.skip",),
    "maven-pmd-plugin": ("pmd.skip", "cpd.skip"),
    "spotbugs-maven-plugin": ("spotbugs.skip",),
    "license-maven-plugin": ("license.skip", "license.skipCheckLicense", "license.skipUpdateLicense"),
    "apache-rat-plugin": ("rat.skip",),
    "editorconfig-maven-plugin": ("editorconfig.skip",),
    "maven-enforcer-plugin": ("enforcer.skip",),
}
# With one of these goals a gate rewrites the sources instead, and line numbers would no longer be the user's.
REWRITING_GOALS = {"apply", "format", "sort", "write", "update-file-header"}

_RATCHET = re.compile(rb"<ratchetFrom>[^<]*</ratchetFrom>")
_FRONT_END_STEPS = ("npm", "npx", "yarn", "pnpm", "bun", "corepack", "bower", "grunt", "gulp", "webpack", "karma")
_FRONT_END_INSTALLS = ("nodenpm", "yarn", "nodepnpm", "bun", "nodecorepack")
_IRRELEVANT = (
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


def skip_options(reactor: Reactor, gates: Iterable[str]) -> list[str]:
    """Options that turn off `gates`, and everything that no test needs."""
    properties = [*_IRRELEVANT, *(name for gate in gates for name in GATES[gate])]
    executions = (each for model in reactor.models for each in model.plugin("exec-maven-plugin").executions)
    programs = {execution.settings.get("executable", [""])[0] for execution in executions}
    if programs and programs <= {*_FRONT_END_STEPS, "node", "ng"}:  # any other program may generate sources
        properties.append("exec.skip")
    return [f"-D{name}=true" for name in properties]


def poms_without_git(shop: MavenWorkspace, changed: Mapping[str, bytes]) -> dict[str, bytes]:
    """Spotless can be told to look only at what git calls changed, and fails in a copy, which has no git."""
    names = (os.path.relpath(pom, shop.reactor.root) for pom in (*shop.reactor.modules, *shop.reactor.parents))
    poms = {name: changed.get(name) or shop.mirror.read(name) or b"" for name in (Path(n).as_posix() for n in names)}
    return {name: _RATCHET.sub(b"", content) for name, content in poms.items() if _RATCHET.search(content)}
