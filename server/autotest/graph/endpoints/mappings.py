"""Reads the endpoints of annotated controllers, by the rules of Spring's RequestMappingHandlerMapping."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from autotest.graph.endpoints.data_rest import base_path
from autotest.graph.endpoints.paths import join_paths
from autotest.graph.endpoints.prefixes import prefix_of
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.settings import resolve_placeholders
from autotest.graph.types.annotations import (
    SPRING,
    STEREOTYPES,
    MergedAnnotation,
    as_written,
    in_ancestry,
    on_class,
    on_method,
)
from autotest.graph.types.constants import Constants
from autotest.graph.types.resolved import Member, OverrideChain, erased_signature, methods_of, type_of
from autotest.libraries.known import DATA_REST_CONTROLLERS
from autotest.model.code_tree import Code
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Problem

_VERBS_WITH_OWN_ANNOTATION = ("GET", "POST", "PUT", "PATCH", "DELETE")
VERBS = (*_VERBS_WITH_OWN_ANNOTATION, "HEAD", "OPTIONS", "TRACE")
CONTROLLERS = ("Controller", "RestController", *DATA_REST_CONTROLLERS)
_VERB_BY_ANNOTATION = {
    f"{verb.title()}{style}": verb for verb in _VERBS_WITH_OWN_ANNOTATION for style in ("Mapping", "Exchange")
}
_MAPPINGS = {"RequestMapping", "HttpExchange", *_VERB_BY_ANNOTATION}


class UrlPath(NamedTuple):
    """A path or a part of one. What is not known stays in the text as `${...}`, so it never passes for a real path."""

    text: str
    unresolved: str | None = None  # the first expression whose value is not known

    @classmethod
    def unknown(cls, code: Code) -> "UrlPath":
        return cls(f"${{{code}}}", str(code))

    def joined(self, inner: "UrlPath") -> "UrlPath":
        return UrlPath(join_paths(self.text, inner.text), self.unresolved or inner.unresolved or None)


def read_path(constants: Constants, code: Code, module: str) -> UrlPath:
    """Evaluates a path expression, and fills in its placeholders from the module's settings."""
    text = constants.text(code)
    if text is not None:
        return _with_placeholders_filled(constants.index, module, text)
    if code.kind == "operation" and code.text == "+":
        pieces = [read_path(constants, part, module) for part in code.parts]
        unresolved = next((piece.unresolved for piece in pieces if piece.unresolved), str(code))
        return UrlPath("".join(piece.text for piece in pieces), unresolved)
    return UrlPath.unknown(code)


def is_controller(index: Index, candidate: JavaClass) -> bool:
    """Whether component scanning would find the class, and Spring would look for mappings in it."""
    if not candidate.is_concrete or not on_class(index, candidate, STEREOTYPES.union(DATA_REST_CONTROLLERS)):
        return False
    declaration = candidate.declaration
    if candidate.outer and declaration.kind == "class" and "static" not in declaration.modifiers:
        return False  # component scanning leaves out inner classes
    annotations = list(CONTROLLERS)
    if (candidate.file.module.boot_version or "").startswith(("1.", "2.")):
        annotations.append("RequestMapping")  # up to Spring 5, a mapping on the class made any bean a controller
    return in_ancestry(index, candidate, annotations, SPRING) is not None


def mapping_of(index: Index, chain: OverrideChain) -> MergedAnnotation | None:
    """The mapping on a method, or else on the nearest method that it overrides."""
    for member in chain:
        if mapping := on_method(index, member, _MAPPINGS, SPRING):
            return mapping
    return None


def conditions_of(index: Index, owner: JavaClass) -> tuple[str, ...]:
    """The class's @Profile and @Conditional... annotations, as text."""
    return tuple(
        str(as_written(index, owner, annotation))
        for annotation in owner.declaration.annotations
        if annotation.simple_name.startswith(("Conditional", "Profile"))
    )


