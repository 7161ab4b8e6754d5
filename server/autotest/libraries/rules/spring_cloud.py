"""Spring Cloud's configuration server, service discovery and streams."""

from autotest.libraries.rule import Library

RULE = Library(
    marker="org.springframework.cloud.bootstrap.BootstrapApplicationListener",
    clients=("org.springframework.cloud.client.discovery.", "org.springframework.cloud.stream."),
    properties={
        "spring.cloud.bootstrap.enabled": "false",
        "spring.cloud.config.enabled": "false",
        "spring.cloud.config.import-check.enabled": "false",
    },
    io_type_names={"message": "StreamBridge"},
    outbound=("org.springframework.cloud.stream.",),
    application_properties={
        "org.springframework.cloud.netflix.eureka.EurekaClientConfigBean": {"eureka.client.enabled": "false"},
        "com.alibaba.cloud.nacos.NacosDiscoveryProperties": {"spring.cloud.nacos.discovery.enabled": "false"},
        "org.springframework.cloud.consul.ConsulProperties": {"spring.cloud.consul.enabled": "false"},
    },
)
