server:
  address: 127.0.0.1
  servlet:
    context-path: /helpdesk

spring:
  datasource:
    url: jdbc:h2:mem:helpdesk
  redis:
    host: 127.0.0.1
    port: ${HELPDESK_REDIS_PORT:0}

helpdesk:
  token-secret: sample-signing-secret-4f9a
  session-minutes: 30
