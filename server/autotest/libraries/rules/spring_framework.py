"""Spring's core: the container, aspects, caches, JDBC, mail and LDAP."""

from autotest.libraries.rule import Library
from autotest.libraries.rules.jdk import EXAMPLE_BYTES
from autotest.model.expressions import New

RULE = Library(
    clients=(
        "org.springframework.cache.",
        "org.springframework.jdbc.",
        "org.springframework.r2dbc.",
        "org.springframework.ldap.",
        "org.springframework.mail.MailSender",
    ),
    shared_clients=("org.springframework.context.ApplicationEventPublisher",),
    client_annotations=("Repository",),
    # No test context has aspects, and so none has proxies.
    mocked_static_classes=("org.springframework.aop.framework.AopContext",),
    values={
        "org.springframework.core.io.Resource": New("org.springframework.core.io.ByteArrayResource", (EXAMPLE_BYTES,))
    },
    io_type_names={
        "cache": "CacheManager",
        "database": r"\w*Jdbc(Template|Operations|Client)|DatabaseClient",
        "message": "ApplicationEventPublisher",
        "mail": r"\w*MailSender\w*",
    },
    infrastructure_packages=(
        "org.springframework.aop.",
        "org.springframework.beans.factory.",
        "org.springframework.context.",
        "org.springframework.mock.",
        "org.springframework.test.",
    ),
    outbound=("org.springframework.ldap.", "org.springframework.mail.MailSender"),
    background_starters=(
        "org.springframework.context.annotation.internalScheduledAnnotationProcessor",
        "org.springframework.scheduling.config.internalScheduledAnnotationProcessor",
    ),
    application_properties={
        "org.springframework.batch.core.Job": {"spring.batch.job.enabled": "false"},
        "org.springframework.boot.docker.compose.core.DockerCompose": {"spring.docker.compose.enabled": "false"},
        "de.codecentric.boot.admin.client.config.ClientProperties": {"spring.boot.admin.client.enabled": "false"},
    },
)
