"""Auth0's java-jwt. No search guesses a signed token, so the class that checks one is mocked."""

from autotest.libraries.rule import Library

RULE = Library(marker="com.auth0.jwt.JWT", io_calls=("com.auth0.jwt.JWT.require", "com.auth0.jwt.JWT.decode"))
