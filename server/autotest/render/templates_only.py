"""Disabled test templates from the code graph alone, for a machine with no JDK or no Maven.

Each template gets its controller from a nested class, not from the test class's context. So one that the user has
completed keeps working when a real run later gives the class another context.
"""

import html
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from autotest.build.maven.toolkit import Toolkit, toolkit_of
from autotest.graph.calls.injection import injection_into
from autotest.graph.calls.reach import controller_of
from autotest.graph.explanation import explain
from autotest.graph.index.sources import JavaClass
from autotest.graph.project import ProjectGraph
from autotest.graph.types.resolved import fields_of, resolve_type, type_of
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.results import EndpointResult, HttpRequest, Reason
from autotest.model.test_naming import TestNaming
from autotest.render.junit.template_requests import guess_request
from autotest.render.merge.merging import merge
from autotest.render.merge.plan import UNVERIFIED
from autotest.render.source_style import detect_style

_RUN_FOR_REAL = "Install a JDK and Maven and run the audit again: verified tests replace the unedited templates."
_JUNIT_4 = ("org.junit.Ignore", "org.junit.Test")
_JUNIT_5 = ("org.junit.jupiter.api.Disabled", "org.junit.jupiter.api.DisplayName", "org.junit.jupiter.api.Test")
_LIBRARIES = (
    "java.net.URI",
    "org.mockito.InjectMocks",
    "org.mockito.Mock",
    "org.mockito.MockitoAnnotations",
    "org.springframework.test.web.reactive.server.WebTestClient",
    "org.springframework.test.web.servlet.MockMvc",
    "org.springframework.test.web.servlet.setup.MockMvcBuilders",
    "reactor.core.publisher.Mono",
)
_VERBS = ("delete", "get", "head", "options", "patch", "post", "put")
_STATIC_IMPORTS = (
    *(f"org.springframework.test.web.servlet.request.MockMvcRequestBuilders.{verb}" for verb in _VERBS),
    "org.springframework.test.web.servlet.result.MockMvcResultMatchers.status",
)


@dataclass(slots=True)
class Templates:
    files: dict[str, str] = field(default_factory=dict)  # merged with what was there; safe to write
    held: dict[str, str] = field(default_factory=dict)  # might break the build, so they belong in the report folder
    endpoints: list[EndpointResult] = field(default_factory=list)  # all `unverified`


def write_templates(
    graph: ProjectGraph, endpoints: Sequence[Endpoint], read_file: Callable[[str], str | None]
) -> Templates:
    """`read_file` gives the current text of a test file. Nothing is written to disk."""
    templates = Templates()
    by_controller: dict[JavaClass, list[Endpoint]] = defaultdict(list)
    for endpoint in endpoints:
        controller = controller_of(graph.index, endpoint)
        if controller is None or endpoint.is_functional or endpoint.unresolved or endpoint.verb == "TRACE":
            reason = Reason("not-run", "No template can be made for this route without running it.", _RUN_FOR_REAL)
            templates.endpoints.append(EndpointResult(endpoint, "unverified", reason=reason))
        else:
            by_controller[controller].append(endpoint)

    modules = {controller.file.module.name: controller.file.module for controller in by_controller}
    toolkits = {name: toolkit_of(graph.layout, module) for name, module in modules.items()}
    style = detect_style(graph.source_of(controller.file.path) or "" for controller in by_controller)
    for controller, own in by_controller.items():
        template = _TemplateClass(graph, controller, toolkits[controller.file.module.name])
        file, text = template.file, style.apply(template.text(own))
        reason = Reason("not-run", "Only a disabled template was written; nothing was compiled or run.", _RUN_FOR_REAL)
        if obstacle := template.toolkit.obstacle:
            templates.held[file] = merge(None, text).text
            reason = Reason("not-run", f"The template was kept out of the module, as {obstacle}.", _RUN_FOR_REAL)
        else:
            try:
                templates.files[file] = merge(templates.files.get(file) or read_file(file), text).text
            except AutotestError as error:
                reason = Reason(error.code, error.message, error.remedy, file)
        templates.endpoints += [EndpointResult(endpoint, "unverified", reason=reason) for endpoint in own]
    return templates


