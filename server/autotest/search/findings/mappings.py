"""Recognises a handler that Spring cannot call at its path, whatever the request holds."""

import re

from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial

_VARIABLE = re.compile(r"URI template variable '([^']+)'")


def is_mapped_wrongly(runner: CaseRunner, trial: Trial) -> bool:
    return trial.is_ambiguous or undeclared_variable(runner, trial) is not None


def undeclared_variable(runner: CaseRunner, trial: Trial) -> str | None:
    """Spring throws the same exception for a variable that is there, but that a converter turns into null."""
    messages = (each.message or "" for each in trial.causes if each.is_a("MissingPathVariableException"))
    declared = re.findall(r"\{\*?([^:{}]+)[:}]", runner.handler.endpoint.path)
    return next((match[1] for match in map(_VARIABLE.search, messages) if match and match[1] not in declared), None)
