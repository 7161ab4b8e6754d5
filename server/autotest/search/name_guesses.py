"""Every guess that the search makes from a name: of a field, a method, a header, a JSON key or a path.

Where Spring, Jackson or the validator can be asked, ask them. These guesses are for what only a name tells. A wrong
one may cost coverage or a finding, but never makes a test wrong, since tests record what really happened.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from autotest.system.project_settings import Example

_T = TypeVar("_T")


def words_of(name: str) -> str:
    """Splits a name in any case style into lower-case words: `ownerID` gives `owner id`."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+", name)).lower()


# Example values

ID = 7
OTHER_ID = 8
UUID = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"
OTHER_UUID = "9d6e5f40-2c1b-4a8d-8e7f-0a1b2c3d4e58"
ANY_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
CALLER = "alice"
OTHER_CALLER = "bob"
OTHER_NAME = "Cedar"  # of the second entry in a list
PASSWORD = "S3cret-pass!"  # the library rules hold its hashes
WRONG_PASSWORD = "Wr0ng-guess!"  # it meets the rules that the right one does
# Published examples. Their check digits cannot be had by changing one of them.
IBANS = (
    *("DE89370400440532013000", "GB82WEST12345698765432", "AT611904300234573201", "NL91ABNA0417164300"),
    *("BE68539007547034", "CH9300762011623852957", "ES9121000418450200051332"),
)


@dataclass(frozen=True, slots=True)
class _Example(Generic[_T]):
    """The values for names that end in certain words.

    The two differ, so that a test sees whether an update happened, except where they identify something.
    """

    last_words: str  # a pattern
    sent: _T  # in a request
    stored: _T  # in what a mock answers


