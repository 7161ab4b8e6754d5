"""Finds the path prefix that the project's configuration adds to a controller's mappings.

A prefix comes with a predicate over controller classes, which is evaluated here from its source. A predicate's result
is True, False, or None where the code is more than we can evaluate.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, cached_until_edit
from autotest.graph.types.annotations import in_ancestry
from autotest.graph.types.constants import Constants, local_variables
from autotest.graph.types.names import ancestry, resolve_class
from autotest.model.code_tree import Code
from autotest.model.layout import Problem
from autotest.model.source_facts import Method

_MAX_PREDICATE_DEPTH = 20  # variables may refer to each other in a cycle
_HANDLER_MAPPING = "RequestMappingHandlerMapping"
_REWRITING_METHODS = {"getMappingForMethod", "registerHandlerMethod"}
_STRING_TESTS: dict[str, Callable[[str, str], bool]] = {
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "contains": str.__contains__,
    "equals": str.__eq__,
}


class Prefix(NamedTuple):
    """The prefix of a controller's paths, or else the class that changes them in a way that we cannot follow."""

    path: str = ""
    rewritten_by: str | None = None
    problem: Problem | None = None


class _Rule(NamedTuple):
    constants: Constants
    line: int
    prefix: Code | None = None  # None where the class rewrites paths by code of its own
    predicate: Code | None = None


def prefix_of(index: Index, controller: JavaClass) -> Prefix:
    """As in Spring, the first rule that accepts the controller counts."""
    related = index.layout.related(controller.file.module.name)
    for rule in _all_rules(index):
        owner = rule.constants.scope
        if owner.file.module.name not in related:
            continue
        accepts = _accepts(rule.constants, rule.predicate, controller, 0)
        if accepts is False:
            continue
        path = rule.constants.text(rule.prefix) if accepts and rule.prefix else None
        if path is not None:
            return Prefix(path)
        message = f"{owner.simple_name} changes request paths at run time, in a way that we cannot follow."
        remedy = "Paths are listed as the controllers declare them; the real ones may differ."
        problem = Problem("custom-handler-mapping", message, remedy, owner.file.path, rule.line)
        return Prefix(rewritten_by=owner.name, problem=problem)
    return Prefix()


@cached_until_edit
def _all_rules(index: Index) -> list[_Rule]:
    rules: list[_Rule] = []
    for owner in dict.fromkeys(index.classes(keys.PATH_PREFIX) + index.classes(keys.HANDLER_MAPPING)):
        index.depend_on_text(owner.file)
        for method in owner.declaration.methods:
            rules += _rules_in_method(index, owner, method)
    return rules


def _rules_in_method(index: Index, owner: JavaClass, method: Method) -> Iterator[_Rule]:
    body_text = owner.file.source[slice(*method.body_bytes)]
    if _overrides_handler_mapping(owner, method) or _holds_anonymous_handler_mapping(body_text):
        yield _Rule(Constants(index, owner), method.name_span.line)
    elif b"PathPrefix" in body_text:
        body = owner.file.body_of(method)
        constants = Constants(index, owner, local_variables(body))
        for code in body.walk():
            if code.kind == "call":
                yield from _rules_in_call(constants, code)


def _overrides_handler_mapping(owner: JavaClass, method: Method) -> bool:
    is_handler_mapping = any(each.name.endswith(_HANDLER_MAPPING) for each in owner.declaration.supertypes)
    return is_handler_mapping and method.name in _REWRITING_METHODS


def _holds_anonymous_handler_mapping(body_text: bytes) -> bool:
    if _HANDLER_MAPPING.encode() not in body_text:
        return False
    signatures = [f"{name}({parameter}" for name in _REWRITING_METHODS for parameter in ("Method", "Object")]
    return any(signature.encode() in body_text for signature in signatures)


def _rules_in_call(constants: Constants, call: Code) -> list[_Rule]:
    if call.text == "addPathPrefix" and len(call.parts) == 2:
        return [_Rule(constants, call.line, prefix=call.parts[0], predicate=call.parts[1])]
    if call.text != "setPathPrefixes" or not call.parts:
        return []
    argument = constants.definition(call.parts[0]).code
    if argument.kind == "call" and argument.text in ("of", "singletonMap"):
        entries = zip(argument.parts[::2], argument.parts[1::2], strict=False)
        return [_Rule(constants, call.line, prefix, predicate) for prefix, predicate in entries]
    return [_Rule(constants, call.line)]


