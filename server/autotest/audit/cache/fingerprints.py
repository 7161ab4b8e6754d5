"""Digests of everything that a result depends on. While they stay the same, so does the result."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace

from autotest.audit.cache.result_cache import digest
from autotest.audit.options import AuditOptions
from autotest.audit.plan import Controller, Plan
from autotest.llm.choices import ModelChoices
from autotest.model.layout import Layout, is_inside
from autotest.model.module_build import ModuleBuild
from autotest.report.accepted import ACCEPTED_FILE

_BUILD_INPUTS = (".xml", ".properties", ".config", ".toml", ".yml", ".yaml", ".java", ".proto")
_ENVIRONMENT = ("MAVEN_ARGS", "JAVA_TOOL_OPTIONS", "TZ", "SPRING_PROFILES_ACTIVE")


def build_inputs(layout: Layout, digests: Mapping[str, str]) -> dict[str, str]:
    """Without notes, logs, pipelines and the like, which no test can notice."""

    def matters(file: str) -> bool:
        if "/src/" in f"/{file}" or file.startswith(".mvn/"):
            return True
        module = layout.module_of(file)
        if module and is_inside(file, *module.source_folders, *module.resource_folders, *module.test_folders):
            return True
        return file.endswith(_BUILD_INPUTS) and not re.match(r"\.[^./]", file)

    return {file: digests[file] for file in sorted(digests) if matters(file) and file != ACCEPTED_FILE}


class Fingerprints:
    def __init__(
        self, plan: Plan, options: AuditOptions, modules: Mapping[str, ModuleBuild], digests: Mapping[str, str]
    ) -> None:
        self._plan = plan
        self._options = options
        self.inputs = build_inputs(plan.graph.layout, digests)
        self._tools = {name: _tools(module, options) for name, module in modules.items()}
        self._settings = digest([each for each in self.inputs.items() if not each[0].endswith(".java")])

    def of_audit(self, model: object) -> str:
        """Without what only judges or places the results."""
        options = replace(self._options, report_folder=None, jobs=None, use_cache=True, model=ModelChoices())
        targets = replace(options.targets, allow_unmeasured=False, fail_on_findings=False)
        options = replace(options, targets=targets, add_test_dependencies=False)
        return digest(options, model, self.inputs, self._tools, self._plan.endpoints, self._plan.diff_lines)

    def of_controller(self, controller: Controller) -> str:
        options = self._options
        sources = [(file, self.inputs.get(file)) for file in self._plan.graph.files_behind(controller.endpoints[0])]
        choices = (options.depth, options.seed, options.budget_seconds, options.skip_runtime, options.only_gaps)
        return digest(choices, options.update, controller, sources, self._settings, self._tools[controller.module])


def _tools(module: ModuleBuild, options: AuditOptions) -> str:
    """A snapshot's jar changes under one name."""
    jars = [(jar.name, "SNAPSHOT" in jar.name and jar.exists() and jar.stat().st_mtime_ns) for jar in module.libraries]
    return digest(module.jdk, jars, options.maven_arguments, [os.environ.get(name) for name in _ENVIRONMENT])