# In both tables, the first row that fits wins.
_TEXTS = (
    _Example("user ?name( or email)?|login( name)?|account( name)?", CALLER, CALLER),
    _Example("(created?|updated?|modified) by|owner|customer", CALLER, CALLER),
    _Example("e?mail( address)?|recipient", "alice@example.com", "bob@example.com"),
    _Example("new (password|pwd)", "N3w-secret!", "N3w-secret!"),
    _Example("password( md5| hash)?|passwd|pwd|secret", PASSWORD, "old-password-hash"),
    _Example("encode", "encoded", "new-password-hash"),
    _Example("(tele)?phone( ?number| no)?|mobile|tel", "6085551023", "6085559876"),
    _Example("first ?name|given name|nick ?name", "Alice", "Robert"),
    _Example("last ?name|surname|family name", "Walker", "Miller"),
    _Example("(full|real|author|display) name|author", "Alice Walker", "Robert Miller"),
    _Example("file ?name", "notes.txt", "report.txt"),
    _Example("ip( address| addr)?|ipaddr|host", "192.0.2.10", "192.0.2.20"),
    _Example("address( line)?|street", "12 Main Street", "48 Park Avenue"),
    _Example("city( name)?|town", "Madison", "Boston"),
    _Example("lat(itude)?", "48.8566", "52.52"),
    _Example("lng|lon(gitude)?", "2.3522", "13.405"),
    _Example("brand|make|manufacturer|company", "Acme", "Globex"),
    _Example("country( code)?", "US", "DE"),
    _Example("zip( ?code)?|post(al)? ?code", "53703", "02108"),
    _Example("currency( code)?", "EUR", "EUR"),
    _Example("lang(uage)?|locale", "en", "de"),
    _Example("(time )?zone", "Europe/Paris", "Europe/Berlin"),
    _Example("url|uri|link|website|href", "https://example.com/new", "https://example.com/old"),
    _Example("img|image|icon|avatar|photo|picture|logo|cover", "new.png", "old.png"),
    _Example("isbn", "9780134685991", "9780321356680"),
    _Example("iban", IBANS[0], IBANS[1]),
    _Example("card( number| no)?|pan", "4111111111111111", "5555555555554444"),
    _Example("colou?r", "blue", "green"),
    _Example("cron( expression)?", "0 0 12 * * ?", "0 0 6 * * ?"),
    _Example("uuid|guid", UUID, UUID),
    _Example("ids?|no|number|num", str(ID), str(ID)),
    _Example("refresh token", "e5f6a7b8", "e5f6a7b8"),
    _Example("token( value)?|ticket", "a1b2c3d4", "a1b2c3d4"),
    _Example("code|sku|key|slug", "A100", "A100"),
    _Example("status|state", "ACTIVE", "ACTIVE"),
    _Example("type|kind|category", "standard", "premium"),
    _Example("flag|sex|gender|visible", "0", "0"),
    _Example("authority|role", "ROLE_USER", "ROLE_USER"),
    _Example("date|day", "2020-01-15", "2019-06-20"),
    _Example("time|timestamp|at", "2020-01-15 10:30:00", "2019-06-20 08:15:00"),
    _Example("page( size)?|limit|count|amount|price|quantity|age|year|version", "2", "3"),
    _Example("title|subject|headline", "Spring sale", "Winter sale"),
    _Example("description|desc|summary|synopsis|intro", "A new description", "The old description"),
    _Example("remarks?|notes?|comment|content|body|text|message|msg", "A short note", "An older note"),
    _Example("sort( by| field)?|order( by)?( column)?", "id", "id"),
    _Example("(sort )?dir(ection)?|sort order|is asc", "desc", "desc"),
    _Example("keywords?|query|search|q|term", "spring", "spring"),
    _Example("name|label", "Maple", "Willow"),
)
_NUMBERS = (
    _Example("parent( \\w+)? id|pid", 0, 0),
    _Example("ids?|by|no", ID, ID),
    _Example("page( num| no| number| index)?|current", 1, 1),
    _Example("size|limit", 10, 10),
    _Example("offset|deleted|del flag|locked( flag)?|version", 0, 0),
    _Example("status|state|type|flag|level|kind|sex|gender", 1, 1),
    _Example("lat(itude)?", 48, 52),
    _Example("lng|lon(gitude)?", 2, 13),
    _Example("year", 2020, 2019),
    _Example("month", 6, 3),
    _Example("age", 30, 42),
    _Example("stock( \\w+)?|balance|available|capacity|total|credit", 50, 100),
    _Example("quantity|qty|count|num|number|days|months", 2, 3),
    _Example("price|amount|cost|fee|salary", 25, 40),
    _Example("rating|rate|score|stars|note", 4, 3),
)
_FUTURE = re.compile(r"expir|until|deadline|due|(^| )end( |$)|(^| )to$")
_END = re.compile(r"(^| )(out|ends?|last|finish|return|dropoff)( |$)")
_BIRTH = re.compile(r"birth|(^| )(born|dob)( |$)")
_OFF = re.compile(
    r"deleted|locked|disabled|archived|expired|cancell?ed|blocked|banned|returned|closed|hidden|approved"
    r"|retired|suspended|revoked|removed"
)
# Only some values of these make sense, so that two of them cannot be told apart by counting on.
_FIXED_NUMBER = re.compile(
    r"(.* )?(ids?|pid|by|no|page( \w+)?|current|size|limit|offset|deleted|locked|version"
    r"|status|state|type|flag|sex|gender)"
)
_FREE_TEXT = re.compile(r"(.* )?(name|label|title|subject|description|summary|notes?|comment|content|text|street)")


def example_text(name: str, is_stored: bool) -> str:
    """A plausible text for the name, to send or, if `is_stored`, for a mock to answer."""
    if example := _find_example(_TEXTS, name):
        return example.stored if is_stored else example.sent
    last_word = _last_word(name)
    if len(last_word) <= 1:
        return "sample"
    return f"old-{last_word}" if is_stored else f"new-{last_word}"


def has_placeholder_text(name: str) -> bool:
    """Whether `example_text` only makes a text from the name's last word, for lack of a plausible one."""
    return _find_example(_TEXTS, name) is None and len(_last_word(name)) > 1


