"""What the search takes a name to mean: that of a field, a role, a method, a header, a JSON key or a path.

Where Spring, Jackson or the validator can be asked, ask them. These guesses are for what only a name tells. A wrong
one may cost coverage or a finding, but never makes a test wrong, since tests record what really happened.
"""

import re

from autotest.model.wording import regular_plural
from autotest.search.words import last_word, with_id_last
from autotest.search.words import words_of as words_of

# Fields and classes

_BOOKKEEPING = re.compile(r"(?i)(created?|updated?|(last)?modified|deleted?)(At|By|On|Time|Date|Flag)?|params|version")
_ADJECTIVE = re.compile(r"[a-z]+(able|ible|ed|ive|ic)")
_LAYER_SUFFIXES = ("entity", "dto", "vo", "do", "po", "bo")
_UNCOUNTABLE = re.compile(r"\b(equipment|information|info|data|feedback|stock|staff|news|media|content)$")


def is_identifier(name: str) -> bool:
    """Whether the name's last word is `id` or `ids`, or it reads like `idOrder`."""
    return last_word(with_id_last(name)) in ("id", "ids") and not words_of(name).endswith("email id")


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


def qualified_noun(noun: str, result: str) -> str:
    """With what the `result_name` of its query adds: `Related` makes a `related question` of a `question`."""
    if is_look_up(result) or result.startswith("count"):
        return f"matching {noun}" if result.endswith(_QUERY_OBJECTS) else noun
    own = {*noun.split(), *regular_plural(noun).split(), "list", "page", "all", "top", "first", "search", "distinct"}
    words = [word for word in words_of(result).split() if word not in own]
    return f"{words[0]} {noun}" if len(words) == 1 and not _NO_ADJECTIVE.fullmatch(words[0]) else noun


def plural_of(noun: str) -> str:
    return f"{noun} entries" if _UNCOUNTABLE.search(noun) else regular_plural(re.sub("(?<=el|al)f$", "ve", noun))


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
    r"|clear|del|expire|increment|incr|decrement|convertAndSend|execute|lock|close|check(Out|In)"
    r"|authenticate|(inc|dec)(?-i:(?=[A-Z])))([A-Z].*)?",
    re.IGNORECASE,
)
_LOOK_UP = re.compile(r"(find|select|get|query|load|fetch|read)(?![a-z]).*")
_NEVER_NULL = ("getOne", "getReferenceById", "getReference", "queryForObject")
_AROUND_NOUN = re.compile(
    r"^(find|select|get|query|load|fetch|read|generate|create|extract|encode)(All)?|By[A-Z].*|From[A-Z].*"
)
_AROUND_SUBJECT = re.compile(
    r"^I(?=[A-Z])|(Jpa|Ext)?(Repository|Repo|Mapper|Dao|DAO|Service|Provider|Generator|Utils?)(Impl)?$"
)
_QUERY_OBJECTS = ("Example", "Search", "Query", "Condition")
_DEFERRING_CLASS = re.compile(r"Executor|Scheduler|Async")
_EXISTENCE = re.compile(r"(exists|count)(\w*?)By([A-Z]\w*)")
_DEFERRING_METHOD = re.compile(r".*[aA]sync.*|(submit|schedule|add|set|on|register)\w*")
_NO_COMPARISON = re.compile(r"<init>|append|info|debug|warn|error|trace|print\w*|reject\w*|add\w*Attribute|put")
_KEY_LOOK_UP = re.compile(r".*(Map|JSON|Json|Dict)\w*\.(get\w*|path|containsKey|has)")
_NO_ADJECTIVE = re.compile(".*s|of|for|in|on|at|by|from|to|with")
_PAGING_GETTER = re.compile(r"get(PageNumber|PageNum|PageSize|Current|Size)")


def is_write(method: str) -> bool:
    """Whether the method changes something or sends something out."""
    return bool(_WRITE.fullmatch(method))


def is_look_up(method: str) -> bool:
    """Whether the method fetches something that is stored."""
    return bool(_LOOK_UP.fullmatch(method))


def counts_rows(method: str) -> bool:
    return bool(re.fullmatch("(count|selectCount|getTotal(?=[A-Z]\\w*s$))([A-Z].*)?", method))


def changes_rows(method: str) -> bool:
    """Whether a whole number that the method returns counts the rows that it wrote."""
    return bool(re.match("(?i)(batch)?(insert|update|delete)", method))


def reads_by_key(method: str) -> bool:
    """Whether the method's name says nothing beyond its argument, as with `cache.get("mode")`."""
    return method in ("get", "getValue", "getString", "getProperty", "getCacheObject")


def never_returns_null(method: str) -> bool:
    """Whether the look-up throws, or returns a proxy, where it finds nothing."""
    return method in _NEVER_NULL


def returns_its_argument(method: str) -> bool:
    """Whether the method hands back what it was given, as `save` does."""
    return method.startswith(("save", "update", "merge", "persist", "insert", "create"))


