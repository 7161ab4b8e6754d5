"""Plausible values for a name, to send in a request or for a mock to answer."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from autotest.search.example_ids import ID, PERSON, UUID, names_counterpart, subject_of
from autotest.search.foreign_words import in_english
from autotest.search.words import last_word, with_id_last, words_of
from autotest.system.project_settings import Example

_T = TypeVar("_T")

CALLER = "alice"
OTHER_CALLER = "bob"
OTHER_NAME = "Cedar"  # of the second entry in a list
PASSWORD = "S3cret-pass!"  # the library rules hold its hashes
WRONG_PASSWORD = "Wr0ng-guess!"  # it meets the rules that the right one does
_OLD_HASH, _NEW_HASH = "old-password-hash", "new-password-hash"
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
    _Example("(created?|updated?|modified) by|owner|customer|user", CALLER, CALLER),
    _Example("e?mail( address| id)?|recipient|^identifier", "alice@example.com", "alicia@example.com"),
    _Example("new (password|pwd)", "N3w-secret!", "N3w-secret!"),
    _Example("password( md5| hash)?|passwd|pwd|secret", PASSWORD, _OLD_HASH),
    _Example("encode", "encoded", _NEW_HASH),
    _Example("((tele)?phone|mobile|contact(?= n)|^contact)( ?number| no)?|tel", "6085551023", "6085559876"),
    _Example("first ?name|given name|nick ?name", "Alice", "Alicia"),
    _Example("last ?name|surname|family name", "Walker", "Miller"),
    _Example("(full|real|author|display) name|author", "Alice Walker", "Alicia Miller"),
    _Example("file ?name", "notes.txt", "report.txt"),
    _Example("(file|content|mime|media) type", "text/plain", "text/plain"),
    _Example("ip( address| addr)?|ipaddr|host", "192.0.2.10", "192.0.2.20"),
    _Example("address( line)? ?1?|street", "12 Main Street", "48 Park Avenue"),
    _Example("address( line)? ?2|apartment|suite", "Suite 4", "Floor 2"),
    _Example("city( name)?|town|district", "Madison", "Boston"),
    _Example("lat(itude)?", "48.8566", "52.52"),
    _Example("lng|lon(gitude)?", "2.3522", "13.405"),
    _Example("brand|make|manufacturer|company|publisher|supplier|vendor", "Acme", "Globex"),
    _Example("country( code)?", "US", "DE"),
    _Example("zip( ?code)?|(post(al)?|pin) ?code", "53703", "02108"),
    _Example("province|region|county", "Wisconsin", "Massachusetts"),
    _Example("uf", "SP", "RJ"),
    _Example("cep", "01310100", "20040020"),
    _Example("cpf", "52998224725", "11144477735"),  # this and the next two have valid check digits
    _Example("cnpj", "11222333000181", "11444777000161"),
    _Example("dni|nif", "12345678Z", "87654321X"),
    _Example("duration", "90", "45"),
    _Example("pin", "4821", "7305"),
    _Example("otp|(verification|verify|captcha|sms) code", "482915", "482915"),
    _Example("payment (method|mode|type)", "credit-card", "invoice"),
    _Example("currency( code)?", "EUR", "EUR"),
    _Example("lang(uage)?( key| code)?|locale", "en", "de"),
    _Example("(time )?zone", "Europe/Paris", "Europe/Berlin"),
    _Example("url|uri|link|website|href", "https://example.com/new", "https://example.com/old"),
    _Example("img|image|icon|avatar|photo|picture|logo|cover", "new.png", "old.png"),
    _Example("isbn", "9780134685991", "9780321356680"),
    _Example("bar ?code|ean|gtin", "4006381333931", "5901234123457"),
    _Example("iban", IBANS[0], IBANS[1]),
    _Example("card( number| no)?|pan", "4111111111111111", "5555555555554444"),
    _Example("colou?r", "blue", "green"),
    _Example("cron( expression)?", "0 0 12 * * ?", "0 0 6 * * ?"),
    _Example("account (number|no)", "100247", "100247"),
    _Example("uuid|guid", UUID, UUID),
    _Example("ids?|no|number|num", str(ID), str(ID)),
    _Example("authorization|auth(orization)? header", "Bearer a1b2c3d4", "Bearer a1b2c3d4"),
    _Example("refresh token", "e5f6a7b8", "e5f6a7b8"),
    _Example("token( value)?|ticket", "a1b2c3d4", "a1b2c3d4"),
    _Example("code|sku|key|slug", "A100", "A100"),
    _Example("status|state", "ACTIVE", "ACTIVE"),
    _Example("type|kind|category", "standard", "premium"),
    _Example("flag|sex|gender|visible", "0", "0"),
    _Example("authorit(y|ie|ies)|roles?|(authority|role) name", "ROLE_USER", "ROLE_USER"),
    _Example("date|day", "2020-01-15", "2019-06-20"),
    _Example("time|timestamp|at", "2020-01-15 10:30:00", "2019-06-20 08:15:00"),
    _Example("page( size)?|limit|count|amount|price|quantity|age|year|version", "2", "3"),
    _Example("title|subject|headline", "Spring sale", "Winter sale"),
    _Example("description|desc|summary|synopsis|intro|details?", "A new description", "The old description"),
    _Example("remarks?|notes?|comments?|content|body|text|message|msg", "A short note", "An older note"),
    _Example("(sort )?dir(ection)?|sort order|is asc", "desc", "desc"),
    _Example("sort( by| field)?|order( by)?( column)?", "id", "id"),
    _Example("question", "Which day suits you?", "Where shall we meet?"),
    _Example("bio(graphy)?|about|motto", "Likes hiking", "Plays chess"),
    _Example("tags?|topic", "travel", "cooking"),
    _Example("nationality|citizenship", "Canadian", "Irish"),
    _Example("known as|alias", "Ali", "Lissy"),
    _Example("location|place|venue|destination|origin", "Lisbon", "Oslo"),
    _Example("genre", "Fantasy", "History"),
    _Example("position|job|profession|occupation|designation", "Engineer", "Teacher"),
    _Example("department|team|faculty", "Research", "Sales"),
    _Example("speciali[sz]ation|special(i)?ty|skills?", "Surgery", "Dentistry"),
    _Example("interests?|hobb(y|ies)", "Cycling", "Painting"),
    _Example("reason|purpose|cause", "Plans have changed", "Ordered twice"),
    _Example("answer|reply|feedback|review|introduction|instructions?", "Sounds good", "Not yet"),
    _Example("breed|species", "Beagle", "Collie"),
    _Example("(licen[cs]e )?plate", "AB-123-CD", "XY-789-ZW"),
    _Example("keywords?|query|search|q|term", "spring", "spring"),
    _Example("name|label", "Maple", "Willow"),
)
_NUMBERS = (
    _Example("parent( \\w+)? id|pid", 0, 0),
    _Example("ids?|by|no", ID, ID),
    _Example("disabled?|banned|blocked", 0, 0),
    _Example("page( num| no| number| index)?|current", 1, 1),
    _Example("size|limit", 10, 10),
    _Example("offset|deleted|del flag|locked( flag)?|version", 0, 0),
    _Example("status|state|type|flag|level|kind|sex|gender", 1, 1),
    _Example("lat(itude)?", 48, 52),
    _Example("lng|lon(gitude)?", 2, 13),
    _Example("year", 2020, 2019),
    _Example("month", 6, 3),
    _Example("age", 30, 42),
    _Example("(total|sum) (price|amount|cost)|subtotal", 50, 120),  # the usual price times the usual quantity
    _Example("(special|sale|discount(ed)?|net|min(imum)?) price", 20, 36),
    _Example("stock( \\w+)?|balance|available|capacity|total|credit", 50, 100),
    _Example("quantity|qty|count|num|number|days|months", 2, 3),
    _Example("price|amount|cost|fee|salary", 25, 40),
    _Example("discount|percent(age)?", 20, 10),
    _Example("rating|rate|score|stars|note", 4, 3),
)
# Stored things of different kinds get different names, so that a test sees one in place of another.
_STORED_NAMES = ("Willow", "Alder", "Juniper", "Linden", "Poplar", "Sequoia", "Spruce", "Walnut", "Laurel", "Myrtle")
_USERS_NAME = re.compile("^alic(e|ia)")
_PLACE = re.compile("address|location")
_MOMENT = re.compile(r"gmt \w+|(.* )?(time|timestamp|date|at|millis)")
STORED_MILLIS = 1_561_018_500_000  # a morning in June 2019
_FUTURE = re.compile(r"expir|until|deadline|due|(^| )end( |$)|(^| )to$")
_HAPPENED = re.compile(r"(creat|updat|modif|generat|issu|request|receiv|register)\w*|(^| )(sent|last)( |$)")
_END = re.compile(r"(^| )(out|ends?|last|finish|return|dropoff)( |$)")
_BIRTH = re.compile(r"birth|(^| )(born|dob)( |$)")
_OFF = re.compile(
    r"deleted|locked|disabled|archived|expired|cancell?ed|blocked|banned|returned|closed|hidden|approved"
    r"|retired|suspended|revoked|removed|admin"
)
# Only some values of these make sense, so that two of them cannot be told apart by counting on.
_FIXED_NUMBER = re.compile(
    r"(.* )?(ids?|pid|by|no|page( \w+)?|current|size|limit|offset|deleted|locked|version"
    r"|status|state|type|flag|sex|gender)"
)
_FREE_TEXT = re.compile(r"(.* )?(name|label|title|subject|description|summary|notes?|comment|content|text|street)")


def example_text(name: str, is_stored: bool, owner: str = "") -> str:
    """A plausible text for the name, to send or, if `is_stored`, for a mock to answer. `owner` is its class."""
    if name == "state" and _PLACE.search(words_of(owner)):
        name = "province"
    if name == "name" and last_word(owner) in ("role", "authority"):
        name = "role"
    if example := _find_example(_TEXTS, name):
        if is_stored and owner and example.stored == _STORED_NAMES[0]:
            return _stored_name(subject_of(owner))
        text = example.stored if is_stored else example.sent
        return of_other_user(text) if names_counterpart(name) and " " in words_of(name) else text
    word = last_word(name)
    if len(word) <= 1:
        return "sample"
    return f"old-{word}" if is_stored else f"new-{word}"


def names_the_user(name: str) -> bool:
    """Whether a text of this name says who someone is, as a login and an address for mail do."""
    return _USERS_NAME.match(example_text(name, is_stored=True)) is not None


def of_other_user(text: str) -> str:
    return _USERS_NAME.sub(OTHER_CALLER, text)


def _stored_name(subject: str) -> str:
    return "Alicia Miller" if subject == PERSON else _STORED_NAMES[zlib.crc32(subject.encode()) % len(_STORED_NAMES)]


def other_text(name: str, text: str) -> str:
    """A plausible value for the name that is not this one."""
    if CALLER in text:
        return text.replace(CALLER, OTHER_CALLER)
    examples = (example_text(name, is_stored) for is_stored in (True, False))
    if other := next((each for each in examples if each != text), None):
        return other
    if text[-1:].isdecimal():
        return text[:-1] + str((int(text[-1]) + 1) % 10)
    return "PENDING" if text == "ACTIVE" else f"other-{text}"


def is_password_hash(value: object) -> bool:
    """One that a mock answers with, or a real one of BCrypt's."""
    return value in (_OLD_HASH, _NEW_HASH) or bool(re.match(r"(\{bcrypt\})?\$2[aby]\$\d\d\$", str(value)))


