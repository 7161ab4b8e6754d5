"""An endpoint's inputs, and the request that a case makes of them."""

import dataclasses
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from autotest.jvm.classes import Annotations, Variable
from autotest.model.expressions import Expression
from autotest.model.java_types import STRING, JavaType, decapitalized, simple_name
from autotest.model.results import HttpRequest
from autotest.search.core.case import Case, Option, Shape, Slot
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.inputs.constraints import DEFAULT_GROUP
from autotest.search.inputs.request_values import Data, RequestMap, RequestValue, Setting, Spot, request_value
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.mocks.mock_values import MockMap, MockValue, Site, Store, mock_value

JSON = "application/json"
_VARIABLE = re.compile(r"\{\*?([\w-]+)(?::((?:[^{}]|\{[^{}]*\})*))?\}")
_NAMED_PLACES = {"PathVariable": "path", "RequestParam": "query", "RequestHeader": "header", "CookieValue": "cookie"}
_NAMED_PLACES |= {"RequestPart": "part", "SessionAttribute": "session", "RequestAttribute": "attribute"}
_FILE_TYPES = ("MultipartFile", "Part", "FilePart")
_FILE_NAMES = ("notes.txt", "photo.png", "table.csv", "sheet.xlsx", "README")
_MEDIA_TYPES = {"txt": "text/plain", "png": "image/png", "csv": "text/csv"}
_RESOLVERS = (
    "org.springframework.web.method.support.HandlerMethodArgumentResolver",
    "org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver",
)
_PARSING = re.compile(r"parseObject|readValue|fromJson|toBean")
_NO_DEFAULT = "\ue000"  # is in Spring's ValueConstants.DEFAULT_NONE
_METHOD_VALIDATION = "org.springframework.web.method.annotation.HandlerMethodValidationException"
_FRAMEWORKS = ("org.springframework.", "javax.", "jakarta.", "java.io.", "java.security.", "java.util.", "java.time.")


@dataclass(frozen=True, slots=True)
class Upload:
    field: str
    file_name: str
    media_type: str
    content: str


@dataclass(slots=True)
class Request:
    verb: str
    template: str
    variables: list[str | int] = field(default_factory=list)
    query: list[tuple[str, str]] = field(default_factory=list)
    headers: list[tuple[str, str]] = field(default_factory=list)
    cookies: list[tuple[str, str]] = field(default_factory=list)
    content_type: str | None = None
    accept: str | None = None
    body: str | None = None
    uploads: list[Upload] = field(default_factory=list)
    is_multipart: bool = False
    session: list[tuple[str, Expression]] = field(default_factory=list)
    attributes: list[tuple[str, Expression]] = field(default_factory=list)

    def as_http(self) -> HttpRequest:
        values = iter(self.variables)
        url = _VARIABLE.sub(lambda _: quote(str(next(values)), safe=""), self.template)
        cookies = [("Cookie", "; ".join(map("=".join, self.cookies)))] if self.cookies else []
        types = [
            (name, value) for name, value in (("Content-Type", self.content_type), ("Accept", self.accept)) if value
        ]
        files = tuple((upload.field, upload.file_name) for upload in self.uploads)
        query = "?" + urlencode(self.query) if self.query else ""
        return HttpRequest(self.verb, url + query, (*types, *self.headers, *cookies), self.body, files)


