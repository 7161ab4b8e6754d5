"""An endpoint's compiled handler, and the code that it reaches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotations, ClassInfo, Code, InstructionKind, Method, Variable
from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Static
from autotest.search.core.context import SearchContext
from autotest.search.core.exported_handlers import ENTRY_POINT, exported_method
from autotest.search.core.kotlin_limits import kotlin_obstacle
from autotest.search.core.kotlin_routes import route_lambda
from autotest.search.dates.date_use import read_date_use
from autotest.search.inputs.code_hints import CodeHints, gather_code_hints
from autotest.spring.access_rules import deciding_code
from autotest.spring.reach import Reach

_NAMED_INPUTS = ("PathVariable", "RequestParam", "RequestHeader", "CookieValue", "RequestAttribute", "SessionAttribute")
_CHANGING_VERBS = ("POST", "PUT", "PATCH", "DELETE")


class NotMapped(Exception):
    """The open context does not route to the endpoint."""


class NotForJava(NotMapped):
    """A test that is written in Java cannot test this Kotlin endpoint."""


@dataclass(frozen=True, slots=True)
class Handler:
    """What the compiled classes and the open context say about an endpoint that was found in the source."""

    endpoint: Endpoint
    verb: str  # never ANY
    path: str  # as the context maps it
    controller: ClassInfo
    method: Method
    annotations: Annotations  # the method's and the class's, with those of what they override
    parameters: tuple[Variable, ...]  # its own, then those of the controller's @ModelAttribute methods
    reach: Reach
    hints: CodeHints
    kotlin_lambda: Code | None = None  # of a route that `method` only declares

    @property
    def entry_point(self) -> str:
        """The method that a request must reach. For a route with an inline handler, any lambda of its method."""
        method = self.method
        if self.endpoint.is_exported:
            return ENTRY_POINT
        if self.kotlin_lambda:
            return f"{self.kotlin_lambda.owner}.{self.kotlin_lambda.name}"
        if method.returns.simple_name == "RouterFunction":
            return f"{method.owner}.lambda${method.name}$"
        return f"{method.owner}.{method.name}"

    @property
    def is_changing(self) -> bool:
        """Whether its verb is one that changes something."""
        return self.verb in _CHANGING_VERBS


def read_handler(context: SearchContext, endpoint: Endpoint) -> Handler:
    """Raises `NotMapped` if the compiled classes or the open context lack the endpoint."""
    catalog = context.catalog
    owner = endpoint.declaring_class if endpoint.is_functional and endpoint.declaring_class else endpoint.controller
    controller = catalog.find(owner)
    declarations = _declarations(controller, endpoint) if controller else []
    if controller and endpoint.is_exported:
        declarations = [exported_method(catalog, controller, endpoint)]
    if controller is None or not declarations:
        raise NotMapped(f"The compiled classes have no method {endpoint.method} in {owner}.")
    method = declarations[0]

    preparing_methods = _preparing_methods(catalog, controller, declarations)
    parameters = list(method.parameters) if endpoint.is_exported else _parameters(catalog, declarations)
    for preparing in preparing_methods:
        parameters += [each for each in _parameters(catalog, [preparing]) if each.annotations.has(*_NAMED_INPUTS)]
    kotlin_lambda = _kotlin_lambda(catalog, controller, method, endpoint)
    bodies = [kotlin_lambda or catalog.code_of(method), *map(catalog.code_of, preparing_methods)]
    annotations = _annotations(catalog, controller, declarations)
    bodies += [code for code in deciding_code(context.module.beans, annotations) if not context.is_mocked(code.owner)]
    unrelated = context.module.beans.unrelated_to(endpoint.controller)
    reach = Reach(catalog, [code for code in bodies if code], context.is_mocked, unrelated)
    if obstacle := kotlin_obstacle(controller, reach, context.is_mocked):
        raise NotForJava(obstacle)
    hints = gather_code_hints(catalog, reach, context.web_reach)
    dates = read_date_use(
        catalog, reach, context.web_reach, parameters, today=_today(context), can_set_clock=bool(context.plan.clocks)
    )
    return Handler(
        endpoint=endpoint,
        verb=_verb(endpoint, parameters, reach),
        path=_mapped_path(context, endpoint, method),
        controller=controller,
        method=method,
        annotations=annotations,
        parameters=tuple(parameters),
        reach=reach,
        hints=replace(hints, dates=dates),
        kotlin_lambda=kotlin_lambda,
    )


def _kotlin_lambda(catalog: Catalog, controller: ClassInfo, method: Method, endpoint: Endpoint) -> Code | None:
    takes_request = any(each.type.simple_name == "ServerRequest" for each in method.parameters)
    if takes_request or not endpoint.is_functional or not kotlin.is_kotlin(controller):
        return None
    return route_lambda(catalog, method, endpoint.line)


def _today(context: SearchContext) -> date:
    """The worker's, whose time zone need not be ours."""
    today = context.executor.evaluate(Static("java.time.LocalDate", "now"))
    return date.fromisoformat(today.text) if today and today.text else date.today()


