"""Sa-Token, whose static methods know the current user."""

from autotest.libraries.rule import Library

RULE = Library(
    marker="cn.dev33.satoken.stp.StpUtil",
    mocked_static_classes=(
        "cn.dev33.satoken.stp.StpUtil",
        "cn.dev33.satoken.context.SaHolder",
        "cn.dev33.satoken.secure.BCrypt",
    ),
    io_calls=("cn.dev33.satoken.interceptor.", "cn.dev33.satoken.filter."),
    thread_state_classes=("/StpUtil",),
    static_holders=("cn.dev33.satoken.SaManager",),
)
