"""Where a value stands in a request, and what kind of value it is."""

import enum
from dataclasses import dataclass


class Place(enum.StrEnum):
    """Where a value travels. It is the first part of the path of every slot but a mock's answer."""

    PATH = "path"
    MATRIX = "matrix"  # a parameter of a path's segment: `/cars;colour=red`
    QUERY = "query"
    HEADER = "header"
    COOKIE = "cookie"
    BODY = "body"
    FORM = "form"  # an object that Spring binds from query or form parameters
    PART = "part"  # a part of a multipart request that is not a file
    FILE = "file"
    SESSION = "session"  # an attribute of the session
    ATTRIBUTE = "attribute"  # an attribute of the request
    CALLER = "caller"
    CSRF = "csrf"
    CLOCK = "clock"  # the moment that an injected `Clock` shows


@dataclass(frozen=True, slots=True)
class InputName:
    """Identifies one input of an endpoint."""

    place: Place
    name: str


class ValueKind(enum.StrEnum):
    """What a slot holds. All but the last two are scalars, which a request spells as one word."""

    TEXT = "text"
    CHAR = "char"
    INTEGER = "integer"
    DECIMAL = "decimal"
    BOOLEAN = "boolean"
    ENUM = "enum"
    UUID = "uuid"
    DATE = "date"
    DATETIME = "datetime"
    INSTANT = "instant"  # a moment with a time zone
    TIME = "time"
    MONTH = "month"
    DURATION = "duration"
    ROLE = "role"  # the caller's authority
    SHAPE = "shape"  # the structure of an object, a list or a map


NUMBER_KINDS = (ValueKind.INTEGER, ValueKind.DECIMAL)
TIME_KINDS = (ValueKind.DATE, ValueKind.DATETIME, ValueKind.INSTANT, ValueKind.TIME, ValueKind.MONTH)
