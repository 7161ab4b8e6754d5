"""Finds an endpoint's inputs: the parameters that Spring binds, and what its code takes from the request by hand."""

import dataclasses
import functools
import itertools
from dataclasses import dataclass, field

from autotest.jvm import kotlin
from autotest.jvm.classes import Annotations, Instruction, InstructionKind, Variable
from autotest.libraries import known
from autotest.model.java_types import ARRAY, STRING, JavaType, decapitalized
from autotest.search import examples, name_guesses
from autotest.search.core.case import Option, Shape, Slot
from autotest.search.core.context import SearchContext
from autotest.search.core.exported_handlers import item_links
from autotest.search.core.handler import Handler
from autotest.search.inputs.bodies import JSON_PATCH, patch_type, patched_class
from autotest.search.inputs.constraint_annotations import pattern_annotation
from autotest.search.inputs.ids import subject_of_path
from autotest.search.inputs.json_patch import RequestPatch
from autotest.search.inputs.kinds import InputName, Place, ValueKind
from autotest.search.inputs.options import mistake
from autotest.search.inputs.request import PATH_VARIABLE
from autotest.search.inputs.request_spec import VALID, BindingRules, RequestValueSpec
from autotest.search.inputs.request_values import RequestMap, RequestValue, request_value
from autotest.search.inputs.resolvers import inputs_for_other_handlers, is_resolved_by_application
from autotest.search.inputs.scalars import scalar_kind, steps_apart
from autotest.search.inputs.scoped_beans import scoped_beans
from autotest.search.inputs.validation_rules import is_marked_valid, is_validated, validation_groups
from autotest.search.mocks.mock_collections import MockMap
from autotest.search.mocks.mock_node import MockValue, MockValueSpec
from autotest.search.mocks.mock_values import MockValueFactory
from autotest.search.words import words_of
from autotest.spring.contexts.levels import ContextLevel

_PLACES_BY_ANNOTATION = {
    "PathVariable": Place.PATH,
    "MatrixVariable": Place.MATRIX,
    "RequestParam": Place.QUERY,
    "RequestHeader": Place.HEADER,
    "CookieValue": Place.COOKIE,
    "RequestPart": Place.PART,
    "SessionAttribute": Place.SESSION,
    "RequestAttribute": Place.ATTRIBUTE,
}
_ATTRIBUTE_PLACES = (Place.SESSION, Place.ATTRIBUTE)
_TYPE_REFERENCE = "org.springframework.core.ParameterizedTypeReference"
_BODY = InputName(Place.BODY, "the body")
_FILE_TYPES = ("MultipartFile", "Part", "FilePart")
_FILE_GETTERS = ("getFile", "getFileNames", "getFileMap")
_TEXT_FILE, _PICTURE = "notes.txt", "photo.png"
_FILE_NAMES = (_TEXT_FILE, _PICTURE, "table.csv", "sheet.xlsx", "README")
_NO_DEFAULT = "\ue000"  # is in Spring's ValueConstants.DEFAULT_NONE
_STREAMS = ("java.io.InputStream", "java.io.Reader")
# Spring supplies parameters of these types itself.
_FRAMEWORKS = ("org.springframework.", "javax.", "jakarta.", "java.io.", "java.security.", "java.util.", "java.time.")


@dataclass(slots=True)
class EndpointInputs:
    """Everything that a request can give to one endpoint, in the order in which it was found."""

    path_patterns: dict[str, str]  # by the name of each path variable; empty for one without a pattern
    values: dict[InputName, RequestValue] = field(default_factory=dict)
    attributes: dict[InputName, MockValue] = field(default_factory=dict)  # Java objects, made as mocks' answers are
    files: dict[str, Slot] = field(default_factory=dict)
    matrix_variables: dict[str, list[str]] = field(default_factory=dict)  # by the path variable that they follow
    patch_type: str | None = None  # the media type of a body that is a patch
    json_root_name: str = ""  # the key to wrap the body in, where the JSON mapper unwraps it


def read_inputs(context: SearchContext, handler: Handler, mock_values: MockValueFactory) -> EndpointInputs:
    """Finds the inputs of the handler and of the code that it reaches."""
    reader = _InputReader(context, handler, mock_values)
    for parameter in handler.parameters:
        reader.read_parameter(parameter)
    reader.read_code()
    return reader.inputs


