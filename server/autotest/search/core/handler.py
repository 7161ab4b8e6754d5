"""An endpoint's compiled handler, and the code that it reaches."""

import re
from dataclasses import dataclass

from autotest.jvm.classes import Annotations, ClassInfo, Method, Variable
from autotest.model.endpoint import Endpoint
from autotest.search.core.context import SearchContext
from autotest.search.inputs.code_hints import CodeHints, gather_code_hints
from autotest.spring.reach import Reach

_NAMED_INPUTS = ("PathVariable", "RequestParam", "RequestHeader", "CookieValue", "RequestAttribute", "SessionAttribute")


class NotMapped(Exception):
    """The open context does not route to the endpoint."""


@dataclass(frozen=True, slots=True)
class Handler:
    endpoint: Endpoint
    verb: str
    path: str  # as the context maps it
    controller: ClassInfo
    method: Method
    annotations: Annotations  # the method's and the class's, with those of what they override
    parameters: tuple[Variable, ...]  # its own, then those of the controller's @ModelAttribute methods
    reach: Reach
    hints: CodeHints

    @property
    def entry_point(self) -> str:
        """The method that a request must reach. For a route with an inline handler, any lambda of its method."""
        is_router = self.method.returns.simple_name == "RouterFunction"
        return f"{self.method.owner}.{f'lambda${self.method.name}$' if is_router else self.method.name}"

    @property
    def is_changing(self) -> bool:
        return self.verb in ("POST", "PUT", "PATCH", "DELETE")


def read_handler(context: SearchContext, endpoint: Endpoint) -> Handler:
    catalog = context.catalog
    owner = endpoint.declaring_class if endpoint.is_functional and endpoint.declaring_class else endpoint.controller
    controller = catalog.find(owner)
    versions = _versions(controller, endpoint) if controller else []
    if controller is None or not versions:
        raise NotMapped(f"The compiled classes have no method {endpoint.method} in {owner}.")
    method = versions[0]
    annotations = Annotations()
    parents = filter(None, map(catalog.find, filter(catalog.owns, controller.supertypes)))
    for declared in (*(version.annotations for version in versions), *(parent.annotations for parent in parents)):
        annotations = annotations.joined(declared)
    helpers = [m for m in controller.methods if m.annotations.has("ModelAttribute", "InitBinder") and m not in versions]
    helpers = [helper for helper in helpers if not catalog.expanded(helper.annotations).has("RequestMapping")]
    parameters = _parameters(context, versions)
    for helper in helpers:
        parameters += [p for p in _parameters(context, [helper]) if p.annotations.has(*_NAMED_INPUTS)]
    roots = filter(None, map(catalog.code_of, (method, *helpers)))
    reach = Reach(catalog, roots, context.is_mocked, context.module.beans.unrelated_to(endpoint.controller))
    has_body = any(parameter.annotations.has("RequestBody") for parameter in parameters)
    verb = endpoint.verb if endpoint.verb != "ANY" else "POST" if has_body else "GET"
    hints = gather_code_hints(catalog, reach, context.web_reach)
    path = _mapped_path(context, endpoint)
    return Handler(
        endpoint, verb, path, controller, method, catalog.expanded(annotations), tuple(parameters), reach, hints
    )


def _versions(controller: ClassInfo, endpoint: Endpoint) -> list[Method]:
    """The method, then those that it overrides."""
    named = controller.methods_named(endpoint.method)
    wanted = [re.sub(r"\W.*", "", name.rpartition(".")[2]) for name in endpoint.parameter_types]

    def likeness(method: Method) -> tuple[bool, int]:
        names = (re.sub(r".*[.$]|\[\]", "", parameter.type.erased) for parameter in method.parameters)
        return len(method.parameters) == len(wanted), sum(a == b for a, b in zip(names, wanted, strict=False))

    best = max(named, key=likeness, default=None)
    types = best and [parameter.type for parameter in best.parameters]
    return [method for method in named if [parameter.type for parameter in method.parameters] == types]


def _parameters(context: SearchContext, versions: list[Method]) -> list[Variable]:
    merged = []
    for index, name in enumerate(context.catalog.parameter_names(versions[0])):
        own = versions[0].parameters[index]
        annotations, elements = Annotations(), Annotations()
        for version in versions:
            annotations = annotations.joined(version.parameters[index].annotations)
            elements = elements.joined(version.parameters[index].element_annotations)
        merged.append(Variable(name, own.type.concrete(), annotations, elements, own.erased))
    return merged


def _mapped_path(context: SearchContext, endpoint: Endpoint) -> str:
    if endpoint.is_functional or context.routes is None:
        return endpoint.path
    paths = context.routes.get((endpoint.controller, endpoint.method))
    if not paths:
        is_served = any(controller == endpoint.controller for controller, _ in context.routes)
        cause = "The project's own handler mapping leaves out" if is_served else "The test context maps no path to"
        raise NotMapped(f"{cause} {endpoint.method}.")
    return (
        endpoint.path if endpoint.path in paths else max(sorted(paths), key=lambda path: path.endswith(endpoint.path))
    )