def is_picture(name: str) -> bool:
    return example_text(name, is_stored=False).endswith(".png")


def is_moment(name: str) -> bool:
    """Whether a long number of this name is a point in time."""
    return bool(_MOMENT.fullmatch(words_of(name)))


def has_placeholder_text(name: str) -> bool:
    """Whether `example_text` only makes a text from the name's last word, for lack of a plausible one."""
    return _find_example(_TEXTS, name) is None and len(last_word(name)) > 1


def is_placeholder(text: str) -> bool:
    """Whether it is such a text, as a request sends it."""
    return re.fullmatch("new-[a-z]+", text) is not None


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


def tells_of_the_past(name: str) -> bool:
    """Whether a date of this name says when something happened, as `sentAt` does."""
    return bool(_HAPPENED.search(words_of(name)))


def ends_a_period(name: str) -> bool:
    """Whether a date of this name usually comes after another, as `checkOut` does."""
    return lies_ahead(name) or bool(_END.search(words_of(name)))


def marks_deletion(name: str) -> bool:
    """Whether a date of this name is set only in rows that count as deleted."""
    return words_of(name).startswith(("deleted ", "removed ", "delete ", "deletion "))


def is_birth(name: str) -> bool:
    return bool(_BIRTH.search(words_of(name)))


def configured_example(examples: Mapping[str, Example], owner: str, name: str) -> Example | None:
    """The user's own example for `Owner.name`, or else for the name in any class."""
    return examples.get(f"{owner}.{name}", examples.get(name))


def _find_example(table: Sequence[_Example[_T]], name: str) -> _Example[_T] | None:
    words = in_english(with_id_last(name))
    return next((example for example in table if re.search(f"(^| )({example.last_words})$", words)), None)