def example_number(name: str, is_stored: bool) -> int:
    """A plausible number for the name, to send or, if `is_stored`, for a mock to answer."""
    if example := _find_example(_NUMBERS, name):
        return example.stored if is_stored else example.sent
    # Two numbers that nothing tells apart should differ, or a test could not see them swapped.
    spread = ord(name[-1:] or "a") % 3
    return (5 if is_stored else 3) + spread


def steps_apart(names: Sequence[str], is_stored: bool) -> dict[str, int]:
    """For the numbers of one object: what to add to each one's example, so that no two are equal."""
    taken = set()
    steps = {}
    for name in names:
        if not _FIXED_NUMBER.fullmatch(words_of(name)):
            example = example_number(name, is_stored)
            steps[name] = next(step for step in range(len(names)) if example + step not in taken)
            taken.add(example + steps[name])
    return steps


def texts_apart(names: Sequence[str], is_stored: bool) -> dict[str, int]:
    """For the texts of one object: how many before each have the same example, where a number may follow it."""
    examples: list[str] = []
    steps = {}
    for name in names:
        example = example_text(name, is_stored)
        if example != CALLER and (has_placeholder_text(name) or _FREE_TEXT.fullmatch(words_of(name))):
            steps[name] = examples.count(example)
            examples.append(example)
    return steps


def numbered(text: str, step: int) -> str:
    return f"{text} {step + 1}" if step else text


def example_truth(name: str) -> bool:
    """The value of a flag that lets a request through: enabled, and not locked."""
    words = words_of(name)
    if words.startswith("exists by") and words != "exists by id":
        return False  # as a rule, a check that a name is still free
    is_negated = words.startswith(("non ", "account non", "credentials non"))
    return is_negated or not _OFF.search(words)


def lies_ahead(name: str) -> bool:
    """Whether a date of this name is usually in the future, as a deadline is."""
    return bool(_FUTURE.search(words_of(name)))


def ends_a_period(name: str) -> bool:
    """Whether a date of this name usually comes after another, as `checkOut` does."""
    return lies_ahead(name) or bool(_END.search(words_of(name)))


def is_birth(name: str) -> bool:
    return bool(_BIRTH.search(words_of(name)))


def configured_example(examples: Mapping[str, Example], owner: str, name: str) -> Example | None:
    """The user's own example for `Owner.name`, or else for the name in any class."""
    return examples.get(f"{owner}.{name}", examples.get(name))


def _find_example(table: Sequence[_Example[_T]], name: str) -> _Example[_T] | None:
    words = words_of(name)
    return next((example for example in table if re.search(f"(^| )({example.last_words})$", words)), None)


def _last_word(name: str) -> str:
    return words_of(name).rpartition(" ")[2]


# Ids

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
    words = words_of(name).split()
    if not words or words[-1] not in ("id", "ids", "uuid", "guid", "by", "uid", "sub") or words[0] == "parent":
        return None
    if len(words) > 1 and words[0] in _COUNTERPARTS:
        return OTHER_ID
    subject = subject_of(owner if _NO_SUBJECTS.fullmatch(" ".join(words)) else name)
    return _IDS[zlib.crc32(subject.encode()) % len(_IDS)]


def example_uuid(name: str, owner: str = "") -> str:
    """As `example_id`, for an id that is a UUID."""
    number = example_id(name, owner) or example_id(f"{name}Id", owner)
    if number == OTHER_ID:
        return OTHER_UUID
    if number is None or number == example_id("userId"):
        return UUID
    return f"{zlib.crc32(str(number).encode()):08x}{UUID[8:-3]}{number}"


