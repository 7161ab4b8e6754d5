"""Path prefixes that the project's configuration adds to its controllers' mappings."""

from typing import NamedTuple

from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, passing
from autotest.graph.types.annotations import in_ancestry
from autotest.graph.types.constants import Constants, local_variables
from autotest.graph.types.names import ancestry, resolve_class
from autotest.model.code_tree import Code
from autotest.model.layout import Problem

_REWRITING_METHODS = {"getMappingForMethod", "registerHandlerMethod"}
_TEXT_TESTS = {
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "contains": str.__contains__,
    "equals": str.__eq__,
}


class _Rule(NamedTuple):
    constants: Constants
    line: int
    prefix: Code | None = None  # None where the class rewrites paths by code of its own
    predicate: Code | None = None


class Prefix(NamedTuple):
    path: str = ""
    rewritten_by: str | None = None
    problem: Problem | None = None


def prefix_of(index: Index, controller: JavaClass) -> Prefix:
    """As in Spring, the first rule that accepts the controller counts."""
    related = index.layout.related(controller.file.module.name)
    for constants, line, prefix, predicate in _rules(index):
        owner = constants.scope
        if owner.file.module.name not in related:
            continue
        accepts = _accepts(constants, predicate, controller) if predicate else None
        if accepts is False:
            continue
        if accepts and prefix and (path := constants.text(prefix)) is not None:
            return Prefix(path)
        message = f"{owner.declaration.simple_name} changes request paths at run time, in a way that we cannot follow."
        remedy = "Paths are listed as the controllers declare them; the real ones may differ."
        return Prefix("", owner.name, Problem("custom-handler-mapping", message, remedy, owner.file.path, line))
    return Prefix()


@passing
def _rules(index: Index) -> list[_Rule]:
    rules = []
    for owner in dict.fromkeys(
        index.classes("mentions:PathPrefix") + index.classes("mentions:RequestMappingHandlerMapping")
    ):
        source = index.text_of(owner.file)
        is_mapping = any(each.name.endswith("RequestMappingHandlerMapping") for each in owner.declaration.supertypes)
        for method in owner.declaration.methods:
            written = source[slice(*method.body_bytes)]
            is_anonymous = b"RequestMappingHandlerMapping" in written and any(
                f"{name}(Method".encode() in written or f"{name}(Object".encode() in written
                for name in _REWRITING_METHODS
            )
            if is_anonymous or (is_mapping and method.name in _REWRITING_METHODS):
                rules.append(_Rule(Constants(index, owner), method.name_span.line))
            elif b"PathPrefix" in written:
                body = owner.file.body_of(method)
                constants = Constants(index, owner, local_variables(body))
                rules += [rule for code in body.walk() if code.kind == "call" for rule in _rules_in(constants, code)]
    return rules


def _rules_in(constants: Constants, call: Code) -> list[_Rule]:
    if call.text == "addPathPrefix" and len(call.parts) == 2:
        return [_Rule(constants, call.line, *call.parts)]
    if call.text != "setPathPrefixes" or not call.parts:
        return []
    pairs = constants.definition(call.parts[0])[1]
    if pairs.kind == "call" and pairs.text in ("of", "singletonMap"):
        return [_Rule(constants, call.line, *pair) for pair in zip(pairs.parts[::2], pairs.parts[1::2], strict=False)]
    return [_Rule(constants, call.line)]


def _accepts(constants: Constants, predicate: Code, controller: JavaClass, depth: int = 0) -> bool | None:
    """None where the predicate is beyond us."""
    constants, code = constants.definition(predicate)

    def each(parts: tuple[Code | None, ...]) -> list[bool | None]:
        return [_accepts(constants, part, controller, depth + 1) if part and depth < 20 else None for part in parts]

    match code.kind, code.text:
        case "literal", "true" | "false":
            return code.text == "true"
        case (("lambda" | "return"), _):
            return each((code.target,))[0]
        case "block", _ if len(code.parts) == 1:
            return each(code.parts)[0]
        case ("operation", "!") | ("call", "negate"):
            inner = each(code.parts or (code.target,))[0]
            return None if inner is None else not inner
        case ("operation", "&&" | "||") | ("call", "and" | "or"):
            results = each((code.target, *code.parts) if code.kind == "call" else code.parts)
            deciding = code.text in ("||", "or")
            return _combined(results, deciding)
        case "call", "build":  # a HandlerTypePredicate accepts what any of its selectors does
            results = [_selects(constants, link, controller) for link in code.chain()[1] if link.parts]
            return _combined(results, deciding=True) if results else True
        case "call", _:
            return _selects(constants, code, controller)
    return None


def _combined(results: list[bool | None], deciding: bool) -> bool | None:
    """One `deciding` result settles it: True for "or", False for "and". Otherwise one unknown leaves all unknown."""
    if deciding in results:
        return deciding
    return None if None in results else not deciding


def _selects(constants: Constants, call: Code, controller: JavaClass) -> bool | None:
    index, package = constants.index, controller.file.facts.package
    names = [part.type.name for part in call.parts if part.kind == "class" and part.type]
    classes = [found for name in names if (found := resolve_class(index, constants.scope, name))]
    texts = [text for part in call.parts if (text := constants.text(part)) is not None]
    selector = call.text.removeprefix("for").lower()
    if selector == "anyhandlertype":
        return True
    if len(names) + len(texts) != len(call.parts) or not call.parts:
        return None
    if selector in ("annotation", "isannotationpresent"):
        wanted = {simple_name(name) for name in names}
        if any(each.simple_name in wanted for each in controller.declaration.annotations):
            return True
        wanted |= {"RestController"} if "Controller" in wanted else set()
        return selector == "annotation" and in_ancestry(index, controller, wanted) is not None
    if selector in ("basepackage", "basepackageclass"):
        bases = texts + [each.file.facts.package for each in classes]
        return any(controller.name.startswith(base.rstrip(".") + ".") for base in bases)
    if selector == "assignabletype":
        return any(each in ancestry(index, controller) for each in classes)
    subject = {
        ("getPackageName",): package,
        ("getPackage", "getName"): package,
        ("getName",): controller.name,
        ("getSimpleName",): controller.declaration.simple_name,
    }.get(tuple(link.text for link in call.chain()[1][:-1]))
    return _TEXT_TESTS[call.text](subject, texts[0]) if subject and texts and call.text in _TEXT_TESTS else None
