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
    outbound=(
        "org.springframework.jms.core.",
        "org.springframework.amqp.core.AmqpTemplate",
        "org.springframework.kafka.core.",
        "MessagingGateway",
    ),
    application_properties={
        "org.springframework.kafka.core.KafkaAdmin": {"spring.kafka.admin.auto-create": "false"},
        "org.springframework.amqp.rabbit.core.RabbitTemplate": {"management.health.rabbit.enabled": "false"},
    },
    background_starters=(
        "org.springframework.amqp.rabbit.config.internalRabbitListenerAnnotationProcessor",
        "org.springframework.jms.config.internalJmsListenerAnnotationProcessor",
        "org.springframework.kafka.config.internalKafkaListenerAnnotationProcessor",
    ),
)
