"""Digests of everything that a result depends on. While they stay the same, so does the result."""

import copy
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from autotest.audit.cache.result_cache import digest
from autotest.audit.options import AuditOptions
from autotest.audit.plan import AuditPlan, PlannedController
from autotest.build.opener import ARGUMENT_VARIABLES
from autotest.graph.languages import SOURCE_SUFFIXES, is_source_file
from autotest.llm.choices import ModelChoices
from autotest.llm.settings import ModelSettings
from autotest.model.build_file_names import GRADLE, MAVEN_FOLDER, is_gradle_setting
from autotest.model.depths import APPLICATION
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout, is_inside
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import is_base_class
from autotest.report.accepted import ACCEPTED_FILE

_INPUT_SUFFIXES = (".xml", ".properties", ".config", ".toml", ".yml", ".yaml", ".proto", ".sql", *SOURCE_SUFFIXES)
ENVIRONMENT = (*ARGUMENT_VARIABLES, "JAVA_TOOL_OPTIONS", "TZ", "SPRING_PROFILES_ACTIVE")
_HIDDEN_AT_ROOT = re.compile(r"\.[^./]")  # such as .github, but not ../


class Fingerprints:
    """The cache keys for one state of the project. `inputs` has the digest of each file that a test can notice."""

    def __init__(
        self, plan: AuditPlan, options: AuditOptions, modules: Mapping[str, ModuleBuild], digests: Mapping[str, str]
    ) -> None:
        self._plan = plan
        self._options = options
        self.inputs = inputs_among(plan.graph.layout, digests)
        self._toolchains = {name: _toolchain_digest(module, options) for name, module in modules.items()}
        self._settings = digest([(file, value) for file, value in self.inputs.items() if not is_source_file(file)])
        # A base class lists the beans of other controllers too, and only a search brings it up to date.
        has_base_class = any(map(is_base_class, self.inputs))
        listed = {each.controller: each for each in plan.graph.endpoints} if has_base_class else {}
        searched = () if options.depth == APPLICATION else {each.name for each in plan.controllers}
        unsearched = (endpoint for name, endpoint in listed.items() if name not in searched)
        self._sharers = digest(sorted(listed))
        self._behind_unsearched = {file for endpoint in unsearched for file in plan.graph.files_behind(endpoint)}

    def with_inputs(self, sources: Mapping[str, str]) -> "Fingerprints":
        """The keys as they would be if these source files had these digests."""
        other = copy.copy(self)
        other.inputs = {**self.inputs, **sources}
        return other

    def of_audit(self, model: ModelSettings | None) -> str:
        """Returns the whole audit's key. Options that only judge the results, or say where they go, do not count."""
        options = replace(
            self._options,
            targets=replace(self._options.targets, allow_unmeasured=False, fail_on_findings=False),
            model=ModelChoices(),
            add_test_dependencies=False,
            report_folder=None,
            jobs=None,
            use_cache=True,
            repair=False,
        )
        endpoints = without_lines(self._plan.endpoints)
        return digest(options, model, self.inputs, self._toolchains, endpoints, self._plan.diff_lines)

    def of_controller(self, controller: PlannedController) -> str:
        """Returns the key of one controller's search, which depends only on the sources behind it."""
        options = self._options
        files = self._behind_unsearched.union(self._plan.graph.files_behind(controller.endpoints[0]))
        sources = [(file, self.inputs.get(file)) for file in sorted(files)]
        choices = (options.depth, options.seed, options.budget_seconds, options.skip_runtime, options.only_gaps)
        endpoints = without_lines(controller.endpoints)
        surroundings = (self._settings, self._sharers, self._toolchains[controller.module])
        return digest(choices, options.update, endpoints, sources, surroundings)

    def of_flows(self, module: str) -> str:
        """Returns the key of a module's flows. They run the whole application, so everything but test code counts."""
        options = self._options
        test_folders = [folder for each in self._plan.graph.layout.modules for folder in each.test_folders]
        sources = [(file, value) for file, value in self.inputs.items() if not is_inside(file, *test_folders)]
        choices = (options.seed, options.budget_seconds, options.update)
        return digest(choices, sources, self._settings, self._toolchains[module])


def without_lines(endpoints: Iterable[Endpoint]) -> list[Endpoint]:
    """For a key, in which the inputs decide the lines."""
    return [replace(each, line=0) for each in endpoints]


def inputs_among(layout: Layout, digests: Mapping[str, str]) -> dict[str, str]:
    return {file: digests[file] for file in sorted(digests) if is_input(layout, file)}


def is_input(layout: Layout, file: str) -> bool:
    """Notes, logs, CI pipelines and the like are no inputs."""
    if file == ACCEPTED_FILE:
        return False
    if layout.build_tool == GRADLE and is_gradle_setting(file):
        return True
    if "/src/" in f"/{file}" or is_inside(file, MAVEN_FOLDER):
        return True
    module = layout.module_of(file)
    if module and is_inside(file, *module.source_folders, *module.resource_folders, *module.test_folders):
        return True
    return file.endswith(_INPUT_SUFFIXES) and not _HIDDEN_AT_ROOT.match(file)


def _toolchain_digest(module: ModuleBuild, options: AuditOptions) -> str:
    """Covers the JDK, the libraries, the build's arguments and the environment."""
    jars = []
    for jar in module.libraries:
        is_snapshot = "SNAPSHOT" in jar.name and jar.exists()  # its content changes under one name
        jars.append((jar.name, jar.stat().st_mtime_ns if is_snapshot else None))
    return digest(module.jdk, jars, options.maven_arguments, [os.environ.get(name) for name in ENVIRONMENT])
