"""Apache RocketMQ's client and its template."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("org.apache.rocketmq.",),
    io_type_names={"message": "RocketMQTemplate"},
    outbound=("org.apache.rocketmq.",),
)