class _TemplateClass:
    def __init__(self, graph: ProjectGraph, controller: JavaClass, toolkit: Toolkit) -> None:
        self._graph, self._controller, self.toolkit = graph, controller, toolkit
        naming = TestNaming(controller.name)
        # No other package can import from the unnamed one.
        self._package = naming.package(beside_controller=not (_package_of(controller) and _is_public(controller)))
        self._name = naming.simple_name
        self._imports = {
            name.rpartition(".")[2]: name for name in _LIBRARIES + (_JUNIT_4 if toolkit.is_junit4 else _JUNIT_5)
        }
        self._imports |= dict.fromkeys(("Standalone", "Exception", "SuppressWarnings"), "")  # names that are taken

    @property
    def file(self) -> str:
        parts = (self._controller.file.module.test_folders[0], *self._package.split("."), f"{self._name}.java")
        return "/".join(filter(None, parts))

    def text(self, endpoints: Sequence[Endpoint]) -> str:
        names = self._method_names()
        members = [self._test(endpoint, names[endpoint]) for endpoint in endpoints] + [self._standalone()]
        blocks = [
            f"package {self._package};" if self._package else "",
            "\n".join(f"import static {name};" for name in _STATIC_IMPORTS),
            "\n".join(f"import {name};" for name in sorted(self._imports.values()) if name),
            f"/** {UNVERIFIED}s, written without compiling or running anything. */\n"
            f"{'public ' * self.toolkit.is_junit4}class {self._name} {{",
            *("\n".join(f"    {line}" if line else "" for line in member) for member in members),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n}\n"

    def _method_names(self) -> dict[Endpoint, str]:
        """From all of the controller's endpoints, so that a name does not depend on which of them were selected."""
        own = [each for each in self._graph.endpoints if each.controller == self._controller.name]
        own = [each for each in own if each.module == self._controller.file.module.name]
        handlers = Counter(each.method for each in own)
        names: dict[Endpoint, str] = {}
        for endpoint in own:
            words = re.findall(r"[A-Za-z0-9]+", " ".join((endpoint.label, *endpoint.params, *endpoint.consumes)))
            route = "_" + "".join(map(str.capitalize, words)) if handlers[endpoint.method] > 1 else ""
            name = f"{endpoint.method}{route}_template"
            while name in names.values():
                name += "Again"
            names[endpoint] = name
        return names

    def _test(self, endpoint: Endpoint, name: str) -> list[str]:
        request = guess_request(endpoint, explain(self._graph, endpoint).parameters)
        title = f"{endpoint.label} answers with success"
        why = _quoted(f"{UNVERIFIED}: stub the mocks, then check the request and the answer")
        if self.toolkit.is_junit4:
            javadoc = html.escape(title).replace("*/", "*&#47;").replace("\\", "&#92;").replace("\n", " ")
            head = [f"/** {javadoc} */", "@Test", f"@Ignore({why})", f"public void {name}() throws Exception {{"]
        else:
            head = [
                "@Test",
                f"@Disabled({why})",
                f"@DisplayName({_quoted(title)})",
                f"void {name}() throws Exception {{",
            ]
        first, *chain = _exchange(request) if self.toolkit.is_reactive else _perform(request)
        body = ["Standalone app = new Standalone();", "", first, *(f"        {line}" for line in chain)]
        return [*head, *(f"    {line}" if line else "" for line in body), "}"]

    def _standalone(self) -> list[str]:
        client = "WebTestClient.bindToController" if self.toolkit.is_reactive else "MockMvcBuilders.standaloneSetup"
        controller = self._type_name(self._controller)
        return [
            "private static final class Standalone {",
            *(f"    @Mock {self._type_name(mocked)} {name};" for name, mocked in self._collaborators().items()),
            f"    @InjectMocks {controller} controller;",
            f"    final {'WebTestClient' if self.toolkit.is_reactive else 'MockMvc'} client;",
            "",
            '    @SuppressWarnings("deprecation") // initMocks is in every version of Mockito',
            "    Standalone() {",
            "        MockitoAnnotations.initMocks(this);",
            f"        client = {client}(controller).build();",
            "    }",
            "}",
        ]

    def _collaborators(self) -> dict[str, JavaClass]:
        """Those of the project's own types that the test can name."""
        index, found = self._graph.index, {}
        for holder, variable, bindings in fields_of(index, type_of(self._controller)):
            mocked = resolve_type(index, holder, variable.type, bindings).source
            if mocked is None or not injection_into(index, self._controller, holder, variable.name):
                continue
            is_private = any("private" in each.declaration.modifiers for each in mocked.enclosing())
            if _is_public(mocked) or (_package_of(mocked) == self._package and not is_private):
                found[f"{variable.name}Mock" if variable.name in ("client", "controller") else variable.name] = mocked
        return found

    def _type_name(self, named: JavaClass) -> str:
        simple = named.declaration.simple_name
        path = [each.declaration.simple_name for each in named.enclosing()]
        full = ".".join(filter(None, (_package_of(named), *reversed(path))))
        if not _package_of(named) or self._imports.setdefault(simple, full) != full:
            return full
        if full == f"{self._package}.{simple}":
            self._imports[simple] = ""
        return simple


def _perform(request: HttpRequest) -> list[str]:
    lines = [f"app.client.perform({request.verb.lower()}(URI.create({_quoted(request.url)}))"]
    lines += [f"        .header({_quoted(name)}, {_quoted(value)})" for name, value in request.headers]
    lines += [f"        .content({_quoted(request.body)})"] if request.body is not None else []
    return [*lines[:-1], lines[-1] + ")", ".andExpect(status().is2xxSuccessful());"]


def _exchange(request: HttpRequest) -> list[str]:
    lines = [f"app.client.{request.verb.lower()}().uri(URI.create({_quoted(request.url)}))"]
    lines += [f".header({_quoted(name)}, {_quoted(value)})" for name, value in request.headers]
    if request.body is not None and request.verb in ("POST", "PUT", "PATCH"):
        lines.append(f".body(Mono.just({_quoted(request.body)}), String.class)")
    return [*lines, ".exchange()", ".expectStatus().is2xxSuccessful();"]


def _quoted(text: str) -> str:
    # JSON's escapes are all Java's too, and a line break never becomes a Unicode escape.
    return json.dumps(text)


def _package_of(named: JavaClass) -> str:
    return named.name.rpartition(".")[0]


def _is_public(named: JavaClass) -> bool:
    return all("public" in each.declaration.modifiers for each in named.enclosing())
