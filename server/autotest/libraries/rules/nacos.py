"""Nacos, which fetches configuration from a server at start-up."""

from autotest.libraries.rule import Library

RULE = Library(
    marker="com.alibaba.cloud.nacos.NacosConfigProperties",
    properties={
        "spring.cloud.nacos.config.enabled": "false",
        "spring.cloud.nacos.config.import-check.enabled": "false",
    },
)
