"""Compares the sources with those of the last audit: has only their layout changed, or only the code in methods?"""

from collections.abc import Mapping
from dataclasses import dataclass

from autotest.audit.cache.code_layout import read_layout
from autotest.audit.cache.fingerprints import Fingerprints, inputs_among
from autotest.audit.cache.method_edits import MethodEdits
from autotest.audit.cache.moved_lines import MovedLines
from autotest.audit.cache.result_cache import AuditEntry, CodeEntry, ResultCache, digest
from autotest.audit.options import AuditOptions
from autotest.audit.plan import AuditPlan
from autotest.build.interface import Build
from autotest.build.jdks import installed_jdks
from autotest.graph.languages import is_source_file
from autotest.llm.settings import ModelSettings
from autotest.model.module_build import ModuleBuild


@dataclass(frozen=True, slots=True)
class SameCode:
    """What the last audit found, on today's lines."""

    entry: AuditEntry
    modules: Mapping[str, ModuleBuild]
    is_exact: bool


@dataclass(frozen=True, slots=True)
class EditedBodies:
    """The files in which only the code inside methods has changed."""

    digests_before: Mapping[str, str]
    methods: frozenset[tuple[str, str]]  # by file and name

    def for_search(self, now: Fingerprints) -> MethodEdits:
        return MethodEdits(now.with_inputs(self.digests_before), frozenset(self.digests_before), self.methods)


@dataclass(frozen=True, slots=True)
class CodeMemory:
    """Keeps, beside the audit's entry of this `name`, how the code was laid out when that was measured."""

    cache: ResultCache
    name: str
    options: AuditOptions
    model: ModelSettings | None

    def remember(self, build: Build, plan: AuditPlan, modules: Mapping[str, ModuleBuild]) -> None:
        inputs = inputs_among(plan.graph.layout, build.digests)
        sources = filter(is_source_file, plan.graph.index.files.keys() & inputs.keys())
        kept = {}
        if last := self.cache.load(CodeEntry, self._own_name, _users_jdk()):
            kept = {file: each for file, each in last.layouts.items() if last.inputs[file] == inputs.get(file)}
        layouts = {file: kept.get(file) or read_layout(build.root / file) for file in sources}
        if not build.edited_since_sync():
            known = {file: layout for file, layout in layouts.items() if layout}
            entry = CodeEntry(inputs, known, dict(modules), self.options.add_test_dependencies)
            self.cache.store(self._own_name, _users_jdk(), entry)

    def recall(self, build: Build, plan: AuditPlan) -> SameCode | None:
        """None unless some files have changed, and the compiler would read each of them as before."""
        last = self.cache.load(CodeEntry, self._own_name, _users_jdk())
        # Shards are joined by their probes and classes, which must be of one version.
        if last is None or plan.shard or (self.options.add_test_dependencies and not last.added_dependencies):
            return None
        inputs = inputs_among(plan.graph.layout, build.digests)
        changed = {file for file, _ in inputs.items() ^ last.inputs.items()}
        if not changed or not changed <= inputs.keys() & last.layouts.keys():
            return None
        layouts = {}
        for file in changed:
            layout = read_layout(build.root / file)
            if layout is None or layout.digest != last.layouts[file].digest:
                return None
            layouts[file] = (last.layouts[file], layout)
        key = Fingerprints(plan, self.options, last.modules, last.inputs).of_audit(self.model)
        entry = self.cache.load(AuditEntry, self.name, key)
        moved = MovedLines(layouts)
        return SameCode(moved.applied_to(entry, plan), last.modules, moved.is_exact) if entry else None

    def edited_bodies(self, build: Build) -> EditedBodies | None:
        """Leaves out a file in which more than the bodies of methods has changed. Its users are searched anew."""
        last = self.cache.load(CodeEntry, self._own_name, _users_jdk())
        if last is None:
            return None
        edited = {}
        for file in last.layouts.keys() & build.digests.keys():
            layout = read_layout(build.root / file) if build.digests[file] != last.inputs[file] else None
            if layout and (names := last.layouts[file].methods.changed_in(layout.methods)) is not None:
                edited[file] = names
        if not edited or build.edited_since_sync():
            return None
        methods = frozenset((file, name) for file, names in edited.items() for name in names)
        return EditedBodies({file: last.inputs[file] for file in edited}, methods)

    @property
    def _own_name(self) -> str:
        return f"code of {self.name}"


def _users_jdk() -> str:
    """With the same first choice and the same build files, the build would take the JDK that it took then."""
    return digest(installed_jdks()[:1])
