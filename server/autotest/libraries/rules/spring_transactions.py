"""Spring's transactions, and the exceptions of data access that come in the same jar."""

from autotest.libraries.rule import Callback, Library
from autotest.libraries.rules.jdk import ANY_TYPE
from autotest.model.expressions import New, integer
from autotest.model.java_types import JavaType

_PACKAGE = "org.springframework.transaction"
_DAO = "org.springframework.dao"
_STATUS_TYPE = JavaType(f"{_PACKAGE}.TransactionStatus")
_STATUS = New(f"{_PACKAGE}.support.SimpleTransactionStatus")

RULE = Library(
    marker=f"{_DAO}.DataAccessException",
    clients=(f"{_PACKAGE}.",),
    exceptions={
        f"{_DAO}.DataAccessException": New(f"{_DAO}.DataRetrievalFailureException", ("The query failed",)),
        f"{_DAO}.EmptyResultDataAccessException": New(f"{_DAO}.EmptyResultDataAccessException", (integer(1),)),
    },
    exception_parents={
        "DataIntegrityViolationException": "DataAccessException",
        "EmptyResultDataAccessException": "DataAccessException",
        "DuplicateKeyException": "DataIntegrityViolationException",
    },
    infrastructure_packages=(f"{_PACKAGE}.",),
    callbacks=(
        Callback(JavaType(f"{_PACKAGE}.support.TransactionCallback", (ANY_TYPE,)), "doInTransaction", (_STATUS,)),
        Callback(JavaType("java.util.function.Consumer", (_STATUS_TYPE,)), "accept", (_STATUS,), is_void=True),
    ),
)
