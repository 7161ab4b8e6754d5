"""Selects the JDK for a Maven build."""

from collections.abc import Iterable

from autotest.build.jdk_chooser import JdkChooser
from autotest.build.jdks import installed_jdks
from autotest.build.maven.jdk_requirements import requirement_in_log, requirements_in_poms
from autotest.build.maven.pom_model import PomModel
from autotest.build.maven.reactor import Reactor


class JdkSelection(JdkChooser):
    """Guesses from the poms as written, until there is an effective pom."""

    def __init__(self, reactor: Reactor) -> None:
        super().__init__(installed_jdks(), requirements_in_poms(reactor, reactor.models), requirement_in_log)
        self._reactor = reactor

    def learn_from_effective_poms(self, models: Iterable[PomModel]) -> None:
        self.from_build_files = requirements_in_poms(self._reactor, models)
