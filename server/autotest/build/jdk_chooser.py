"""Selects the JDK for a build, and corrects the choice as the build tool's runs show more about the project."""

from collections.abc import Callable, Sequence

from autotest.build.jdk_choice import JdkRequirement, choose_jdk, closest_jdk
from autotest.model.events import Listener, Noted
from autotest.model.module_build import Jdk


class JdkChooser:
    """The installed JDKs, and what is known so far about which of them the project needs."""

    def __init__(
        self,
        installed: Sequence[Jdk],
        from_build_files: Sequence[JdkRequirement],
        requirement_in_log: Callable[[str, Jdk], JdkRequirement | None],
    ) -> None:
        self.installed = installed
        self.from_build_files = from_build_files
        self._requirement_in_log = requirement_in_log
        self._from_failures: list[JdkRequirement] = []

    def find(self, home: str) -> Jdk | None:
        return next((jdk for jdk in self.installed if str(jdk.home) == home), None)

    def best(self) -> Jdk:
        return closest_jdk(self.installed, self._requirements)

    def learn_from_failure(self, log: str, jdk: Jdk) -> None:
        """Raises `jdk-mismatch` if `jdk` caused the failure and no installed JDK would do."""
        requirement = self._requirement_in_log(log, jdk)
        if requirement is None:
            return
        # Checked before the log's requirement is added too: a reason from the build files is the more exact one.
        choose_jdk(self.installed, self._requirements)
        self._from_failures.append(requirement)
        choose_jdk(self.installed, self._requirements)

    def explain(self, chosen: Jdk, listener: Listener) -> None:
        """Tells the user if the chosen JDK does not quite fit, and why it is not their usual one."""
        unmet = [each for each in self._requirements if not each.allows(chosen)]
        if unmet:
            listener(Noted(f"Using JDK {chosen.version}, but the project wants {unmet[0]}.", is_warning=True))
        usual = self.installed[0]
        reasons = [each for each in self._requirements if each.allows(chosen) and not each.allows(usual)]
        if reasons:
            choice = f"Using JDK {chosen.version} ({chosen.home}), not {usual.version}"
            listener(Noted(f"{choice}: the project needs {reasons[0]}."))

    @property
    def _requirements(self) -> list[JdkRequirement]:
        return [*self.from_build_files, *self._from_failures]
