"""Hutool's helpers for beans, HTTP, mail, tokens and passwords."""

from autotest.libraries.rule import Library

RULE = Library(
    marker="cn.hutool.extra.spring.SpringUtil",
    mocked_static_classes=("cn.hutool.crypto.digest.BCrypt",),  # slow on purpose, and salted
    bean_locators=("cn.hutool.extra.spring.SpringUtil",),
    io_calls=("cn.hutool.http.HttpUtil.", "cn.hutool.http.HttpRequest.", "cn.hutool.extra.mail.", "cn.hutool.jwt."),
    outbound=("cn.hutool.http.HttpUtil.", "cn.hutool.http.HttpRequest.", "cn.hutool.extra.mail."),
    static_holders=("cn.hutool.extra.spring.SpringUtil",),
)