class _InputReader:
    """Collects inputs. Where two sources name the same value, the first one decides on its type."""

    def __init__(self, context: SearchContext, handler: Handler, mock_values: MockValueFactory) -> None:
        self.inputs = EndpointInputs(path_patterns=dict(PATH_VARIABLE.findall(handler.path)))
        self._context = context
        self._catalog = context.catalog
        self._handler = handler
        self._mock_values = mock_values

    def read_parameter(self, parameter: Variable) -> None:
        annotations = parameter.annotations
        type_name = parameter.type.simple_name
        source = next((name for name in _PLACES_BY_ANNOTATION if annotations.has(name)), "")
        place = _PLACES_BY_ANNOTATION.get(source)
        declared_name = annotations.text(source, "value", "name") if source else ""
        name = declared_name or parameter.name

        if any(part.simple_name in _FILE_TYPES for part in parameter.type.parts()):
            self._add_file(name)
        elif place is not None and place in _ATTRIBUTE_PLACES:
            self._add_attribute(InputName(place, name), parameter.type)
        elif annotations.has("RequestBody") or type_name in ("HttpEntity", "RequestEntity"):
            self._add_body(parameter)
        elif parameter.type.name in _STREAMS and self._handler.is_changing:
            self._add_body(_unannotated(STRING))
        elif place is not None and not declared_name and self._catalog.is_a(parameter.type.name, "Map"):
            if place is Place.QUERY:  # the map takes all parameters
                self._add_value(InputName(Place.FORM, name), parameter)
            elif place is Place.HEADER:
                for key in self._handler.hints.map_keys:
                    self._add_value(InputName(place, key), _unannotated(STRING))
        elif place is not None:
            self._read_annotated(InputName(place, name), source, parameter)
        elif type_name in known.QUERY_OBJECTS and not self._catalog.owns(parameter.type.name):
            for query_name, java_type in known.QUERY_OBJECTS[type_name].items():
                self._add_value(InputName(Place.QUERY, query_name), _unannotated(java_type), is_sent=False)
        elif not is_resolved_by_application(self._catalog, parameter):
            self._read_unannotated(parameter)

    def read_code(self) -> None:
        """Adds what the code takes from the request by hand, and the path's variables that nothing binds."""
        unneeded = inputs_for_other_handlers(self._context, self._handler)
        for name, cast in self._handler.hints.named_inputs.items():
            if name in unneeded:
                continue
            if name.place in _ATTRIBUTE_PLACES:
                self._add_attribute(name, cast or STRING)
            elif name.place is not Place.PATH:
                is_optional = name.place is Place.HEADER and name_guesses.is_transport_header(name.name)
                self._add_value(name, _unannotated(STRING), is_sent=not is_optional)
        self._read_map_from_filter()
        for name, bean in scoped_beans(self._context, self._handler):
            self._add_attribute(name, bean, known_as=decapitalized(bean.simple_name))
            node = self.inputs.attributes[name]
            node.slot = dataclasses.replace(node.slot, options=())  # Spring would make a new one, so it is never null
        self._read_functional_body()
        if not self.inputs.files and self._takes_file_by_hand():
            pairs = self._handler.reach.pairs()
            named = (each.name for each, call in pairs if each.kind is InstructionKind.TEXT and call.name == "getFile")
            self._add_file(next(named, "file"))
        for variable in self.inputs.path_patterns:
            self._add_value(InputName(Place.PATH, variable), _unannotated(STRING))

    def _read_annotated(self, name: InputName, source: str, parameter: Variable) -> None:
        if name.place is Place.PATH and name.name not in self.inputs.path_patterns:
            return  # it belongs to another of the handler's paths
        annotations = parameter.annotations
        if name.place is Place.MATRIX:
            variable = annotations.text(source, "pathVar")
            if variable not in self.inputs.path_patterns:  # then any segment will do
                variable = next(iter(self.inputs.path_patterns), "")
            self.inputs.matrix_variables.setdefault(variable, []).append(name.name)
        has_default = _NO_DEFAULT not in annotations.attribute(source, "defaultValue", _NO_DEFAULT)
        has_default = has_default or annotations.has(kotlin.DEFAULT)
        may_be_missing = has_default or parameter.type.simple_name == "Optional" or annotations.has(kotlin.NULLABLE)
        is_required = annotations.attribute(source, "required", True) and not may_be_missing
        self._add_value(name, parameter, is_required=is_required, is_sent=not has_default or name.place is Place.PATH)

    def _read_unannotated(self, parameter: Variable) -> None:
        """Spring binds a scalar from the query, and any other type as a form."""
        java_type = parameter.type
        if self._is_loaded_by_controller(parameter) or java_type.name == kotlin.CONTINUATION:
            return
        if self._catalog.owns(java_type.name) and self._catalog.is_a(java_type.name, "Authentication"):
            return  # it is the caller
        if self._is_bound_from_one_word(parameter):
            name = parameter.annotations.text("ModelAttribute", "value", "name") or parameter.name
            self._add_value(InputName(Place.QUERY, name), parameter)
        elif self._catalog.owns(java_type.name) or not java_type.name.startswith(_FRAMEWORKS):
            self._add_form(parameter)

    def _is_loaded_by_controller(self, parameter: Variable) -> bool:
        """Beside a validated form may stand an object that a @ModelAttribute method loads, and no client fills."""
        handler = self._handler
        has_form = any(is_marked_valid(other) for other in handler.parameters)
        has_loader = any(method.annotations.has("ModelAttribute") for method in handler.controller.methods)
        return has_form and has_loader and self._catalog.owns(parameter.type.name) and not is_marked_valid(parameter)

    def _is_bound_from_one_word(self, parameter: Variable) -> bool:
        java_type = parameter.type
        if java_type.simple_name in (ARRAY, "Optional"):
            java_type = java_type.argument()
        if scalar_kind(self._catalog, java_type):
            return True
        is_marked_as_form = parameter.annotations.has("ModelAttribute", "Valid")
        return java_type.name in self._context.converted_types and not is_marked_as_form

    def _read_map_from_filter(self) -> None:
        """A filter may well fill an attribute's map with what the request itself holds, so the request holds it too."""
        has_map = any(isinstance(attribute, MockMap) for attribute in self.inputs.attributes.values())
        may_be_filled = has_map and self._handler.hints.map_keys and self._context.plan.has_filters
        if may_be_filled and _BODY not in self.inputs.values:
            name = _BODY if self._handler.is_changing else InputName(Place.FORM, "parameters")
            self._add_value(name, _unannotated(JavaType("java.util.Map")))

    def _read_functional_body(self) -> None:
        """Finds calls such as `request.bodyToMono(Order.class)`."""
        instructions = (each for code in self._handler.reach.methods for each in code.instructions)
        uncast = (each for each in instructions if each.kind is not InstructionKind.CAST)  # Kotlin casts the argument
        for constant, call in itertools.pairwise(uncast):
            takes_body = call.name in ("bodyToMono", "bodyToFlux", "body") and call.owner.endswith("ServerRequest")
            if takes_body and (body := self._type_named_by(constant)):
                if call.name == "bodyToFlux":
                    body = JavaType("java.util.List", (body,))
                self._add_body(dataclasses.replace(_unannotated(body), annotations=VALID))

    def _type_named_by(self, argument: Instruction) -> JavaType | None:
        """Reads a class literal, or a new `ParameterizedTypeReference`, which Kotlin makes of `awaitBody<Order>()`."""
        if argument.kind is InstructionKind.CLASS:
            return JavaType(argument.owner)
        reference = self._catalog.view_as(JavaType(argument.owner), _TYPE_REFERENCE)
        return reference.argument() if reference else None

    def _takes_file_by_hand(self) -> bool:
        calls = self._handler.reach.instructions(InstructionKind.CALL)
        return any(call.name in _FILE_GETTERS and "Multipart" in call.owner for call in calls)

    def _add_form(self, parameter: Variable) -> None:
        java_type = parameter.type
        declared_name = parameter.annotations.text("ModelAttribute", "value", "name")
        attribute = declared_name or decapitalized(java_type.simple_name)
        if self._is_kept_in_session(attribute, java_type):
            self._add_attribute(InputName(Place.SESSION, attribute), java_type)
        self._add_value(InputName(Place.FORM, parameter.name), parameter)
        if info := self._catalog.find(java_type.name):
            for declared in info.fields:
                if declared.type.simple_name in _FILE_TYPES:
                    self._add_file(declared.name)

    def _is_kept_in_session(self, attribute: str, java_type: JavaType) -> bool:
        kept = self._handler.annotations.get("SessionAttributes")
        if kept is None:
            return False
        names = (*kept.get("value", ()), *kept.get("names", ()))
        return attribute in names or java_type.name in kept.get("types", ())

    def _add_body(self, parameter: Variable) -> None:
        self.inputs.patch_type = patch_type(self._catalog, self._handler, parameter.type)
        if self.inputs.patch_type:
            parameter = _unannotated(patched_class(self._catalog, self._handler))
        elif parameter.type == STRING and (parsed := self._class_parsed_from_json()):
            parameter = _unannotated(parsed)
        self._add_value(_BODY, parameter, is_required=True)
        info = self._catalog.find(parameter.type.name)
        if info and self._context.wire.unwraps_root:
            self.inputs.json_root_name = info.annotations.text("JsonRootName") or parameter.type.simple_name

    def _class_parsed_from_json(self) -> JavaType | None:
        for constant, call in self._handler.reach.pairs():
            if constant.kind is InstructionKind.CLASS and name_guesses.parses_json(call.name):
                return JavaType(constant.owner)
        return None

    def _add_value(
        self, name: InputName, parameter: Variable, *, is_required: bool = False, is_sent: bool = True
    ) -> None:
        if name in self.inputs.values:
            return
        annotations = parameter.annotations
        if name.place is Place.PATH and (pattern := self.inputs.path_patterns[name.name]):
            annotations = annotations.joined(Annotations([pattern_annotation(pattern)]))
        earlier = {each.name: node.spec.type for each, node in self.inputs.values.items()}
        spec = RequestValueSpec(
            path=(Place.BODY,) if name.place is Place.BODY else (name.place, name.name),
            name=name.name,
            type=parameter.type,
            annotations=annotations,
            element_annotations=parameter.element_annotations,
            is_enforced=is_validated(self._catalog, self._handler, name.place, parameter),
            is_sent=is_sent,
            is_required=is_required,
            step=steps_apart(self._catalog, earlier | {name.name: parameter.type}, is_stored=False).get(name.name, 0),
        )
        is_patch = name == _BODY and self.inputs.patch_type == JSON_PATCH
        node = (RequestPatch if is_patch else request_value)(self._binding_rules(name.place, parameter), spec)
        if name.place is Place.FORM and isinstance(node, RequestMap):
            node.slot = dataclasses.replace(node.slot, options=())  # only its fields can be missing or empty
        self.inputs.values[name] = node

    @functools.cached_property
    def _subject(self) -> str:
        return subject_of_path(self._catalog, self._handler.path, self._handler.controller.name)

    def _binding_rules(self, place: Place, parameter: Variable) -> BindingRules:
        handler = self._handler
        links = item_links(self._catalog, handler.controller, handler.endpoint) if handler.endpoint.is_exported else {}
        return BindingRules(
            catalog=self._catalog,
            wire=self._context.wire,
            hints=self._handler.hints,
            examples=self._context.module.settings.examples,
            converted_types=self._context.converted_types,
            verb=self._handler.verb,
            is_json=place in (Place.BODY, Place.PART),
            groups=validation_groups(self._catalog, self._handler, place, parameter),
            has_database=self._context.plan.level is ContextLevel.APPLICATION,
            subject=self._subject,
            item_links=links,
        )

    def _add_attribute(self, name: InputName, java_type: JavaType, known_as: str = "") -> None:
        label = f"the {words_of(known_as)}" if known_as else f"the {name.place} value {name.name}"
        own_name = known_as or name.name
        spec = MockValueSpec(path=(name.place, own_name), label=label, name=own_name, type=java_type)
        node = self.inputs.attributes.setdefault(name, self._mock_values.create(spec))
        if not known_as:
            missing = f"the {'session' if name.place is Place.SESSION else 'request'} has no {name.name}"
            node.slot = dataclasses.replace(node.slot, meaning=lambda value: missing if value is Shape.NULL else "")

    def _add_file(self, name: str) -> None:
        is_picture = any(map(examples.is_picture, words_of(f"{name} {self._handler.method.name}").split()))
        usual = _PICTURE if is_picture else _TEXT_FILE
        options = (
            Option(Shape.EMPTY, "is empty"),
            *(Option(other, f"is named {other}") for other in _FILE_NAMES if other != usual),
            Option("", "has no name"),
            mistake(Shape.ABSENT, "is missing"),
        )
        self.inputs.files[name] = Slot(
            path=(Place.FILE, name),
            label=name,
            origin="request",
            kind=ValueKind.TEXT,
            default=usual,
            options=options,
            is_identifier=name_guesses.is_identifier(name),
        )


def _unannotated(java_type: JavaType) -> Variable:
    return Variable("", java_type, Annotations(), Annotations(), java_type.erased)
