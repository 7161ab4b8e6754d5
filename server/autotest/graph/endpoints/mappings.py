"""Annotated endpoints, by the rules of Spring's RequestMappingHandlerMapping."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from autotest.graph.endpoints.paths import join_paths
from autotest.graph.endpoints.prefixes import Prefix, prefix_of
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.settings import resolve_placeholders
from autotest.graph.types.annotations import (
    SPRING,
    STEREOTYPES,
    Applied,
    as_written,
    find_annotation,
    in_ancestry,
    on_class,
)
from autotest.graph.types.constants import Constants
from autotest.graph.types.resolved import Member, erased_signature, methods_of, type_of
from autotest.model.code_tree import Code
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Problem

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE")
CONTROLLERS = ("Controller", "RestController")
_MAPPINGS = {f"{verb.title()}{style}": verb for verb in VERBS[:5] for style in ("Mapping", "Exchange")} | dict.fromkeys(
    ("RequestMapping", "HttpExchange"), ""
)


class UrlPath(NamedTuple):
    text: str
    unresolved: str | None = None


def read_path(constants: Constants, code: Code, module: str) -> UrlPath:
    """What is not known stays in the path as `${...}`, so that it can never pass for a real one."""
    if (text := constants.text(code)) is not None:
        return _with_settings(constants.index, module, text)
    if code.kind == "operation" and code.text == "+":
        pieces = [read_path(constants, part, module) for part in code.parts]
        return UrlPath("".join(piece.text for piece in pieces), _first_unresolved(*pieces) or str(code))
    return UrlPath(f"${{{code}}}", str(code))


def join(outer: UrlPath, inner: UrlPath) -> UrlPath:
    return UrlPath(join_paths(outer.text, inner.text), _first_unresolved(outer, inner))


def is_controller(index: Index, candidate: JavaClass) -> bool:
    if not candidate.is_concrete or not on_class(index, candidate, STEREOTYPES):
        return False
    if candidate.outer and "static" not in candidate.declaration.modifiers and candidate.declaration.kind == "class":
        return False  # component scanning leaves out inner classes
    # Up to Spring 5, a mapping on the class made any bean a controller.
    is_old = (candidate.file.module.boot_version or "").startswith(("1.", "2."))
    return (
        in_ancestry(index, candidate, (*CONTROLLERS, "RequestMapping") if is_old else CONTROLLERS, SPRING) is not None
    )


def mapping_of(index: Index, declarations: list[Member]) -> Applied | None:
    """The mapping on a method, or else on the nearest method that it overrides."""
    found = (find_annotation(index, owner, method.annotations, _MAPPINGS, SPRING) for owner, method, _ in declarations)
    return next(filter(None, found), None)


def conditions_of(index: Index, owner: JavaClass) -> tuple[str, ...]:
    guards = [each for each in owner.declaration.annotations if each.simple_name.startswith(("Conditional", "Profile"))]
    return tuple(str(as_written(index, owner, each)) for each in guards)


def annotated_endpoints(index: Index, controller: JavaClass) -> Iterator[Endpoint | Problem]:
    module = controller.file.module
    shared = in_ancestry(index, controller, _MAPPINGS, SPRING)
    prefix = prefix_of(index, controller)
    if prefix.problem:
        yield prefix.problem
    bases = [join(_with_settings(index, module.name, prefix.path), path) for path in _paths(shared, module.name)]
    conditions = conditions_of(index, controller)
    for declarations in methods_of(index, type_of(controller)):
        if mapping := mapping_of(index, declarations):
            paths = [join(*pair) for pair in product(bases, _paths(mapping, module.name))]
            yield from _endpoints(index, controller, declarations[0], (shared, mapping), paths, prefix, conditions)


def _endpoints(
    index: Index,
    controller: JavaClass,
    handler: Member,
    mappings: tuple[Applied | None, Applied],
    paths: list[UrlPath],
    prefix: Prefix,
    conditions: tuple[str, ...],
) -> Iterator[Endpoint]:
    index.text_of(handler.owner.file)
    present = [mapping for mapping in mappings if mapping]

    def added(name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for mapping in present for text in mapping.texts(name)))

    def nearest(*names: str) -> tuple[str, ...]:
        return next(filter(None, (mapping.texts(*names) for mapping in reversed(present))), ())

    verbs = dict.fromkeys(verb for mapping in present for verb in _verbs(mapping))
    for verb, path in product(verbs or ["ANY"], dict.fromkeys(paths)):
        yield Endpoint(
            verb=verb,
            path=path.text or "/",
            controller=controller.name,
            method=handler.method.name,
            module=controller.file.module.name,
            file=handler.owner.file.path,
            line=handler.method.name_span.line,
            declaring_class=handler.owner.name,
            parameter_types=erased_signature(handler),
            params=added("params"),
            headers=added("headers"),
            consumes=nearest("consumes", "contentType"),
            produces=nearest("produces", "accept"),
            unresolved=path.unresolved,
            controller_file=controller.file.path,
            version="".join(nearest("version")),
            conditions=conditions,
            in_build=controller.file.module.in_build,
            rewritten_by=prefix.rewritten_by,
        )


def _verbs(mapping: Applied) -> tuple[str, ...]:
    if verb := _MAPPINGS[mapping.name]:
        return (verb,)
    return tuple(word.upper() for word in mapping.words("method") if word.upper() in VERBS)


def _paths(mapping: Applied | None, module: str) -> list[UrlPath]:
    elements = mapping.elements("path", "value", "url") if mapping else []
    return [read_path(constants, code, module) for constants, code in elements] or [UrlPath("")]


def _with_settings(index: Index, module: str, text: str) -> UrlPath:
    text = resolve_placeholders(index, module, text)
    start = max(text.find("${"), text.find("#{"))
    return UrlPath(text, text[start : text.find("}", start) + 1 or None] if start >= 0 else None)


def _first_unresolved(*paths: UrlPath) -> str | None:
    return next((path.unresolved for path in paths if path.unresolved), None)