class RequestModel:
    def __init__(self, context: SearchContext, handler: Handler, store: Store) -> None:
        self._context, self._handler, self._store = context, handler, store
        self._setting = Setting(
            context.catalog,
            context.wire,
            handler.hints,
            context.module.settings.examples,
            context.converted_types,
            handler.verb,
            False,
        )
        self._inputs: dict[tuple[str, str], RequestValue] = {}
        self._attributes: dict[tuple[str, str], MockValue] = {}
        self._files: dict[str, Slot] = {}
        self._patterns = dict(_VARIABLE.findall(handler.path))
        self._template = _VARIABLE.sub(r"{\1}", handler.path).replace("**", "any").replace("*", "any").replace("?", "a")
        self._root_name = ""
        for parameter in handler.parameters:
            self._bind(parameter)
        self._add_raw_inputs()
        self._accept = self._accepted_type()

    def slots(self, case: Case) -> Iterator[Slot]:
        for node in self._inputs.values():
            yield from node.slots(case)
        for attribute in self._attributes.values():
            yield from attribute.slots(case)
        yield from self._files.values()

    def build(self, case: Case) -> Request:
        request = Request(self._handler.verb, self._template, accept=self._accept, is_multipart=bool(self._files))
        for name in self._patterns:
            value = self._inputs["path", name].build(case)
            request.variables.append(
                value if type(value) is int else ",".join(text for _, text in _flattened("", value))
            )
        for (place, name), node in self._inputs.items():
            self._put(request, place, name, node, case)
        for (place, name), attribute in self._attributes.items():
            if (expression := attribute.build(case)) is not None:
                (request.session if place == "session" else request.attributes).append((name, expression))
        for name, slot in self._files.items():
            if (chosen := case.value_of(slot)) is not Shape.ABSENT:
                file_name = chosen if isinstance(chosen, str) else str(slot.default)
                media_type = _MEDIA_TYPES.get(file_name.rpartition(".")[2], "application/octet-stream")
                request.uploads.append(Upload(name, file_name, media_type, "" if chosen is Shape.EMPTY else "content"))
        self._meet_conditions(request)
        return request

    def _put(self, request: Request, place: str, name: str, node: RequestValue, case: Case) -> None:
        value = node.build(case)
        if place == "body":
            consumed = next(
                (kind for kind in self._handler.endpoint.consumes if "*" not in kind and "!" not in kind), None
            )
            is_text = node.spot.type == STRING
            request.content_type = consumed or ("text/plain" if is_text else JSON)
            if case.value_of(node.slot) is Shape.MALFORMED:
                request.body = "{"
            elif value is not Shape.ABSENT:
                request.body = str(value) if is_text else _json({self._root_name: value} if self._root_name else value)
        elif place == "part" and value is not Shape.ABSENT:
            request.uploads.append(Upload(name, "", JSON, value if isinstance(value, str) else _json(value)))
            request.is_multipart = True
        elif place != "path":
            pairs = _flattened("" if place == "form" else name, value)
            {"header": request.headers, "cookie": request.cookies}.get(place, request.query).extend(pairs)

    def _meet_conditions(self, request: Request) -> None:
        endpoint = self._handler.endpoint
        for conditions, pairs in ((endpoint.params, request.query), (endpoint.headers, request.headers)):
            for condition in conditions:
                name, _, value = condition.partition("=")
                if name.startswith("!") or (value and not name.endswith("!")):
                    pairs[:] = [pair for pair in pairs if pair[0] != name.strip("!")]
                if "!" not in name and all(pair[0] != name for pair in pairs):
                    pairs.append((name, value or "true"))
        if request.content_type is None and endpoint.consumes and not request.is_multipart:
            request.content_type = next((kind for kind in endpoint.consumes if not re.search("[*!]", kind)), None)

    def _bind(self, parameter: Variable) -> None:
        annotations, java_type = parameter.annotations, parameter.type
        source = next((name for name in _NAMED_PLACES if annotations.has(name)), None)
        name = (source and annotations.text(source, "value", "name")) or parameter.name
        is_map = self._context.catalog.is_a(java_type.name, "Map")
        if any(part.simple_name in _FILE_TYPES for part in java_type.parts()):
            self._add_file(name)
        elif source in ("SessionAttribute", "RequestAttribute"):
            self._add_attribute(_NAMED_PLACES[source], name, java_type)
        elif annotations.has("RequestBody") or java_type.simple_name in ("HttpEntity", "RequestEntity"):
            self._add_body(parameter)
        elif source and is_map and not annotations.text(source, "value", "name"):
            if source == "RequestParam":
                self._add("form", name, parameter)
        elif source:
            declared = annotations.get(source) or {}
            has_default = _NO_DEFAULT not in declared.get("defaultValue", _NO_DEFAULT)
            is_required = declared.get("required", True) and not has_default and java_type.simple_name != "Optional"
            if source != "PathVariable" or name in self._patterns:
                self._add(
                    _NAMED_PLACES[source],
                    name,
                    parameter,
                    is_required,
                    is_sent=not has_default or source == "PathVariable",
                )
        elif java_type.simple_name == "Pageable":
            for query, kind in (("page", "Integer"), ("size", "Integer"), ("sort", "String")):
                self._add("query", query, _plain(JavaType(f"java.lang.{kind}")), is_sent=False)
        elif not self._is_resolved_elsewhere(parameter):
            self._add_implicit(name, parameter)

    def _add_implicit(self, name: str, parameter: Variable) -> None:
        catalog, java_type = self._context.catalog, parameter.type
        has_form = any(other.annotations.has("Valid", "Validated") for other in self._handler.parameters)
        has_loader = any(method.annotations.has("ModelAttribute") for method in self._handler.controller.methods)
        if (
            has_form
            and has_loader
            and catalog.owns(java_type.name)
            and not parameter.annotations.has("Valid", "Validated")
        ):
            return  # beside the form stands what the controller loads by itself, and no client is meant to fill
        word = java_type.argument() if java_type.simple_name in ("[]", "Optional") else java_type
        if (
            scalar_kind(catalog, word)
            or word.name in self._context.converted_types
            and not parameter.annotations.has("ModelAttribute", "Valid")
        ):
            self._add("query", name, parameter)
        elif catalog.owns(java_type.name) or not java_type.name.startswith(_FRAMEWORKS):
            attribute = parameter.annotations.text("ModelAttribute", "value", "name") or decapitalized(
                java_type.simple_name
            )
            kept = self._handler.annotations.get("SessionAttributes") or {}
            if attribute in (*kept.get("value", ()), *kept.get("names", ())) or java_type.name in kept.get("types", ()):
                self._add_attribute("session", attribute, java_type)
            self._add("form", name, parameter)
            info = catalog.find(java_type.name)
            for declared in info.fields if info else ():
                if declared.type.simple_name in _FILE_TYPES:
                    self._add_file(declared.name)

    def _is_resolved_elsewhere(self, parameter: Variable) -> bool:
        if self._context.catalog.expanded(parameter.annotations).has(
            "AuthenticationPrincipal", "Value", "CurrentSecurityContext"
        ):
            return True
        catalog = self._context.catalog
        names = (name for kind in _RESOLVERS for name in catalog.subtypes(kind))
        resolvers = (code for name in names for code in catalog.code(name) if code.name == "supportsParameter")
        supported = {step.owner for code in resolvers for step in code.steps if step.kind == "class"}
        annotations = {annotation["@"] for annotation in parameter.annotations}
        is_by_type = not any(self._context.catalog.is_a(name, "Annotation") for name in supported)
        return bool(annotations & supported) or (is_by_type and parameter.type.name in supported)

    def _add(self, place: str, name: str, parameter: Variable, is_required: bool = False, is_sent: bool = True) -> None:
        if (place, name) in self._inputs:
            return
        annotations = parameter.annotations
        if place == "path" and self._patterns[name]:
            rule = {
                "@": "a.validation.Pattern",
                "regexp": self._patterns[name],
                "flags": [],
                "groups": [],
                "message": "",
            }
            annotations = annotations.joined(Annotations([rule]))
        is_object = place in ("body", "form", "part")
        validates_words = (
            self._handler.annotations.has("Validated") or self._context.catalog.find(_METHOD_VALIDATION) is not None
        )
        is_enforced = annotations.has("Valid", "Validated") if is_object else validates_words
        named = (annotations.get("Validated") or {}).get("value", ())
        groups = tuple(
            simple_name(parent)
            for group in named
            if (info := self._context.catalog.find(group))
            for parent in info.supertypes
        )
        setting = dataclasses.replace(
            self._setting, is_json=place in ("body", "part"), groups=groups or (DEFAULT_GROUP,)
        )
        path = ("body",) if place == "body" else (place, name)
        spot = Spot(
            path,
            name,
            parameter.type,
            annotations,
            parameter.element_annotations,
            is_enforced,
            is_sent,
            True,
            is_required,
        )
        self._inputs[place, name] = node = request_value(setting, spot)
        if place == "form" and isinstance(node, RequestMap):
            node.slot = dataclasses.replace(node.slot, options=())

    def _add_body(self, parameter: Variable) -> None:
        parsed = (
            step for step, call in self._handler.reach.pairs() if step.kind == "class" and _PARSING.fullmatch(call.name)
        )
        if parameter.type == STRING and (target := next(parsed, None)):
            parameter = _plain(JavaType(target.owner))
        self._add("body", "the body", parameter, is_required=True)
        info = self._context.catalog.find(parameter.type.name)
        if info and self._context.wire.unwraps_root:
            self._root_name = info.annotations.text("JsonRootName") or parameter.type.simple_name

    def _add_file(self, name: str) -> None:
        options = [
            Option(Shape.EMPTY, "is empty"),
            Option("", "has no name"),
            Option(Shape.ABSENT, "is missing", is_mistake=True),
        ]
        options += [Option(other, f"is named {other}") for other in _FILE_NAMES[1:]]
        self._files[name] = Slot(("file", name), name, "request", "text", _FILE_NAMES[0], tuple(options))

    def _add_attribute(self, place: str, name: str, java_type: JavaType) -> None:
        site = Site((place, name), f"the {place} value {name}", name, java_type)
        self._attributes.setdefault((place, name), mock_value(self._store, site))

    def _add_raw_inputs(self) -> None:
        """What the code takes from the request by hand, and the path's variables that nothing binds."""
        hints, reach = self._handler.hints, self._handler.reach
        for (place, name), cast in hints.named_inputs.items():
            if place in ("session", "attribute"):
                self._add_attribute(place, name, cast or STRING)
            elif place != "path":
                is_plumbing = place == "header" and re.search(
                    r"(?i)forward|proxy|agent|real-ip|client.ip|requested|accept", name
                )
                self._add(place, name, _plain(STRING), is_sent=not is_plumbing)
        is_map = any(isinstance(attribute, MockMap) for attribute in self._attributes.values())
        if is_map and hints.map_keys and self._context.plan.has_filters and ("body", "the body") not in self._inputs:
            # A filter may well replace the attribute with what the request itself holds.
            untyped = _plain(JavaType("java.util.Map"))
            self._add(*(("body", "the body") if self._handler.is_changing else ("form", "parameters")), untyped)
        for step, call in reach.pairs():
            if (
                step.kind == "class"
                and call.name in ("bodyToMono", "bodyToFlux", "body")
                and call.owner.endswith("ServerRequest")
            ):
                body = (
                    JavaType("java.util.List", (JavaType(step.owner),)) if "Flux" in call.name else JavaType(step.owner)
                )
                self._add_body(dataclasses.replace(_plain(body), annotations=Annotations([{"@": "Valid"}])))
        if not self._files and any(
            step.name in ("getFile", "getFileNames", "getFileMap") and "Multipart" in step.owner
            for step in reach.steps("call")
        ):
            self._add_file("file")
        for name in self._patterns:
            self._add("path", name, _plain(STRING))

    def _accepted_type(self) -> str | None:
        """JSON, where the answer would otherwise be XML."""
        catalog = self._context.catalog
        returned = (catalog.find(part.name) for part in self._handler.method.returns.parts() if catalog.owns(part.name))
        has_xml = catalog.first_present(
            *(f"{home}.dataformat.xml.XmlMapper" for home in ("com.fasterxml.jackson", "tools.jackson"))
        )
        could_be_xml = any(info and (has_xml or info.annotations.has("XmlRootElement")) for info in returned)
        produced = self._handler.endpoint.produces
        return JSON if could_be_xml and (not produced or JSON in produced) else None


def _plain(java_type: JavaType) -> Variable:
    return Variable("", java_type, Annotations(), Annotations(), java_type.erased)


def _json(value: Data) -> str:
    return json.dumps(value, ensure_ascii=False, default=lambda absent: None)


def _flattened(name: str, value: Data) -> Iterator[tuple[str, str]]:
    """As Spring binds it: `a.b`, `a[0].b`, and a repeated name for a list of words."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, member)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _flattened(f"{name}[{index}]" if isinstance(item, dict) else name, item)
    elif value is not None and value is not Shape.ABSENT:
        yield name, str(value).lower() if isinstance(value, bool) else str(value)