def compared_properties(method: str) -> list[str]:
    """For each argument of a look-up, the property that equals it: `findByEmailAndStatus` gives two."""
    if method in ("getOne", "getReference", "findOne", "find", "get", "selectByPrimaryKey"):
        return ["id"]
    criteria = re.sub("OrderBy.*", "", method).partition("By")[2]
    if not criteria or re.search("[a-z]Or[A-Z]|Between", criteria):
        return []
    return [re.sub("(Is|Equals)?(IgnoreCase)?$", "", part, count=1) for part in re.split("And(?=[A-Z])", criteria)]


# Fields and classes

_BOOKKEEPING = re.compile(r"(?i)(created?|updated?|(last)?modified|deleted?)(At|By|On|Time|Date|Flag)?|params|version")
_ADJECTIVE = re.compile(r"[a-z]+(able|ible|ed|ive|ic)")
_LAYER_SUFFIXES = ("entity", "dto", "vo", "do", "po", "bo")


def is_identifier(name: str) -> bool:
    """Whether the name's last word is `id` or `ids`."""
    return _last_word(name) in ("id", "ids")


def is_bookkeeping(field: str) -> bool:
    """Whether the server keeps the field up by itself, as it does `createdAt`."""
    return bool(_BOOKKEEPING.fullmatch(field))


def is_password(field: str) -> bool:
    return bool(re.search("(?i)password|pwd", field))


def is_adjective(field: str) -> bool:
    """Whether a flag reads well after "is", as `active` does."""
    return bool(_ADJECTIVE.fullmatch(field))


def entry_name(list_name: str) -> str:
    """The name of one entry of a list: `tags` and `tagList` give `tag`."""
    return list_name.removesuffix("List").removesuffix("s")


def noun_of(class_name: str) -> str:
    """What a class with this simple name stands for: `OrderLineDto` gives `order line`."""
    words = words_of(class_name).split()
    if len(words) > 1 and words[-1] in _LAYER_SUFFIXES:
        words.pop()
    return " ".join(words)


def is_result_wrapper(noun: str) -> bool:
    """Whether a class with this noun wraps the outcome of a call, and is no stored data itself."""
    return noun.startswith("result")


def article_for(noun: str) -> str:
    """The indefinite article for a capitalised noun: an Order and an Upload, but a User."""
    return "an" if noun.startswith(("A", "E", "I", "O", "Up", "Un")) else "a"


# Roles

# From the least trusted to the most. The empty one is for a role whose name says nothing.
_RANKS = (
    "guest|anonymous|visitor",
    "user|customer|member|client",
    "",
    "staff|manager|moderator",
    r"admin\w*",
    "super|root",
)
ORDINARY_RANK = 1
_ROLE_ENUM = re.compile(r"(.* )?(roles?|authority|authorities|user type|account type)( name| type)?( enum)?")
_PLAIN_ROLE_ENUM = re.compile(r"(e |app |user |account )?roles?( name| type)?( enum)?")
_ROLE_CLAIM = re.compile(r"(.* )?(roles?|authority|authorities|groups)")


def role_rank(role: str) -> int:
    """A number that is higher for a more trusted role."""
    words = words_of(role).split()
    ranks = [rank for rank, pattern in enumerate(_RANKS) if any(re.fullmatch(pattern, word) for word in words)]
    return max(ranks, default=_RANKS.index(""))


def is_plain_user_role(role: str) -> bool:
    """Whether everyone who signs up has it, as with `ROLE_CUSTOMER`."""
    return bool(re.fullmatch(f"(role )?({_RANKS[ORDINARY_RANK]})", words_of(role)))


def may_list_roles(enum_name: str) -> bool:
    """Whether the enum holds callers' roles if access rules name its constants, as `UserType` may."""
    return bool(_ROLE_ENUM.fullmatch(words_of(enum_name)))


def is_plain_role_enum(enum_name: str) -> bool:
    """Whether it holds them even if no rule names one: `UserRole` does, and `MessageRole` does not."""
    return bool(_PLAIN_ROLE_ENUM.fullmatch(words_of(enum_name)))


