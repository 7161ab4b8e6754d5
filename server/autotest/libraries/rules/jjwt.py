"""JJWT. No search guesses a signed token, so the class that checks one is mocked."""

from autotest.libraries.rule import Library

RULE = Library(marker="io.jsonwebtoken.Jwts", io_calls=("io.jsonwebtoken.Jwts.parser",))
