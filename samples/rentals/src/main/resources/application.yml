spring:
  application:
    name: rentals
  datasource:
    url: ${RENTALS_DB_URL:jdbc:postgresql://localhost:0/rentals}
    username: ${RENTALS_DB_USER:rentals}
    password: ${RENTALS_DB_PASSWORD:}
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: validate
  http:
    client:
      connect-timeout: 2s
      read-timeout: 10s
  security:
    oauth2:
      resourceserver:
        jwt:
          authorities-claim-name: role
          authority-prefix: ROLE_

rentals:
  token:
    secret: ${RENTALS_TOKEN_SECRET:}
    lifetime: 1h
  payments:
    url: ${RENTALS_PAYMENTS_URL:http://127.0.0.1:0}