def is_role_claim(key: str) -> bool:
    return bool(_ROLE_CLAIM.fullmatch(words_of(key)))


# Methods

_WRITE = re.compile(
    r"(batch)?(save|insert|update|delete|remove|persist|merge|create|add|put|set|send|publish|evict|upload|store|post"
    r"|clear|del|expire|increment|incr|decrement|convertAndSend|execute|lock|close|check(Out|In))([A-Z].*)?",
    re.IGNORECASE,
)
_LOOK_UP = re.compile(r"(find|select|get|query|load|fetch|read)(?![a-z]).*")
_NEVER_NULL = ("getOne", "getReferenceById", "getReference", "queryForObject")
_AROUND_NOUN = re.compile(
    r"^(find|select|get|query|load|fetch|read|generate|create|extract|encode)(All)?|By[A-Z].*|From[A-Z].*"
)
_DEFERRING_CLASS = re.compile(r"Executor|Scheduler|Async")
_EXISTENCE = re.compile(r"(exists|count)(\w*?)By([A-Z]\w*)")
_DEFERRING_METHOD = re.compile(r".*[aA]sync.*|(submit|schedule|add|set|on|register)\w*")
_NO_COMPARISON = re.compile(r"<init>|append|info|debug|warn|error|trace|print\w*|reject\w*|add\w*Attribute|put")
_KEY_LOOK_UP = re.compile(r".*(Map|JSON|Json|Dict)\w*\.(get\w*|path|containsKey|has)")
_PAGING_GETTER = re.compile(r"get(PageNumber|PageNum|PageSize|Current|Size)")


def is_write(method: str) -> bool:
    """Whether the method changes something or sends something out."""
    return bool(_WRITE.fullmatch(method))


def is_look_up(method: str) -> bool:
    """Whether the method fetches something that is stored."""
    return bool(_LOOK_UP.fullmatch(method))


def never_returns_null(method: str) -> bool:
    """Whether the look-up throws, or returns a proxy, where it finds nothing."""
    return method in _NEVER_NULL


def returns_its_argument(method: str) -> bool:
    """Whether the method hands back what it was given, as `save` does."""
    return method.startswith(("save", "update", "merge", "persist", "insert", "create"))


def result_name(method: str) -> str:
    """The name by which to choose an example of the method's result: `findEmailById` gives `Email`."""
    if method.startswith("exists"):
        return method  # `example_truth` needs all of it
    return _AROUND_NOUN.sub("", method) or method


def is_count(name: str) -> bool:
    """Whether a whole number of this name counts something. It takes `amount` for a count too."""
    return "ount" in name


def defers_callback(class_name: str, method: str) -> bool:
    """Whether the method keeps a callback for later or for another thread, instead of running it at once."""
    if executes(class_name, method):
        return False  # futures wait for that work, and would never be completed
    return bool(_DEFERRING_CLASS.search(class_name) or _DEFERRING_METHOD.fullmatch(method))


def checks_permission(class_name: str, method: str) -> bool:
    """Whether the method says if the caller may do something, as `permissions.has("order:read")` does."""
    return bool(re.match("has|can", method) and re.search("Permi|Perms?$|Authorit", f"{class_name} {method}"))


def executes(class_name: str, method: str) -> bool:
    """Whether the method hands work to another thread, and gives nothing back."""
    return method == "execute" and "Executor" in class_name


def stored_fact(store: str, method: str, answer: object) -> str:
    """What an answer of `exists...` or `count...` says of the data: "there is no order with that customer"."""
    match = _EXISTENCE.fullmatch(method)
    if match is None or not isinstance(answer, int) or answer < 0:
        return ""
    noun = noun_of(re.sub("^I(?=[A-Z])|(Jpa)?(Repository|Repo|Mapper|Dao|DAO|Service)(Impl)?$", "", store)) or "row"
    properties = compared_properties(method)
    is_plain = all(len(words_of(each).split()) <= 2 and not each.endswith(("Not", "In")) for each in properties)
    criteria = " and ".join(map(words_of, properties))
    if answer > 1:
        noun = re.sub("(?<![aeiou])y$", "ie", noun) + "s"
    which = f"{noun} with that {criteria}" if properties and is_plain else f"such {noun}"
    if answer is True:
        article = article_for(noun.capitalize())
        return f"there is {article} {which}" if which.startswith(noun) else f"there is such {article} {noun}"
    return f"there are {answer} {which}" if answer > 1 else f"there is {'one' if answer else 'no'} {which}"


