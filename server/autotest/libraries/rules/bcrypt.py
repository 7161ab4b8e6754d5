"""BCrypt, in any of the libraries that implement it."""

from autotest.libraries.rule import Library, PasswordHasher

# It has BCrypt's lowest cost, so that checking it is as quick as can be.
_HASH_OF_EXAMPLE_PASSWORD = "$2a$04$generatedTestsSaltAAAuQxL7PfM692UZStSUQLMx2jpE58CK34y"

RULE = Library(password_hasher=PasswordHasher("BCrypt", _HASH_OF_EXAMPLE_PASSWORD))
