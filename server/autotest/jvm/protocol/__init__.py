"""What Python and the worker say to each other about a running application, as types.

`requests` is what Python asks for, and `observations` is what comes of a case. Both are made of `mock_calls`,
`snapshots`, `coverage` and `environments`.
Each type's `read_...` function stands next to it, and is only for use inside `jvm`.
Nothing here does I/O.
"""

from autotest.jvm.protocol.coverage import Comparison, ComparisonSite, Coverage, Probes
from autotest.jvm.protocol.environments import Environment, HashOrder, Influence, Influences, Machine
from autotest.jvm.protocol.mock_calls import AnsweredRow, CallKey, MockQuestion, Variant
from autotest.jvm.protocol.observations import AsyncState, BeanField, BindingError, Observation, Response, Route
from autotest.jvm.protocol.requests import ContextMembers, MockAnswers, RunOptions, Step
from autotest.jvm.protocol.snapshots import Snapshot, walk_snapshots

__all__ = [
    "AnsweredRow",
    "AsyncState",
    "BeanField",
    "BindingError",
    "CallKey",
    "Comparison",
    "ComparisonSite",
    "ContextMembers",
    "Coverage",
    "Environment",
    "HashOrder",
    "Influence",
    "Influences",
    "Machine",
    "MockAnswers",
    "MockQuestion",
    "Observation",
    "Probes",
    "Response",
    "Route",
    "RunOptions",
    "Snapshot",
    "Step",
    "Variant",
    "walk_snapshots",
]