def result_name(method: str, class_name: str = "") -> str:
    """The name by which to choose an example of the method's result: `findEmailById` gives `Email`."""
    if method.startswith("exists"):
        return method  # `example_truth` needs all of it
    name = _AROUND_NOUN.sub("", method)
    return name or (subject_of_store(class_name) if method in ("generate", "create") else "") or method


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


def only_wraps_work(class_name: str, method: str) -> bool:
    """Whether the method runs the work that it is given, on another thread or in a transaction."""
    return executes(class_name, method) or (method.startswith("execute") and "Transaction" in class_name)


def compared_properties(method: str) -> list[str]:
    """For each argument of a look-up, the property that equals it: `findByEmailAndStatus` gives two."""
    if method in ("getOne", "getReference", "findOne", "find", "get", "selectByPrimaryKey"):
        return ["id"]
    criteria = re.sub("OrderBy.*", "", method).partition("By")[2]
    if not criteria or re.search("[a-z]Or[A-Z]|Between", criteria):
        return []
    return [re.sub("(Is|Equals)?(IgnoreCase)?$", "", part, count=1) for part in re.split("And(?=[A-Z])", criteria)]


def subject_of_store(class_name: str) -> str:
    """What a class with this simple name keeps or makes: `OrderLineRepository` gives `order line`."""
    return noun_of(_AROUND_SUBJECT.sub("", class_name))


def stored_fact(store: str, method: str, answer: object) -> str:
    """What an answer of `exists...` or `count...` says of the data: "there is no order with that customer"."""
    match = _EXISTENCE.fullmatch(method)
    if match is None or not isinstance(answer, int) or answer < 0:
        return ""
    noun = subject_of_store(store) or "row"
    properties = compared_properties(method)
    is_plain = all(
        len(words_of(each).split()) <= 2 and not each.endswith(("Not", "In", *_QUERY_OBJECTS)) for each in properties
    )
    criteria = " and ".join(map(words_of, properties))
    if answer > 1:
        noun = plural_of(noun)
    which = f"{noun} with that {criteria}" if properties and is_plain else f"such {noun}"
    if answer is True:
        article = article_for(noun.capitalize())
        return f"there is {article} {which}" if which.startswith(noun) else f"there is such {article} {noun}"
    return f"there are {answer} {which}" if answer > 1 else f"there is {'one' if answer else 'no'} {which}"


def found_fact(noun: str, method: str, is_found: bool) -> str:
    """What the answer of a look-up says, unless that goes by an id: "there is no user with that email"."""
    properties = compared_properties(method)
    if not properties or any(is_identifier(each) or words_of(each) in noun for each in properties):
        return ""
    if len(properties) > 2:
        return f"{'an' if is_found else 'no'} equal {noun} is stored"
    return stored_fact(noun.title().replace(" ", ""), f"existsBy{'And'.join(properties)}", is_found)


def listed_fact(fact: str, method: str) -> str:
    """Adds whose list it is: from `findByManagerId`, "there are no shops" becomes "the manager has no shops"."""
    counted = re.fullmatch("there (?:is|are) (no|one|two) (?!matching)(.*)", fact)
    if counted is None or not re.search("By[A-Z]", method.partition("OrderBy")[0]):
        return fact
    properties = compared_properties(method)
    if len(properties) == 1 and last_word(properties[0]) == "id" and (owner := words_of(properties[0]).split()[-2:-1]):
        return f"the {owner[0]} has {counted[1]} {counted[2]}"
    return fact.replace(counted[2], f"matching {counted[2]}")


def only_records_text(method: str) -> bool:
    """Whether a text that is passed to the method is a message or a label, and so no value to try in a request."""
    return bool(_NO_COMPARISON.fullmatch(method))


def is_key_look_up(class_name: str, method: str) -> bool:
    """Whether the method takes a key and looks it up in a map or an untyped JSON object."""
    return bool(_KEY_LOOK_UP.fullmatch(f"{class_name}.{method}"))


def parses_json(method: str) -> bool:
    """Whether the method reads a JSON text into the class that it is given."""
    return method in ("parseObject", "readValue", "fromJson", "toBean")


def is_page_number(name: str) -> bool:
    return re.fullmatch("(current )?page( num| no| number| index)?", words_of(name)) is not None


def is_paging_getter(method: str) -> bool:
    """Whether the getter of a page request tells which page was asked for."""
    return bool(_PAGING_GETTER.fullmatch(method))


# Requests and responses

_OPEN_PATH = re.compile(
    r"(?i)log_?(in|out)|sign-?(in|up|out)|regist|auth(?!or)|authorize|token|password|captcha|hook|callback|public|notify|verif"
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


def is_error_attribute(name: str) -> bool:
    """Whether a page shows why it refuses under this name."""
    return bool(re.fullmatch("(?i)err(or)?_?(msg|message)?", name))


def is_error_view(view: str) -> bool:
    return bool(re.fullmatch(r"/?error(/.*)?", view))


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
