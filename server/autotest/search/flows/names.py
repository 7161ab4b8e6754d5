"""The guesses that flows make from the names of tables, columns, inputs and endpoints.

As with `name_guesses`, a wrong one may cost a test or a finding, but never makes a test wrong.
"""

import functools
import re

from autotest.model.endpoint import Endpoint
from autotest.search.words import words_of

PEOPLE = ("alice", "bob", "carol", "dave", "erin", "frank", "grace")

_IRREGULAR_PLURALS = {"people": "person", "children": "child", "statuses": "status", "series": "series", "news": "news"}
_SIGN_IN = re.compile(r"(?i)log_?-?in|sign_?-?in|authenticat|token|session")
_SIGN_UP = re.compile(r"(?i)regist|sign_?-?up|join")


def singular(word: str) -> str:
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")


def nouns(name: str) -> list[str]:
    """The words of a name, each in the singular: `order_items` gives `order` and `item`."""
    return [singular(word) for word in words_of(name).split()]


def same_name(one: str, other: str) -> bool:
    """Whether a field and a column are named alike, as `userName` and `username` are."""
    return "".join(nouns(one)) == "".join(nouns(other))


def camel_case(phrase: str) -> str:
    first, *others = words_of(phrase).split() or ["row"]
    return first + "".join(word.capitalize() for word in others)


@functools.cache  # it is asked of each column in every case
def is_password(name: str) -> bool:
    return _matches(r"(.* )?(password|passwd|pwd|pass)( hash| digest| md5| confirm\w*| again| repeat)?", name)


def is_new_password(name: str) -> bool:
    return is_password(name) and "new" in nouns(name)


def is_parent_id(name: str) -> bool:
    """Whether it names another row of the same table."""
    return _matches(r"parent( \w+)? id", name)


def is_role(name: str) -> bool:
    return _matches(r"(.* )?(role|authority|user type|account type)( name| code| key| id| list)?", name)


def is_admin_flag(name: str) -> bool:
    return _matches(r"(is )?(admin|superuser|staff)", name)


def is_status(name: str) -> bool:
    return _matches(r"(.* )?(status|state|stage|phase|deleted|del flag|enabled|active)( id| code| flag)?", name)


def marks_an_event(column: str) -> bool:
    """Whether a time in this column says that something has happened to the row, as `shipped_at` does."""
    return _matches(r"(?!.*(creat|updat|modif|edit|last)).*", column)


def must_not_vary(name: str) -> bool:
    """Whether another value in this input is likely to choose another behaviour, and not just other data."""
    is_code = _matches(r"(.* )?(type|flag|level|kind|version|currency|country|lang\w*|locale|zone|token)", name)
    return is_code or is_status(name) or is_role(name) or is_password(name) or is_page_number(name) or is_sort(name)


def is_page_size(name: str) -> bool:
    return _matches(r"(.* )?(size|limit|per page)", name)


def is_page_number(name: str) -> bool:
    return _matches(r"(.* )?(page( num| no| number| index)?|current|offset)", name)


def is_sort(name: str) -> bool:
    return _matches(r"(.* )?sort( by| field| column)?|order( by)?( column)?", name)


def is_token(name: str) -> bool:
    return _matches(r"(.* )?(token|jwt|authorization|bearer|ticket)( value)?", name)


def is_counter(column: str) -> bool:
    """Whether anyone's request may well change this column of a row, as a like does."""
    return _matches(r".*(count|view|like|vote|hit|stock|balance|version|updat|modif).*", column)


def is_journal(table: str) -> bool:
    """Whether the table only takes note of requests."""
    return _matches(r"(.* )?(log|audit|aud|revinfo|journal)( entry| record| trail)?", table)


def role_phrase(role: str) -> str:
    """Completes "the caller"."""
    return f"has {role}" if role.lower().startswith("role") else f"has the role {role}"


def absence_phrase(row: str) -> str:
    """For a row that is described as "a wallet" or "another user's wallet"."""
    return f"there is no {re.sub('^an? ', '', re.sub('^another ', 'other ', row))}"


def signs_in(endpoint: Endpoint) -> bool:
    return bool(_SIGN_IN.search(f"{endpoint.path} {endpoint.method}"))


def signs_up(endpoint: Endpoint) -> bool:
    return bool(_SIGN_UP.search(f"{endpoint.path} {endpoint.method}"))


def creates(endpoint: Endpoint) -> bool:
    """Whether the handler or the path's last word says that it adds a row."""
    names = (endpoint.method, endpoint.path.rpartition("/")[2])
    return any(_matches(r"(.* )?(create|add|save|insert|new|register|submit|place)( .*)?", name) for name in names)


def _matches(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, " ".join(nouns(name))))