def only_records_text(method: str) -> bool:
    """Whether a text that is passed to the method is a message or a label, and so no value to try in a request."""
    return bool(_NO_COMPARISON.fullmatch(method))


def is_key_look_up(class_name: str, method: str) -> bool:
    """Whether the method takes a key and looks it up in a map or an untyped JSON object."""
    return bool(_KEY_LOOK_UP.fullmatch(f"{class_name}.{method}"))


def parses_json(method: str) -> bool:
    """Whether the method reads a JSON text into the class that it is given."""
    return method in ("parseObject", "readValue", "fromJson", "toBean")


def is_paging_getter(method: str) -> bool:
    """Whether the getter of a page request tells which page was asked for."""
    return bool(_PAGING_GETTER.fullmatch(method))


# Requests and responses

_OPEN_PATH = re.compile(
    r"(?i)log_?(in|out)|sign-?(in|up|out)|regist|auth|token|password|captcha|hook|callback|public|notify|verif"
)
_TRANSPORT_REQUEST_HEADER = re.compile(r"(?i)forward|proxy|agent|real-ip|client.ip|requested|accept")
_STANDARD_RESPONSE_HEADER = re.compile(
    r"(?i)content-(type|length|language)|cache-control|pragma|expires|vary|date|set-cookie|accept-ranges|x-frame.*"
    r"|x-xss.*|x-content-type.*|access-control.*|strict-transport.*|[a-z-]+-policy|last-modified|transfer-enc.*"
)
_BOILERPLATE_JSON_PATH = re.compile(r"\$\.(type|instance|timestamp|path|requestId|pageable\..*|sort\..*)")
_RESULT_CODE_KEY = re.compile(r"(?i)(result|ret|err|error|status|response)?_?code|errno|ret")
_PAYLOAD_KEY = re.compile(r"(?i).*(msg|message)|data|result|rows")
_SUCCESS_FACTORY = re.compile(r"(?i)(gen|build|of|create)?(ok|success|succeed|suc).*")


def is_meant_to_be_open(path: str) -> bool:
    """Whether an endpoint at this path is for callers who are not signed in, as `/login` is."""
    return bool(_OPEN_PATH.search(path))


def is_transport_header(name: str) -> bool:
    """Whether a browser or a proxy sets the request header, so that a valid request can do without it."""
    return bool(_TRANSPORT_REQUEST_HEADER.search(name))


def is_standard_response_header(name: str) -> bool:
    """Whether the framework sets the response header, so that it says nothing about the endpoint."""
    return bool(_STANDARD_RESPONSE_HEADER.fullmatch(name))


def is_boilerplate_json_path(path: str) -> bool:
    """Whether a field at this JSON path is one that the framework adds to errors and pages."""
    return bool(_BOILERPLATE_JSON_PATH.fullmatch(path))


def is_result_code_key(key: str) -> bool:
    """Whether the key holds the outcome in a response such as `{"code": 500, "msg": "..."}`."""
    return bool(_RESULT_CODE_KEY.fullmatch(key))


def is_payload_key(key: str) -> bool:
    """Whether the key holds the message or the data that stand beside such a code."""
    return bool(_PAYLOAD_KEY.fullmatch(key))


def is_success_factory(method: str) -> bool:
    """Whether the static method makes such a response for a success, as `Result.ok()` does."""
    return bool(_SUCCESS_FACTORY.fullmatch(method))
