"""All that the search asks of a running application."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from autotest.jvm.protocol import Environment, MockAnswers, Observation, Probes, Route, RunOptions, Snapshot, Step
from autotest.model.expressions import Expression


class CaseExecutor(Protocol):
    """Runs cases in an open context. `LiveContext` does so in the worker."""

    def run(self, steps: Sequence[Step], answers: MockAnswers, options: RunOptions) -> Observation:
        """Sends the steps' requests in order, then undoes what they left behind, so that cases are independent.

        Whatever the project's code does, a hang or a crash of the JVM included, comes back as an observation.
        """

    def reset(self) -> None:
        """Forgets the usual answers and the factories that earlier cases brought."""

    def evaluate(self, expression: Expression) -> Snapshot | None:
        """Returns the expression's value; None if that is null, or if evaluating it throws."""

    def routes(self) -> Sequence[Route]:
        """Returns the handler methods that the context maps. A reactive context cannot be asked."""

    def unfinished_lines(self, class_name: str, probes: Probes) -> frozenset[int]:
        """Returns the class's lines that have code which these probes leave unrun, or a branch not taken."""

    def simulating(self, environment: Environment) -> AbstractContextManager[None]:
        """Cases inside the `with` block see these surroundings."""

    def restarted_in(self, environment: Environment) -> AbstractContextManager[bool]:
        """As `simulating`, with classes and beans that were also initialised there. Gives whether they started."""
