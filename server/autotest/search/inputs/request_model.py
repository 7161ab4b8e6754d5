"""The request that a case makes of an endpoint's inputs."""

from collections.abc import Iterator, Sequence

from autotest.jvm.protocol import Response
from autotest.search.core.case import Carried, Case, Shape, Slot
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.inputs.api_versions import api_version
from autotest.search.inputs.bodies import as_json, consumed_type, flattened, has_xml_mapper, put_body
from autotest.search.inputs.conditions import ConditionalHeaders
from autotest.search.inputs.kinds import InputName, Place
from autotest.search.inputs.parameters import read_inputs
from autotest.search.inputs.protobuf import is_message
from autotest.search.inputs.request import JSON, PATH_VARIABLE, Request, SentDate, Upload
from autotest.search.inputs.request_values import Data, ItemLink, RequestValue
from autotest.search.mocks.mock_values import MockValueFactory

_MEDIA_TYPES = {"txt": "text/plain", "png": "image/png", "csv": "text/csv"}


class RequestModel:
    """Lists what a case can change in an endpoint's request, and builds the request of each case."""

    def __init__(self, context: SearchContext, handler: Handler, mock_values: MockValueFactory) -> None:
        self._handler = handler
        self._inputs = read_inputs(context, handler, mock_values)
        self._template = _template(handler.path)
        self._accept = _accepted_type(context, handler)
        self._consumed_type = consumed_type(handler) or self._inputs.patch_type
        self._version = api_version(context, handler)
        self._conditional = ConditionalHeaders()

    def learn(self, response: Response) -> None:
        """Takes note of what a response offers to later requests."""
        if self._handler.verb == "GET":
            self._conditional.learn(response)

    def slots(self, case: Case) -> Iterator[Slot]:
        """The values that are in the case's request, or could be added to it."""
        for value in self._inputs.values.values():
            yield from value.slots(case)
        for attribute in self._inputs.attributes.values():
            yield from attribute.slots(case)
        yield from self._inputs.files.values()
        yield from self._conditional.slots()

    def build(self, case: Case) -> Request:
        """The valid request, with the case's changes."""
        inputs = self._inputs
        request = Request(self._handler.verb, self._template, accept=self._accept, is_multipart=bool(inputs.files))
        for name in inputs.path_patterns:
            value = _with_placeholders(request, inputs.values[InputName(Place.PATH, name)].build(case))
            request.variables.append(_path_variable(value))
            self._put_matrix_variables(request, name, case)
        for input_name, node in inputs.values.items():
            self._put_value(request, input_name, node, case)
        for input_name, attribute in inputs.attributes.items():
            expression = attribute.build(case)
            if expression is not None:
                pairs = request.session if input_name.place is Place.SESSION else request.attributes
                pairs.append((input_name.name, expression))
        for name, slot in inputs.files.items():
            if upload := _upload(name, slot, case):
                request.uploads.append(upload)

        endpoint = self._handler.endpoint
        _meet_conditions(request.query, endpoint.params)
        _meet_conditions(request.headers, endpoint.headers)
        request.headers += self._conditional.headers(case)
        if self._version:
            self._version.put_into(request)
        if request.content_type is None and not request.is_multipart:
            request.content_type = self._consumed_type
        return request

    def _put_matrix_variables(self, request: Request, path_variable: str, case: Case) -> None:
        segment = marker = f"{{{path_variable}}}"
        for name in self._inputs.matrix_variables.get(path_variable, ()):
            value = _with_placeholders(request, self._inputs.values[InputName(Place.MATRIX, name)].build(case))
            for key, text in flattened(name, value):
                segment += f";{key}={{value}}"
                request.variables.append(text)
        request.template = request.template.replace(marker, segment, 1)

    def _put_value(self, request: Request, input_name: InputName, node: RequestValue, case: Case) -> None:
        name = input_name.name
        value = _with_placeholders(request, node.build(case))
        match input_name.place:
            case Place.BODY:
                request.content_type = self._consumed_type
                put_body(request, node, case, value, self._inputs.json_root_name)
            case Place.PART if value is not Shape.ABSENT:
                content = value if isinstance(value, str) else as_json(value)
                request.uploads.append(Upload(field=name, file_name="", media_type=JSON, content=content))
                request.is_multipart = True
            case Place.QUERY:
                request.query += flattened(name, value)
            case Place.FORM:
                request.query += flattened("", value)
            case Place.HEADER:  # a server trims the value, which MockMvc does not
                request.headers += [(header, text.strip(" \t")) for header, text in flattened(name, value)]
            case Place.COOKIE:
                request.cookies += flattened(name, value)


def _with_placeholders(request: Request, value: Data) -> Data:
    if isinstance(value, dict):
        return {name: _with_placeholders(request, member) for name, member in value.items()}
    if isinstance(value, list):
        return [_with_placeholders(request, item) for item in value]
    if isinstance(value, ItemLink):
        return f"{value.start}{_with_placeholders(request, value.key)}"
    if isinstance(value, Carried):
        request.carried[value.placeholder] = value
        return value.placeholder
    return request.placeholder_for(value) if isinstance(value, SentDate) else value


def _template(mapped_path: str) -> str:
    """The path without its variables' patterns, and with a word in place of each wildcard."""
    path = PATH_VARIABLE.sub(r"{\1}", mapped_path)
    return path.replace("**", "any").replace("*", "any").replace("?", "a")


def _accepted_type(context: SearchContext, handler: Handler) -> str | None:
    """JSON, where the answer would otherwise be XML, or would lack the row that Spring Data REST has stored."""
    if handler.endpoint.is_exported:
        return JSON if handler.method.name == "save" else None
    catalog = context.catalog
    produced = handler.endpoint.produces
    for part in handler.method.returns.parts():
        info = catalog.find(part.name) if catalog.owns(part.name) else None
        if info and not is_message(info) and (has_xml_mapper(catalog) or info.annotations.has("XmlRootElement")):
            return JSON if not produced or JSON in produced else None
    return None


def _path_variable(value: Data) -> str | int:
    if type(value) is int:
        return value
    return ",".join(text for _, text in flattened("", value))


def _upload(name: str, slot: Slot, case: Case) -> Upload | None:
    chosen = case.value_of(slot)
    if chosen is Shape.ABSENT:
        return None
    file_name = chosen if isinstance(chosen, str) else str(slot.default)
    extension = file_name.rpartition(".")[2]
    return Upload(
        field=name,
        file_name=file_name,
        media_type=_MEDIA_TYPES.get(extension, "application/octet-stream"),
        content="" if chosen is Shape.EMPTY else "content",
    )


def _meet_conditions(pairs: list[tuple[str, str]], conditions: Sequence[str]) -> None:
    """Changes the parameters or headers to fit a mapping's conditions: `a`, `!a`, `a=b` and `a!=b`."""
    for condition in conditions:
        name, _, value = condition.partition("=")
        is_forbidden = name.startswith("!")
        has_fixed_value = bool(value) and not name.endswith("!")
        if is_forbidden or has_fixed_value:
            pairs[:] = [(key, text) for key, text in pairs if key != name.strip("!")]
        if "!" not in name and all(key != name for key, _ in pairs):
            pairs.append((name, value or "true"))