def _declarations(controller: ClassInfo, endpoint: Endpoint) -> list[Method]:
    """Returns the endpoint's method, then those that it overrides. Of overloads, takes the one most like the source."""
    overloads = controller.methods_named(endpoint.method)
    if not overloads and kotlin.is_kotlin(controller):
        overloads = [each for each in controller.methods if kotlin.source_name(each.name) == endpoint.method]
    if not overloads:
        return []
    # Simple names without type arguments or brackets, since the source need not qualify its types.
    wanted = [re.sub(r"\W.*", "", name.rpartition(".")[2]) for name in endpoint.parameter_types]

    def likeness(method: Method) -> tuple[bool, int]:
        names = [re.sub(r".*[.$]|\[\]", "", parameter.type.erased) for parameter in method.parameters]
        return len(names) == len(wanted), sum(name == other for name, other in zip(names, wanted, strict=False))

    types = [parameter.type for parameter in max(overloads, key=likeness).parameters]
    return [method for method in overloads if [parameter.type for parameter in method.parameters] == types]


def _annotations(catalog: Catalog, controller: ClassInfo, declarations: Sequence[Method]) -> Annotations:
    annotations = Annotations()
    for method in declarations:
        annotations = annotations.joined(method.annotations)
    for name in controller.supertypes:
        if catalog.owns(name) and (supertype := catalog.find(name)):
            annotations = annotations.joined(supertype.annotations)
    return catalog.expanded(annotations)


def _preparing_methods(catalog: Catalog, controller: ClassInfo, declarations: Sequence[Method]) -> list[Method]:
    """Returns the controller's methods that Spring calls before each of its handlers."""
    return [
        method
        for method in controller.methods
        if method.annotations.has("ModelAttribute", "InitBinder")
        and method not in declarations
        and not catalog.expanded(method.annotations).has("RequestMapping")
    ]


def _parameters(catalog: Catalog, declarations: Sequence[Method]) -> list[Variable]:
    """Returns a method's parameters, each with its name and with the annotations of all of its declarations."""
    parameters = []
    for index, name in enumerate(catalog.parameter_names(declarations[0])):
        annotations = Annotations()
        element_annotations = Annotations()
        for method in declarations:
            annotations = annotations.joined(method.parameters[index].annotations)
            element_annotations = element_annotations.joined(method.parameters[index].element_annotations)
        own = declarations[0].parameters[index]
        parameters.append(Variable(name, own.type.concrete(), annotations, element_annotations, own.erased))
    return parameters


def _verb(endpoint: Endpoint, parameters: Sequence[Variable], reach: Reach) -> str:
    if endpoint.verb != "ANY":
        return endpoint.verb
    types = [part.name for parameter in parameters for part in parameter.type.parts()]
    types += [call.owner for call in reach.instructions(InstructionKind.CALL)]
    has_body = any(parameter.annotations.has("RequestBody") for parameter in parameters)
    return "POST" if has_body or any(".multipart.Multipart" in name for name in types) else "GET"


def _mapped_path(context: SearchContext, endpoint: Endpoint, method: Method) -> str:
    """A handler mapping of the project's own may have put a prefix before the path that the source shows."""
    if (
        endpoint.is_functional
        or context.routes is None
        or context.module.web.is_served_by_data_rest(endpoint.controller)
    ):
        return endpoint.path
    paths = context.routes.get((endpoint.controller, method.name))
    if not paths:
        if any(controller == endpoint.controller for controller, _ in context.routes):
            raise NotMapped(f"The project's own handler mapping leaves out {endpoint.method}.")
        raise NotMapped(f"The test context maps no path to {endpoint.method}.")
    if endpoint.path in paths:
        return endpoint.path
    return max(sorted(paths), key=lambda path: path.endswith(endpoint.path))
