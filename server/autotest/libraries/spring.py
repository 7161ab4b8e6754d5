"""Spring's own projects: web clients, data access, security, messaging, Reactor and Cloud."""

from autotest.libraries.jdk import JDK
from autotest.libraries.rule import Container, Library
from autotest.model.expressions import New, Static, integer

_FLUX = "reactor.core.publisher.Flux"
_PAGE = Container(lambda many: New("org.springframework.data.domain.PageImpl", (many.expression,), True), True)

SPRING = Library(
    marker="org.springframework.web.bind.annotation.RequestMapping",
    clients=(
        "org.springframework.web.client.Rest",
        "org.springframework.web.reactive.function.client.WebClient",
        "org.springframework.boot.web.client.RestTemplateBuilder",
        "org.springframework.boot.restclient.RestTemplateBuilder",
        "org.springframework.cache.",
        *(f"org.springframework.{name}." for name in ("jdbc", "r2dbc", "jms", "amqp", "kafka", "messaging", "ldap")),
        "org.springframework.mail.MailSender",
        "org.springframework.transaction.",
    ),
    ambient=("org.springframework.aop.framework.AopContext",),  # no test context has aspects, and so none has proxies
    client_annotations=("Repository", "HttpExchange", "FeignClient", "MessagingGateway"),
    io_calls=(
        "org.springframework.web.multipart.MultipartFile.transferTo",
        "org.springframework.web.client.RestTemplate.<init>",
    ),
    containers={
        "org.springframework.http.ResponseEntity": Container(
            lambda one: Static("org.springframework.http.ResponseEntity", "ok", (one.expression,))
        )
    },
    values={
        "org.springframework.core.io.Resource": New(
            "org.springframework.core.io.ByteArrayResource", (JDK.values["byte[]"],)
        )
    },
    failures={
        f"org.springframework.web.client.{name}": New(
            f"org.springframework.web.client.{name}",
            (Static("org.springframework.http.HttpStatus", "valueOf", (integer(status),)),),
        )
        for name, status in (("HttpClientErrorException", 404), ("HttpServerErrorException", 503))
    },
)

DATA = Library(
    marker="org.springframework.data.repository.Repository",
    clients=(
        "org.springframework.data.repository.Repository",
        *(
            f"org.springframework.data.{store}.{part}."
            for store in ("redis", "mongodb", "elasticsearch", "cassandra", "neo4j", "r2dbc", "couchbase")
            for part in ("core", "connection", "gridfs")
        ),
        "com.mongodb.client.",
        "com.querydsl.jpa.",
    ),
    containers={f"org.springframework.data.domain.{name}": _PAGE for name in ("Page", "Slice", "PageImpl")},
)

TRANSACTIONS = Library(
    marker="org.springframework.dao.DataAccessException",
    clients=("javax.persistence.EntityManager", "jakarta.persistence.EntityManager", "org.hibernate.Session"),
    failures={
        "org.springframework.dao.DataAccessException": New(
            "org.springframework.dao.DataRetrievalFailureException", ("The query failed",)
        ),
        "org.springframework.dao.EmptyResultDataAccessException": New(
            "org.springframework.dao.EmptyResultDataAccessException", (integer(1),)
        ),
    },
)

SECURITY = Library(
    marker="org.springframework.security.crypto.password.PasswordEncoder",
    clients=(
        "org.springframework.security.crypto.password.PasswordEncoder",  # slow on purpose, and salted
        "org.springframework.security.authentication.AuthenticationManager",
        "org.springframework.security.authentication.ReactiveAuthenticationManager",
        "org.springframework.security.oauth2.jwt.JwtDecoder",
        "org.springframework.security.oauth2.jwt.JwtEncoder",
        "org.springframework.security.oauth2.jwt.ReactiveJwtDecoder",
        "org.springframework.security.oauth2.client.",
    ),
    shared_clients=(
        "org.springframework.security.config.annotation.authentication.builders.AuthenticationManagerBuilder",
    ),
    security_mocks=(
        "org.springframework.security.oauth2.jwt.JwtDecoder",
        "org.springframework.security.oauth2.jwt.ReactiveJwtDecoder",
        "org.springframework.security.oauth2.client.registration.ClientRegistrationRepository",
        "org.springframework.security.oauth2.client.registration.ReactiveClientRegistrationRepository",
    ),
)

REACTOR = Library(
    marker="reactor.core.publisher.Mono",
    containers={
        "reactor.core.publisher.Mono": Container(
            lambda one: Static("reactor.core.publisher.Mono", "just", (one.expression,)),
            empty=Static("reactor.core.publisher.Mono", "empty"),
        ),
        _FLUX: Container(
            lambda many: Static(_FLUX, "fromIterable", (many.expression,)) if many.size else Static(_FLUX, "empty"),
            holds_many=True,
        ),
    },
)

CLOUD = Library(
    marker="org.springframework.cloud.bootstrap.BootstrapApplicationListener",
    clients=("org.springframework.cloud.client.discovery.", "org.springframework.cloud.stream."),
    properties={
        "spring.cloud.bootstrap.enabled": "false",
        "spring.cloud.config.enabled": "false",
        "spring.cloud.config.import-check.enabled": "false",
    },
)

NACOS = Library(
    marker="com.alibaba.cloud.nacos.NacosConfigProperties",
    properties={
        "spring.cloud.nacos.config.enabled": "false",
        "spring.cloud.nacos.config.import-check.enabled": "false",
    },
)