def _accepts(constants: Constants, predicate: Code | None, controller: JavaClass, depth: int) -> bool | None:
    if predicate is None or depth > _MAX_PREDICATE_DEPTH:
        return None
    constants, code = constants.definition(predicate)

    def evaluate(part: Code | None) -> bool | None:
        return _accepts(constants, part, controller, depth + 1)

    match code.kind, code.text:
        case "literal", "true" | "false":
            return code.text == "true"
        case (("lambda" | "return"), _):
            return evaluate(code.target)
        case "block", _ if len(code.parts) == 1:
            return evaluate(code.parts[0])
        case ("operation", "!") | ("call", "negate"):
            result = evaluate(code.parts[0] if code.parts else code.target)
            return None if result is None else not result
        case "operation", "&&":
            return _all_hold(map(evaluate, code.parts))
        case "operation", "||":
            return _any_holds(map(evaluate, code.parts))
        case "call", "and":
            return _all_hold(map(evaluate, (code.target, *code.parts)))
        case "call", "or":
            return _any_holds(map(evaluate, (code.target, *code.parts)))
        case "call", "build":  # a HandlerTypePredicate accepts what any of its selectors does, or all if it has none
            selectors = [link for link in code.chain().links if link.parts]
            return _any_holds(_selects(constants, each, controller) for each in selectors) if selectors else True
        case "call", _:
            return _selects(constants, code, controller)
    return None


def _any_holds(results: Iterable[bool | None]) -> bool | None:
    distinct = set(results)
    if True in distinct:
        return True
    return None if None in distinct else False


def _all_hold(results: Iterable[bool | None]) -> bool | None:
    distinct = set(results)
    if False in distinct:
        return False
    return None if None in distinct else True


def _selects(constants: Constants, call: Code, controller: JavaClass) -> bool | None:
    """Evaluates one selector of a HandlerTypePredicate, or one test on the controller's Class object."""
    index = constants.index
    selector = call.text.removeprefix("for").lower()
    if selector == "anyhandlertype":
        return True
    class_names = [part.type.name for part in call.parts if part.kind == "class" and part.type]
    texts = [text for text in map(constants.text, call.parts) if text is not None]
    if not call.parts or len(class_names) + len(texts) != len(call.parts):
        return None
    classes = [found for name in class_names if (found := resolve_class(index, constants.scope, name))]
    if selector in ("annotation", "isannotationpresent"):
        return _is_annotated(index, controller, class_names, is_merged=selector == "annotation")
    if selector in ("basepackage", "basepackageclass"):
        packages = texts + [each.file.facts.package for each in classes]
        return any(controller.name.startswith(package.rstrip(".") + ".") for package in packages)
    if selector == "assignabletype":
        return any(each in ancestry(index, controller) for each in classes)
    tested = _tested_name(call, controller)
    if tested and texts and call.text in _STRING_TESTS:
        return _STRING_TESTS[call.text](tested, texts[0])
    return None


def _is_annotated(index: Index, controller: JavaClass, names: list[str], *, is_merged: bool) -> bool:
    """Spring's selector also sees composed and inherited annotations. `Class.isAnnotationPresent` does not."""
    wanted = {simple_name(name) for name in names}
    if any(each.simple_name in wanted for each in controller.declaration.annotations):
        return True
    if "Controller" in wanted:
        wanted.add("RestController")
    return is_merged and in_ancestry(index, controller, wanted) is not None


def _tested_name(call: Code, controller: JavaClass) -> str | None:
    """The receiver of `startsWith` in code such as `type.getPackageName().startsWith(...)`."""
    match [link.text for link in call.chain().links[:-1]]:
        case ["getPackageName"] | ["getPackage", "getName"]:
            return controller.file.facts.package
        case ["getName"]:
            return controller.name
        case ["getSimpleName"]:
            return controller.simple_name
    return None
