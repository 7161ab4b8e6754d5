"""The example id of each kind of thing. It is the same wherever it stands, so that requests and rows agree."""

import re
import zlib

from autotest.search.words import with_id_last, words_of

ID = 7
OTHER_ID = 8
UUID = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"
OTHER_UUID = "9d6e5f40-2c1b-4a8d-8e7f-0a1b2c3d4e58"
ANY_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
PERSON = "user"
_PEOPLE = re.compile(
    "user|account|customer|member|owner|author|creator|client|buyer|person|principal|detail|profile|sub|uid|by|me"
    "|reporter|sender|requester|submitter|uploader|renter|borrower|holder"
)
_COUNTERPARTS = ("to", "target", "destination", "receiver", "recipient", "other", "friend")
_NO_SUBJECTS = re.compile(
    "ids?|uuid|guid|list|entity|dto|vo|do|po|bo|request|req|response|form|params?|command|model|info|view|impl"
    "|rest|api|controller|resource|repository|mapper|dao"
)
# Java shares the boxes of smaller numbers, which would hide a comparison of two ids with `==`.
_IDS = range(128, 1000)


def subject_of(name: str) -> str:
    """What a class, a path's segment or an id is about: `UpdateCarRequest`, `cars` and `carId` all give `car`."""
    words = words_of(name).split()
    while len(words) > 1 and _NO_SUBJECTS.fullmatch(words[-1]):
        words.pop()
    word = re.sub("ies$", "y", words[-1]) if words else ""
    word = re.sub("(?<=ss|ch|sh)es$|(?<=x)es$|(?<!s)s$", "", word)
    return PERSON if _PEOPLE.fullmatch(word) else word


def example_id(name: str, owner: str = "") -> int | None:
    """The id of the usual thing of a kind, wherever it stands; None for a name that is no such id.

    `owner` says what a bare `id` is the id of. All people share one id, so that the usual caller owns the usual rows.
    """
    name = with_id_last(name)
    words = name.split()
    if not words or words[-1] not in ("id", "ids", "uuid", "guid", "by", "uid", "sub") or words[0] == "parent":
        return None
    if words[-2:] == ["email", "id"]:
        return None
    if len(words) > 1 and words[0] in _COUNTERPARTS:
        return OTHER_ID
    subject = subject_of(owner if _NO_SUBJECTS.fullmatch(" ".join(words)) else name)
    return _IDS[zlib.crc32(subject.encode()) % len(_IDS)]


def names_counterpart(name: str) -> bool:
    """Whether it is the second of two parties, as `recipient` and `toAccount` are."""
    return words_of(name).partition(" ")[0] in _COUNTERPARTS


def names_a_person(name: str) -> bool:
    """Whether a number of this name is a person's id, as `creator` is."""
    return bool(re.fullmatch("creator|author|owner|sender|comment(at)?or|commenter", name))


def example_uuid(name: str, owner: str = "") -> str:
    """As `example_id`, for an id that is a UUID."""
    number = example_id(name, owner) or example_id(f"{name}Id", owner)
    if number == OTHER_ID:
        return OTHER_UUID
    if number is None or number == example_id("userId"):
        return UUID
    return f"{zlib.crc32(str(number).encode()):08x}{UUID[8:-3]}{number}"
