"""The Quartz scheduler."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("org.quartz.Scheduler",),
    application_properties={"org.quartz.Scheduler": {"spring.quartz.auto-startup": "false"}},
)
