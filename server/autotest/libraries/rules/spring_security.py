"""The parts of Spring Security that hash passwords, check credentials or call an identity provider."""

from autotest.libraries.rule import Library

_PACKAGE = "org.springframework.security"
_REGISTRATIONS = (
    f"{_PACKAGE}.oauth2.client.registration.ClientRegistrationRepository",
    f"{_PACKAGE}.oauth2.client.registration.ReactiveClientRegistrationRepository",
)

RULE = Library(
    marker=f"{_PACKAGE}.crypto.password.PasswordEncoder",
    clients=(
        f"{_PACKAGE}.crypto.password.PasswordEncoder",  # slow on purpose, and salted
        f"{_PACKAGE}.authentication.AuthenticationManager",
        f"{_PACKAGE}.authentication.ReactiveAuthenticationManager",
        f"{_PACKAGE}.oauth2.jwt.JwtDecoder",
        f"{_PACKAGE}.oauth2.jwt.JwtEncoder",
        f"{_PACKAGE}.oauth2.jwt.ReactiveJwtDecoder",
        f"{_PACKAGE}.oauth2.client.",
    ),
    shared_clients=(f"{_PACKAGE}.config.annotation.authentication.builders.AuthenticationManagerBuilder",),
    security_mocks=(
        f"{_PACKAGE}.oauth2.jwt.JwtDecoder",
        f"{_PACKAGE}.oauth2.jwt.ReactiveJwtDecoder",
        *_REGISTRATIONS,
    ),
    local_by_setting=dict.fromkeys(_REGISTRATIONS, r".*\.oauth2\.client\.registration\..*"),
    exception_parents={
        "BadCredentialsException": "AuthenticationException",
        "UsernameNotFoundException": "AuthenticationException",
    },
    remote_by_setting={
        f"{_PACKAGE}.oauth2.jwt.JwtDecoder": r".*\.resourceserver\.jwt\.(issuer|jwk-?[sS]et)-?[uU]ri",
        f"{_PACKAGE}.oauth2.server.resource.introspection.OpaqueTokenIntrospector": r".*\.introspection-?[uU]ri",
        **dict.fromkeys(_REGISTRATIONS, r".*\.provider\..*\.issuer-?[uU]ri"),
    },
)
