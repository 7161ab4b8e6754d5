"""Spring's templates and gateways for message brokers."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=(
        "org.springframework.jms.",
        "org.springframework.amqp.",
        "org.springframework.kafka.",
        "org.springframework.messaging.",
    ),
    client_annotations=("MessagingGateway",),
    io_type_names={"message": "(Kafka|Rabbit|Amqp|Jms|SimpMessaging)Template"},
)
