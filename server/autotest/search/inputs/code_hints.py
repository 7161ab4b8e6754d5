"""What an endpoint's code gives away about the values that matter to it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Instruction
from autotest.model.java_types import STRING, JavaType, parse_type
from autotest.spring.reach import Reach

_MAX_TEXTS, _MAX_NUMBERS, _MAX_TEXT_LENGTH = 60, 25, 24
_MAX_CONSTANTS = 8
_NOT_AN_OPERAND = re.compile(r"<init>|append|info|debug|warn|error|trace|print\w*|reject\w*|add\w*Attribute|put")
_LIST_CHANGE = re.compile(r"java\.util\.(List|Collections|Iterator)\.(sort|remove\w*|reverse|shuffle|addAll|clear)")
_KEY_LOOK_UP = re.compile(r".*(Map|JSON|Json|Dict)\w*\.(get\w*|path|containsKey|has)")
_KEY = re.compile(r"[A-Za-z_][\w-]*")
_TAKES_DEFAULT = re.compile(r"\(Ljava/lang/\w+;(?!Ljava/lang/Class;|\))")
_PLACES = {
    "getParameter": "query",
    "queryParam": "query",
    "getHeader": "header",
    "firstHeader": "header",
    "pathVariable": "path",
}
_TYPED_GETTERS = {"Int": "int", "Integer": "int", "Long": "long", "Bool": "boolean", "Boolean": "boolean"}
_TYPED_GETTERS |= {"Double": "double", "BigDecimal": "java.math.BigDecimal", "Str": STRING.name, "String": STRING.name}


@dataclass(frozen=True, slots=True)
class CodeHints:
    texts: tuple[str, ...]
    numbers: tuple[float, ...]
    read_fields: frozenset[tuple[str, str]]  # class and name
    named_inputs: dict[tuple[str, str], JavaType | None]  # by place and name: what code fetches from the raw request
    map_keys: dict[str, JavaType | None]  # what it looks up in untyped maps
    caught: tuple[str, ...]
    constants: tuple[str, ...]  # of the enums that it parses from text
    size: int  # in lines
    decisions: int
    uses_bcrypt: bool
    changes_lists: bool  # whether it may sort or shorten a list that it was given

    def reads(self, owner: str, name: str) -> bool:
        return (owner, name) in self.read_fields


def gather_code_hints(catalog: Catalog, reach: Reach, web_reach: Reach) -> CodeHints:
    """`web_reach` is the code that sees the request before the handler does."""
    texts: dict[str, None] = {}
    named: dict[tuple[str, str], JavaType | None] = {}
    keys: dict[str, JavaType | None] = {}
    own = set(reach.methods)
    for method in (*reach.methods, *web_reach.methods):
        steps = [*_without_defaults(method.steps), *[Instruction("", "", "", "", 0)] * 3]
        for index, step in enumerate(steps[:-3]):
            is_constants_name = step.kind == "getstatic" and steps[index + 1].name in ("name", "toString")
            if is_constants_name and _KEY_LOOK_UP.fullmatch(f"{steps[index + 2].owner}.{steps[index + 2].name}"):
                keys.setdefault(step.name, None)
            if step.kind != "text":
                continue
            call, cast = steps[index + 1 : index + 3]
            if call.kind == "class":  # as in get("ids", Long[].class)
                call, cast = cast, call._replace(kind="cast")
            if len(step.name) <= _MAX_TEXT_LENGTH and not _NOT_AN_OPERAND.fullmatch(call.name):
                texts[step.name] = None
            if call.kind == "call" and (place := _place(call)):
                named.setdefault((place, step.name), parse_type(cast.owner) if cast.kind == "cast" else None)
            elif _KEY_LOOK_UP.fullmatch(f"{call.owner}.{call.name}") and _KEY.fullmatch(step.name) and method in own:
                keys[step.name] = keys.get(step.name) or _looked_up_type(call, cast)
    numbers = dict.fromkeys(float(step.name) for step in reach.steps("number") if step.name[-1].isdigit())
    fields = {(step.owner, step.name) for some in (reach, web_reach) for step in some.steps("get")}
    inherited = {
        (parent, name) for owner, name in fields if (info := catalog.find(owner)) for parent in info.supertypes
    }
    parsed = filter(
        None, map(catalog.find, dict.fromkeys(s.owner for s in reach.steps("static") if s.name == "valueOf"))
    )
    return CodeHints(
        tuple(texts)[:_MAX_TEXTS],
        tuple(numbers)[:_MAX_NUMBERS],
        frozenset(fields | inherited),
        named,
        keys,
        tuple(dict.fromkeys(step.owner for step in reach.steps("catch"))),
        tuple(name for info in parsed for name in info.constants[:_MAX_CONSTANTS]),
        sum(len(method.lines) for method in reach.methods if len(method.lines) > 2),
        sum(method.decisions for method in reach.methods),
        any("BCrypt" in step.owner for step in reach.steps("new", "static")),
        any(_LIST_CHANGE.fullmatch(f"{step.owner}.{step.name}") for step in reach.steps("call", "static")),
    )


def _without_defaults(steps: Iterable[Instruction]) -> list[Instruction]:
    """`getInt("page", 1)` as `getInt("page")`, so that the key stands right before its look-up."""
    kept: list[Instruction] = []
    for step in steps:
        if _KEY_LOOK_UP.fullmatch(f"{step.owner}.{step.name}") and _TAKES_DEFAULT.match(step.descriptor):
            while kept and (kept[-1].kind == "number" or (kept[-1].kind, kept[-1].name) == ("static", "valueOf")):
                kept.pop()
            if [earlier.kind for earlier in kept[-2:]] == ["text", "text"]:
                kept.pop()
        kept.append(step)
    return kept


def _place(call: Instruction) -> str | None:
    if call.name == "getAttribute" and call.owner.endswith(("Session", "Request")):
        return "session" if call.owner.endswith("Session") else "attribute"
    return _PLACES.get(call.name) if re.search("Request", call.owner) else None


def _looked_up_type(call: Instruction, following: Instruction) -> JavaType | None:
    if following.kind == "cast":
        return parse_type(following.owner)
    for getter in (call.name.removeprefix("get").removesuffix("Value"), following.name.removeprefix("as")):
        if getter in _TYPED_GETTERS:
            return JavaType(_TYPED_GETTERS[getter])
    return None
