"""Apache Shiro, whose static methods know the current user."""

from autotest.libraries.rule import Library

RULE = Library(
    marker="org.apache.shiro.SecurityUtils",
    mocked_static_classes=("org.apache.shiro.SecurityUtils",),
    thread_state_classes=("shiro/SecurityUtils",),
)
