"""What an endpoint's compiled code gives away about the values that matter to it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Code, Instruction, InstructionKind
from autotest.libraries import known
from autotest.libraries.rule import PasswordHasher
from autotest.model.java_types import STRING, JavaType, parse_type
from autotest.search import name_guesses
from autotest.search.dates.date_use import DateUse
from autotest.search.inputs.compared_rows import compared_rows
from autotest.search.inputs.kinds import InputName, Place
from autotest.spring.reach import Reach

# The search tries these constants, so it keeps only the ones nearest to the handler.
_MOST_TEXTS = 60
_MOST_NUMBERS = 25
_MOST_CONSTANTS = 8  # of one enum
_LONGEST_TEXT = 24  # a longer one is taken for a message
_LONGEST_ACCESSOR = 2  # in lines; such methods do not count toward the size of the code

_LIST_CHANGE = re.compile(r"java\.util\.(List|Collections|Iterator)\.(sort|remove\w*|reverse|shuffle|addAll|clear)")
_COMBINING = re.compile(r"java\.util\..*\.(sort|sorted|reduce|sum|average|max|min|distinct|merge)")
_KEY = re.compile(r"[A-Za-z_][\w-]*")
_TAKES_DEFAULT = re.compile(r"\(Ljava/lang/\w+;(?!Ljava/lang/Class;|\))")  # a descriptor with a key and a value
_PLACES_BY_GETTER = {
    "getParameter": Place.QUERY,
    "queryParam": Place.QUERY,
    "queryParamOrNull": Place.QUERY,
    "paramOrNull": Place.QUERY,
    "getHeader": Place.HEADER,
    "firstHeader": Place.HEADER,
    "pathVariable": Place.PATH,
}
# By the word in `getInt`, `getIntValue` or `asInt`.
_TYPES_BY_GETTER = {
    "Int": JavaType("int"),
    "Integer": JavaType("int"),
    "Long": JavaType("long"),
    "Bool": JavaType("boolean"),
    "Boolean": JavaType("boolean"),
    "Double": JavaType("double"),
    "BigDecimal": JavaType("java.math.BigDecimal"),
    "Str": STRING,
    "String": STRING,
}
_PADDING = Instruction(InstructionKind.NOTHING, "", "", "", 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class CodeHints:
    """The constants that an endpoint's code holds, and the data that it reads."""

    texts: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()
    constants: tuple[str, ...] = ()  # of the enums that it parses from text
    read_fields: frozenset[tuple[str, str]] = frozenset()  # class and name; ask `reads`
    written_fields: frozenset[tuple[str, str]] = frozenset()  # likewise, apart from what only constructors set
    called_methods: frozenset[tuple[str, str]] = frozenset()  # class and name
    # What it fetches from the raw request, and what it looks up in untyped maps, each with its type where that shows.
    named_inputs: dict[InputName, JavaType | None] = field(default_factory=dict)
    map_keys: dict[str, JavaType | None] = field(default_factory=dict)
    caught: tuple[str, ...] = ()  # the classes of exceptions
    size: int = 0  # in lines
    decisions: int = 0
    password_hasher: PasswordHasher | None = None
    parses_uuids: bool = False
    compared_rows: frozenset[str] = frozenset()  # the entity classes that it compares by identity
    changes_lists: bool = False  # whether it may sort or shorten a list that it was given
    dates: DateUse = field(default_factory=DateUse)

    @property
    def combines_entries(self) -> bool:
        """Whether it may add up or order the entries of a list, which one entry cannot show."""
        return any(_COMBINING.fullmatch(f"{owner}.{name}") for owner, name in self.called_methods)

    def reads(self, owner: str, name: str) -> bool:
        """Whether the code reads this field of this class."""
        return (owner, name) in self.read_fields


def gather_code_hints(catalog: Catalog, reach: Reach, web_reach: Reach) -> CodeHints:
    """Reads the handler's code, and the code that sees the request before it (`web_reach`)."""
    scanner = _TextScanner()
    handler_methods = set(reach.methods)
    for method in (*reach.methods, *web_reach.methods):
        scanner.scan(method, is_handler_code=method in handler_methods)

    # NaN and Infinity end in no digit.
    numbers = [float(each.name) for each in reach.instructions(InstructionKind.NUMBER) if each.name[-1].isdigit()]
    calls = reach.instructions(InstructionKind.CALL, InstructionKind.STATIC_CALL)
    called = {f"{call.owner}.{call.name}" for call in calls}
    return CodeHints(
        texts=tuple(dict.fromkeys(scanner.texts))[:_MOST_TEXTS],
        numbers=tuple(dict.fromkeys(numbers))[:_MOST_NUMBERS],
        constants=tuple(_parsed_constants(catalog, reach)),
        read_fields=_read_fields(catalog, reach) | _read_fields(catalog, web_reach),
        written_fields=frozenset(
            (each.owner, each.name)
            for method in reach.methods
            for each in method.instructions
            if each.kind is InstructionKind.PUT_FIELD and method.name != "<init>"
        ),
        called_methods=frozenset((each.owner, each.name) for each in reach.instructions(InstructionKind.CALL)),
        named_inputs=scanner.named_inputs,
        map_keys=scanner.map_keys,
        caught=tuple(dict.fromkeys(each.owner for each in reach.instructions(InstructionKind.CATCH))),
        size=sum(len(method.lines) for method in reach.methods if len(method.lines) > _LONGEST_ACCESSOR),
        decisions=sum(method.decisions for method in reach.methods),
        password_hasher=_password_hasher(reach),
        parses_uuids="java.util.UUID.fromString" in called,
        compared_rows=frozenset(compared_rows(catalog, reach)),
        changes_lists=any(map(_LIST_CHANGE.fullmatch, called)),
    )


