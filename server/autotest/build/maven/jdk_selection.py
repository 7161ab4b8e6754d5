"""Selects the JDK for a Maven build, and corrects the choice as Maven's runs show more about the project."""

from collections.abc import Iterable

from autotest.build.jdk_choice import JdkRequirement, choose_jdk, closest_jdk
from autotest.build.jdks import installed_jdks
from autotest.build.maven.jdk_requirements import requirement_in_log, requirements_in_poms
from autotest.build.maven.pom_model import PomModel
from autotest.build.maven.reactor import Reactor
from autotest.model.events import Listener, Noted
from autotest.model.module_build import Jdk


class JdkSelection:
    """The installed JDKs, and what is known so far about which of them the project needs."""

    def __init__(self, reactor: Reactor) -> None:
        self.installed = installed_jdks()
        self._reactor = reactor
        self._from_poms = requirements_in_poms(reactor, reactor.models)  # a guess, until there is an effective pom
        self._from_failures: list[JdkRequirement] = []

    def find(self, home: str) -> Jdk | None:
        return next((jdk for jdk in self.installed if str(jdk.home) == home), None)

    def best(self) -> Jdk:
        return closest_jdk(self.installed, self._requirements)

    def learn_from_effective_poms(self, models: Iterable[PomModel]) -> None:
        self._from_poms = requirements_in_poms(self._reactor, models)

    def learn_from_failure(self, log: str, jdk: Jdk) -> None:
        """Raises `jdk-mismatch` if `jdk` caused the failure and no installed JDK would do."""
        requirement = requirement_in_log(log, jdk)
        if requirement is None:
            return
        # Checked before the log's requirement is added too: a reason from the poms is the more exact one.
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
        return [*self._from_poms, *self._from_failures]
