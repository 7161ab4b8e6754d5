"""The source of one controller's disabled test templates.

Each template gets its controller from a nested class, not from the test class's context. So one that the user has
completed keeps working when a real run later gives the class another context.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Sequence

from autotest.build.declared_libraries import DeclaredLibraries
from autotest.graph.calls.injection import injection_into
from autotest.graph.explanation import explain
from autotest.graph.index.sources import JavaClass
from autotest.graph.project import ProjectGraph
from autotest.graph.types.resolved import fields_of, resolve_type, type_of
from autotest.model.endpoint import Endpoint
from autotest.model.java_types import package_of
from autotest.model.results import HttpRequest
from autotest.model.test_naming import TestNaming, qualified_name
from autotest.render.junit.java_text import indented
from autotest.render.junit.template_requests import guess_request
from autotest.render.merge.member_roles import UNVERIFIED

# The class imports all of these; merging drops those that it does not use.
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
_NAMES_IN_USE = ("Standalone", "Exception", "SuppressWarnings")  # a project class of such a name is written in full
_NO_IMPORT = ""


class TemplateClass:
    """Writes the test class that holds a controller's templates."""

    def __init__(self, graph: ProjectGraph, controller: JavaClass, libraries: DeclaredLibraries) -> None:
        self._graph = graph
        self._controller = controller
        self._libraries = libraries
        naming = TestNaming(controller.name)
        # No other package can import from the unnamed one.
        can_be_imported = bool(package_of(controller.name)) and _is_public(controller)
        self._package = naming.package(beside_controller=not can_be_imported)
        self._name = naming.simple_name
        junit = _JUNIT_4 if libraries.is_junit4 else _JUNIT_5
        self._imports = {name.rpartition(".")[2]: name for name in _LIBRARIES + junit}  # by simple name
        self._imports |= dict.fromkeys(_NAMES_IN_USE, _NO_IMPORT)

    @property
    def file(self) -> str:
        test_folder = self._controller.file.module.test_folders[0]
        return TestNaming.file_for(test_folder, qualified_name(self._package, self._name))

    def source(self, endpoints: Sequence[Endpoint]) -> str:
        """The whole file, with one template for each endpoint."""
        names = self._method_names()
        members = [self._test(endpoint, names[endpoint]) for endpoint in endpoints]
        members.append(self._standalone_class())
        modifier = "public " if self._libraries.is_junit4 else ""
        paragraphs = [
            f"package {self._package};" if self._package else "",
            "\n".join(f"import static {name};" for name in _STATIC_IMPORTS),
            "\n".join(f"import {name};" for name in sorted(self._imports.values()) if name != _NO_IMPORT),
            f"/** {UNVERIFIED}s, written without compiling or running anything. */\n{modifier}class {self._name} {{",
            *map(indented, members),
        ]
        return "\n\n".join(filter(None, paragraphs)) + "\n}\n"

    def _method_names(self) -> dict[Endpoint, str]:
        """Names all of the controller's endpoints, so that a name does not depend on which of them were selected."""
        endpoints = [
            each
            for each in self._graph.endpoints
            if each.controller == self._controller.name and each.module == self._controller.file.module.name
        ]
        uses_of_name = Counter(each.method for each in endpoints)
        names: dict[Endpoint, str] = {}
        for endpoint in endpoints:
            name = re.sub(r"[^\w$]", "", endpoint.method)  # Kotlin allows spaces
            if uses_of_name[endpoint.method] > 1:
                words = re.findall(r"[A-Za-z0-9]+", " ".join((endpoint.label, *endpoint.params, *endpoint.consumes)))
                name += "_" + "".join(map(str.capitalize, words))
            name += "_template"
            while name in names.values():
                name += "Again"
            names[endpoint] = name
        return names

    def _test(self, endpoint: Endpoint, name: str) -> str:
        request = guess_request(endpoint, explain(self._graph, endpoint).parameters)
        lines = _web_test_client_lines(request) if self._libraries.is_reactive else _mock_mvc_lines(request)
        body = "Standalone app = new Standalone();\n\n" + "\n        ".join(lines)
        return "\n".join([*self._test_head(endpoint, name), indented(body), "}"])

    def _test_head(self, endpoint: Endpoint, name: str) -> list[str]:
        title = f"{endpoint.label} answers with success"
        why = _quoted(f"{UNVERIFIED}: stub the mocks, then check the request and the answer")
        signature = f"void {name}() throws Exception {{"
        if self._libraries.is_junit4:
            javadoc = html.escape(title).replace("*/", "*&#47;").replace("\\", "&#92;").replace("\n", " ")
            return [f"/** {javadoc} */", "@Test", f"@Ignore({why})", f"public {signature}"]
        return ["@Test", f"@Disabled({why})", f"@DisplayName({_quoted(title)})", signature]

    def _standalone_class(self) -> str:
        """The nested class that builds the controller with mocks, and a client for it."""
        if self._libraries.is_reactive:
            client_type, client_builder = "WebTestClient", "WebTestClient.bindToController"
        else:
            client_type, client_builder = "MockMvc", "MockMvcBuilders.standaloneSetup"
        controller = self._type_name(self._controller)
        lines = [
            "private static final class Standalone {",
            *(f"    @Mock {self._type_name(mocked)} {name};" for name, mocked in self._collaborators().items()),
            f"    @InjectMocks {controller} controller;",
            f"    final {client_type} client;",
            "",
            '    @SuppressWarnings("deprecation") // initMocks is in every version of Mockito',
            "    Standalone() {",
            "        MockitoAnnotations.initMocks(this);",
            f"        client = {client_builder}(controller).build();",
            "    }",
            "}",
        ]
        return "\n".join(lines)

    def _collaborators(self) -> dict[str, JavaClass]:
        """The injected types of the project that the test can name, by the name of their mock."""
        index = self._graph.index
        collaborators = {}
        for holder, variable, bindings in fields_of(index, type_of(self._controller)):
            mocked = resolve_type(index, holder, variable.type, bindings).source
            if mocked is None or not injection_into(index, self._controller, holder, variable.name):
                continue
            if self._can_name(mocked):
                is_taken = variable.name in ("client", "controller")
                collaborators[f"{variable.name}Mock" if is_taken else variable.name] = mocked
        return collaborators

    def _can_name(self, named: JavaClass) -> bool:
        is_private = any("private" in each.declaration.modifiers for each in named.enclosing())
        return _is_public(named) or (package_of(named.name) == self._package and not is_private)

    def _type_name(self, named: JavaClass) -> str:
        """Imports the type and gives its simple name, unless another type has taken that."""
        simple = named.declaration.simple_name
        package = package_of(named.name)
        inside_out = [each.declaration.simple_name for each in named.enclosing()]
        full = qualified_name(package, ".".join(reversed(inside_out)))
        if not package or self._imports.setdefault(simple, full) != full:
            return full
        if full == f"{self._package}.{simple}":
            self._imports[simple] = _NO_IMPORT
        return simple


def _mock_mvc_lines(request: HttpRequest) -> list[str]:
    lines = [f"app.client.perform({request.verb.lower()}(URI.create({_quoted(request.url)}))"]
    lines += [f"        .header({_quoted(name)}, {_quoted(value)})" for name, value in request.headers]
    if request.body is not None:
        lines.append(f"        .content({_quoted(request.body)})")
    lines[-1] += ")"
    return [*lines, ".andExpect(status().is2xxSuccessful());"]


def _web_test_client_lines(request: HttpRequest) -> list[str]:
    lines = [f"app.client.{request.verb.lower()}().uri(URI.create({_quoted(request.url)}))"]
    lines += [f".header({_quoted(name)}, {_quoted(value)})" for name, value in request.headers]
    if request.body is not None and request.verb in ("POST", "PUT", "PATCH"):
        lines.append(f".body(Mono.just({_quoted(request.body)}), String.class)")
    return [*lines, ".exchange()", ".expectStatus().is2xxSuccessful();"]


def _quoted(text: str) -> str:
    # JSON's escapes are all Java's too, and a line break never becomes a Unicode escape.
    return json.dumps(text)


def _is_public(named: JavaClass) -> bool:
    return all("public" in each.declaration.modifiers for each in named.enclosing())
