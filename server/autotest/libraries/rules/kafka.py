"""Apache Kafka's own client."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("org.apache.kafka.clients.",),
    outbound=("org.apache.kafka.clients.",),
)