def named_inputs_of(methods: Iterable[Code]) -> list[InputName]:
    """What these methods fetch from the raw request."""
    scanner = _TextScanner()
    for method in methods:
        scanner.scan(method, is_handler_code=False)
    return list(scanner.named_inputs)


class _TextScanner:
    """Sorts the text constants of methods by the call that takes them."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.named_inputs: dict[InputName, JavaType | None] = {}
        self.map_keys: dict[str, JavaType | None] = {}

    def scan(self, method: Code, is_handler_code: bool) -> None:
        instructions = _without_defaults(method.instructions)
        padded = [*instructions, _PADDING, _PADDING]
        for index, instruction in enumerate(instructions):
            second = padded[index + 1]
            third = padded[index + 2]
            if instruction.kind is InstructionKind.GET_STATIC:
                if second.name in ("name", "toString") and _is_key_look_up(third):  # as in get(Key.ID.name())
                    self.map_keys.setdefault(instruction.name, None)
            elif instruction.kind is InstructionKind.TEXT:
                if second.kind is InstructionKind.CLASS:  # as in get("ids", Long[].class), which is as good as a cast
                    second, third = third, second._replace(kind=InstructionKind.CAST)
                self._add_text(instruction.name, second, third, is_handler_code)

    def _add_text(self, text: str, call: Instruction, after_call: Instruction, is_handler_code: bool) -> None:
        if len(text) <= _LONGEST_TEXT and not name_guesses.only_records_text(call.name):
            self.texts.append(text)
        if place := _place_read_by(call):
            self.named_inputs.setdefault(InputName(place, text), _cast_type(after_call))
        elif is_handler_code and _is_key_look_up(call) and _KEY.fullmatch(text):
            self.map_keys[text] = self.map_keys.get(text) or _looked_up_type(call, after_call)


def _is_key_look_up(call: Instruction) -> bool:
    return name_guesses.is_key_look_up(call.owner, call.name)


def _without_defaults(instructions: Iterable[Instruction]) -> list[Instruction]:
    """Reads `getInt("page", 1)` as `getInt("page")`, so that the key stands right before its look-up."""
    kept: list[Instruction] = []
    for instruction in instructions:
        if _is_key_look_up(instruction) and _TAKES_DEFAULT.match(instruction.descriptor):
            while kept and _makes_number(kept[-1]):
                kept.pop()
            if [earlier.kind for earlier in kept[-2:]] == [InstructionKind.TEXT, InstructionKind.TEXT]:
                kept.pop()
        kept.append(instruction)
    return kept


def _makes_number(instruction: Instruction) -> bool:
    is_boxing = instruction.kind is InstructionKind.STATIC_CALL and instruction.name == "valueOf"
    return is_boxing or instruction.kind is InstructionKind.NUMBER


def _place_read_by(call: Instruction) -> Place | None:
    if call.kind is not InstructionKind.CALL and not call.owner.endswith("RequestExtensionsKt"):
        return None
    if call.name == "getAttribute" and call.owner.endswith("Session"):
        return Place.SESSION
    if call.name == "getAttribute" and call.owner.endswith(("Request", "RequestAttributes")):
        return Place.ATTRIBUTE
    return _PLACES_BY_GETTER.get(call.name) if "Request" in call.owner else None


def _cast_type(instruction: Instruction) -> JavaType | None:
    return parse_type(instruction.owner) if instruction.kind is InstructionKind.CAST else None


def _looked_up_type(call: Instruction, after_call: Instruction) -> JavaType | None:
    return (
        _cast_type(after_call)
        or _TYPES_BY_GETTER.get(call.name.removeprefix("get").removesuffix("Value"))
        or _TYPES_BY_GETTER.get(after_call.name.removeprefix("as"))
    )


def _read_fields(catalog: Catalog, reach: Reach) -> frozenset[tuple[str, str]]:
    """An instruction names the class through which a field is read, and any of its supertypes may declare it."""
    fields = set()
    for read in reach.instructions(InstructionKind.GET_FIELD):
        fields.add((read.owner, read.name))
        if info := catalog.find(read.owner):
            fields.update((supertype, read.name) for supertype in info.supertypes)
    return frozenset(fields)


def _parsed_constants(catalog: Catalog, reach: Reach) -> Iterator[str]:
    parsed = dict.fromkeys(
        call.owner for call in reach.instructions(InstructionKind.STATIC_CALL) if call.name == "valueOf"
    )
    for class_name in parsed:
        if info := catalog.find(class_name):
            yield from info.constants[:_MOST_CONSTANTS]


def _password_hasher(reach: Reach) -> PasswordHasher | None:
    for instruction in reach.instructions(InstructionKind.NEW, InstructionKind.STATIC_CALL):
        if hasher := known.password_hasher(instruction.owner):
            return hasher
    return None
