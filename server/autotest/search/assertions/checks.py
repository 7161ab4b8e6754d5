"""What a test can expect of a response."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass

from autotest.model.expressions import ArrayOf, Expression


class CheckKind(enum.Enum):
    """What a check looks at. The comments say what its subject is, where it has one."""

    STATUS = enum.auto()
    VIEW = enum.auto()
    REDIRECT = enum.auto()
    REDIRECT_PATTERN = enum.auto()  # with `*` for the segments that change
    CONTENT_TYPE = enum.auto()
    BODY = enum.auto()
    HAS_BODY = enum.auto()
    PAGE_SHOWS = enum.auto()
    PAGE_LACKS = enum.auto()
    STREAMING = enum.auto()

    # The request ends in an exception that nothing turns into a proper answer.
    RAISED = enum.auto()
    RAISED_MESSAGE = enum.auto()

    # The subject is the header's name.
    HEADER = enum.auto()
    HEADER_EXISTS = enum.auto()

    # The subject is a JSON path.
    JSON = enum.auto()
    JSON_SIZE = enum.auto()
    JSON_MEMBER_COUNT = enum.auto()  # of an object
    JSON_IS_STRING = enum.auto()
    JSON_IS_NUMBER = enum.auto()
    JSON_IS_BOOLEAN = enum.auto()
    JSON_ABSENT = enum.auto()

    # These expect `several` values.
    JSON_MEMBERS = enum.auto()  # in any order; a path with `[*]` names one member of each item
    JSON_ONE_OF = enum.auto()
    JSON_CONTAINS = enum.auto()  # words in any order
    BODY_ONE_OF = enum.auto()
    BODY_CONTAINS = enum.auto()

    # The subject is an attribute's name. A property or a field follows it where the kind names one.
    MODEL = enum.auto()
    MODEL_EXISTS = enum.auto()
    MODEL_SIZE = enum.auto()
    MODEL_PROPERTY = enum.auto()
    MODEL_PROPERTY_SIZE = enum.auto()
    HAS_ERRORS = enum.auto()
    FIELD_ERROR = enum.auto()
    FIELD_ERROR_EXISTS = enum.auto()
    FLASH = enum.auto()
    FLASH_EXISTS = enum.auto()

    # Only the test that reproduces a bug has these. They say what will hold once the bug is fixed.
    STATUS_NOT = enum.auto()
    JSON_NOT = enum.auto()  # the subject is a JSON path
    NOT_RAISED = enum.auto()
    NO_SERVER_ERROR = enum.auto()
    ENDS = enum.auto()
    NOTHING_STORED = enum.auto()  # only in a flow


JSON_TYPE_KINDS = frozenset({CheckKind.JSON_IS_STRING, CheckKind.JSON_IS_NUMBER, CheckKind.JSON_IS_BOOLEAN})
_JSON_KINDS = JSON_TYPE_KINDS | {
    CheckKind.JSON,
    CheckKind.JSON_SIZE,
    CheckKind.JSON_MEMBER_COUNT,
    CheckKind.JSON_ABSENT,
    CheckKind.JSON_NOT,
    CheckKind.JSON_MEMBERS,
    CheckKind.JSON_ONE_OF,
    CheckKind.JSON_CONTAINS,
}
_MODEL_KINDS = frozenset(
    {
        CheckKind.MODEL,
        CheckKind.MODEL_EXISTS,
        CheckKind.MODEL_SIZE,
        CheckKind.MODEL_PROPERTY,
        CheckKind.MODEL_PROPERTY_SIZE,
    }
)


@dataclass(frozen=True, slots=True)
class Check:
    """One expectation of a response."""

    kind: CheckKind
    subject: tuple[str, ...] = ()
    expected: Expression = None

    @property
    def is_about_json(self) -> bool:
        return self.kind in _JSON_KINDS

    @property
    def is_about_model(self) -> bool:
        """Whether it is about the data that a page shows. Binding errors do not count."""
        return self.kind in _MODEL_KINDS


def several(values: Iterable[Expression]) -> ArrayOf:
    """What a check expects that takes more than one value."""
    return ArrayOf("java.lang.Object", tuple(values))
