"""jOOQ, which builds and runs SQL."""

from autotest.libraries.rule import Library

RULE = Library(clients=("org.jooq.DSLContext",), io_type_names={"database": "DSLContext"})
