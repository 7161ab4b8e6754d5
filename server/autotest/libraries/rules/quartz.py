"""The Quartz scheduler."""

from autotest.libraries.rule import Library

RULE = Library(clients=("org.quartz.Scheduler",))