def annotated_endpoints(index: Index, controller: JavaClass) -> Iterator[Endpoint | Problem]:
    """Yields one endpoint for each verb and path of each handler, inherited handlers included."""
    reader = _ControllerReader(index, controller)
    if reader.prefix.problem:
        yield reader.prefix.problem
    for chain in methods_of(index, type_of(controller)):
        if mapping := mapping_of(index, chain):
            yield from reader.endpoints_of(chain[0], mapping)


class _ControllerReader:
    """Holds what all the handlers of a controller share."""

    def __init__(self, index: Index, controller: JavaClass) -> None:
        self._index = index
        self._controller = controller
        self._module = controller.file.module
        self._class_mapping = in_ancestry(index, controller, _MAPPINGS, SPRING)
        self._conditions = conditions_of(index, controller)
        self.prefix = prefix_of(index, controller)
        prefix_path = _with_placeholders_filled(index, self._module.name, self.prefix.path)
        if served := on_class(index, controller, DATA_REST_CONTROLLERS):
            prefix_path = UrlPath(join_paths(base_path(index, self._module.name), served.text("path", "value")))
        self._base_paths = [prefix_path.joined(path) for path in self._paths_in(self._class_mapping)]

    def endpoints_of(self, handler: Member, mapping: MergedAnnotation) -> Iterator[Endpoint]:
        self._index.depend_on_text(handler.owner.file)
        mappings = [self._class_mapping, mapping] if self._class_mapping else [mapping]
        verbs = dict.fromkeys(verb for each in mappings for verb in _verbs_in(each))
        paths = dict.fromkeys(base.joined(path) for base, path in product(self._base_paths, self._paths_in(mapping)))
        for verb, path in product(verbs or ["ANY"], paths):
            yield Endpoint(
                verb=verb,
                path=path.text or "/",
                controller=self._controller.name,
                method=handler.method.name,
                module=self._module.name,
                file=handler.owner.file.path,
                line=handler.method.name_span.line,
                declaring_class=handler.owner.name,
                parameter_types=erased_signature(handler),
                params=_from_all(mappings, "params"),
                headers=_from_all(mappings, "headers"),
                consumes=_from_innermost(mappings, "consumes", "contentType"),
                produces=_from_innermost(mappings, "produces", "accept"),
                unresolved=path.unresolved,
                controller_file=self._controller.file.path,
                version="".join(_from_innermost(mappings, "version")),
                conditions=self._conditions,
                in_build=self._module.in_build,
                rewritten_by=self.prefix.rewritten_by,
            )

    def _paths_in(self, mapping: MergedAnnotation | None) -> list[UrlPath]:
        elements = mapping.elements("path", "value", "url") if mapping else []
        return [read_path(constants, code, self._module.name) for constants, code in elements] or [UrlPath("")]


def _from_all(mappings: list[MergedAnnotation], attribute: str) -> tuple[str, ...]:
    """For an attribute where the method's values add to the class's."""
    return tuple(dict.fromkeys(text for mapping in mappings for text in mapping.texts(attribute)))


def _from_innermost(mappings: list[MergedAnnotation], *attributes: str) -> tuple[str, ...]:
    """For an attribute where the method's values replace the class's."""
    for mapping in reversed(mappings):
        if texts := mapping.texts(*attributes):
            return texts
    return ()


def _verbs_in(mapping: MergedAnnotation) -> list[str]:
    if mapping.name in _VERB_BY_ANNOTATION:
        return [_VERB_BY_ANNOTATION[mapping.name]]
    return [name.upper() for name in mapping.simple_names("method") if name.upper() in VERBS]


def _with_placeholders_filled(index: Index, module: str, text: str) -> UrlPath:
    text = resolve_placeholders(index, module, text)
    start = max(text.find("${"), text.find("#{"))
    if start < 0:
        return UrlPath(text)
    expression, closing_brace, _ = text[start:].partition("}")
    return UrlPath(text, unresolved=expression + closing_brace)
