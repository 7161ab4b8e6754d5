"""Values that are plausible for a name."""

import re
from collections.abc import Mapping

from autotest.system.project_settings import Example

ID = 7
OTHER_ID = 8
CALLER = "alice"
UUID = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"
# Of the usual password, at BCrypt's lowest cost.
PASSWORD_HASH = "$2a$04$generatedTestsSaltAAAuQxL7PfM692UZStSUQLMx2jpE58CK34y"
OTHER_UUID = "9d6e5f40-2c1b-4a8d-8e7f-0a1b2c3d4e58"

# A name's last words, the value in a request, and the value that is already stored. They differ, so that a test
# sees whether an update happened, except where they identify something.
_TEXTS = [
    (re.compile(f"(^| )({words})$"), sent, stored)
    for words, sent, stored in (
        ("user ?name( or email)?|login( name)?|account( name)?", CALLER, CALLER),
        ("(created?|updated?|modified) by|owner|customer", CALLER, CALLER),
        ("e?mail( address)?|recipient", "alice@example.com", "bob@example.com"),
        ("new (password|pwd)", "N3w-secret!", "N3w-secret!"),
        ("password( md5| hash)?|passwd|pwd|secret", "S3cret-pass!", "S3cret-pass!"),
        ("(tele)?phone( ?number| no)?|mobile|tel", "6085551023", "6085559876"),
        ("first ?name|given name|nick ?name", "Alice", "Robert"),
        ("last ?name|surname|family name", "Walker", "Miller"),
        ("(full|real|author|display) name|author", "Alice Walker", "Robert Miller"),
        ("file ?name", "notes.txt", "report.txt"),
        ("ip( address| addr)?|ipaddr|host", "192.0.2.10", "192.0.2.20"),
        ("address( line)?|street", "12 Main Street", "48 Park Avenue"),
        ("city( name)?|town", "Madison", "Boston"),
        ("country( code)?", "US", "DE"),
        ("zip( ?code)?|post(al)? ?code", "53703", "02108"),
        ("currency( code)?", "EUR", "EUR"),
        ("lang(uage)?|locale", "en", "de"),
        ("(time )?zone", "Europe/Paris", "Europe/Berlin"),
        ("url|uri|link|website|href", "https://example.com/new", "https://example.com/old"),
        ("img|image|icon|avatar|photo|picture|logo|cover", "new.png", "old.png"),
        ("isbn", "9780134685991", "9780321356680"),
        ("colou?r", "blue", "green"),
        ("cron( expression)?", "0 0 12 * * ?", "0 0 6 * * ?"),
        ("uuid|guid", UUID, UUID),
        ("ids?|no|number|num", str(ID), str(ID)),
        ("token|ticket", "a1b2c3d4", "a1b2c3d4"),
        ("code|sku|key|slug", "A100", "A100"),
        ("status|state", "ACTIVE", "ACTIVE"),
        ("type|kind|category", "standard", "premium"),
        ("flag|sex|gender|visible", "0", "0"),
        ("authority|role", "ROLE_USER", "ROLE_USER"),
        ("date|day", "2020-01-15", "2019-06-20"),
        ("time|timestamp|at", "2020-01-15 10:30:00", "2019-06-20 08:15:00"),
        ("page( size)?|limit|count|amount|price|quantity|age|year|version|lat|lng", "2", "3"),
        ("title|subject|headline", "Spring sale", "Winter sale"),
        ("description|desc|summary|synopsis|intro", "A new description", "The old description"),
        ("remarks?|notes?|comment|content|body|text|message|msg", "A short note", "An older note"),
        ("sort( by| field)?|order( by)?( column)?", "id", "id"),
        ("(sort )?dir(ection)?|sort order|is asc", "desc", "desc"),
        ("keywords?|query|search|q|term", "spring", "spring"),
        ("name|label", "Maple", "Willow"),
    )
]
_NUMBERS = [
    (re.compile(f"(^| )({words})$"), sent, stored)
    for words, sent, stored in (
        ("parent( \\w+)? id|pid", 0, 0),
        ("ids?|by|no", ID, ID),
        ("page( num| no| number| index)?|current", 1, 1),
        ("size|limit", 10, 10),
        ("offset|deleted|del flag|locked( flag)?|version", 0, 0),
        ("status|state|type|flag|level|kind|sex|gender", 1, 1),
        ("year", 2020, 2019),
        ("month", 6, 3),
        ("age", 30, 42),
        ("stock( \\w+)?|balance|available|capacity|total|credit", 50, 100),
        ("quantity|qty|count|num|number|days|months", 2, 3),
        ("price|amount|cost|fee|salary", 25, 40),
        ("rating|rate|score|stars|note", 4, 3),
    )
]
BOOKKEEPING = re.compile(r"(?i)(created?|updated?|(last)?modified|deleted?)(At|By|On|Time|Date|Flag)?|params|version")
_FUTURE = re.compile(r"expir|until|deadline|due|(^| )end( |$)|(^| )to$")
_OFF = re.compile(r"deleted|locked|disabled|archived|expired|cancell?ed|blocked|banned|returned|closed|hidden|approved")


def words_of(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+", name)).lower()


def is_identifier(name: str) -> bool:
    return bool(re.search(r"(^| )ids?$", words_of(name)))


def example_text(name: str, is_stored: bool) -> str:
    words = words_of(name)
    for pattern, sent, stored in _TEXTS:
        if pattern.search(words):
            return stored if is_stored else sent
    last_word = words.rpartition(" ")[2]
    return ("old-" if is_stored else "new-") + last_word if len(last_word) > 1 else "sample"


def example_number(name: str, is_stored: bool) -> int:
    words = words_of(name)
    found = (stored if is_stored else sent for pattern, sent, stored in _NUMBERS if pattern.search(words))
    # Two numbers that nothing tells apart should differ, or a test could not see them swapped.
    return next(found, (5 if is_stored else 3) + ord(name[-1:] or "a") % 3)


def example_truth(name: str) -> bool:
    words = words_of(name)
    if words.startswith("exists by") and words != "exists by id":
        return False  # as a rule, a check that a name is still free
    return words.startswith(("non ", "account non", "credentials non")) or not _OFF.search(words)


def lies_ahead(name: str) -> bool:
    return bool(_FUTURE.search(words_of(name)))


def configured_example(examples: Mapping[str, Example], owner: str, name: str) -> Example | None:
    return examples.get(f"{owner}.{name}", examples.get(name))
