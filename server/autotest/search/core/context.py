"""What all searches in one open Spring context share."""

import functools
from collections.abc import Callable, Iterable, Iterator

from autotest.jvm.classes import Instruction, InstructionKind, Method
from autotest.model.expressions import Expression
from autotest.search.core.coverage_bits import CoverageBits
from autotest.search.core.executor import CaseExecutor
from autotest.search.inputs.wire_format import WireFormat
from autotest.search.mocks.fixtures import Fixtures
from autotest.spring import web_layer
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited

_VALIDATORS = ("javax.validation.ConstraintValidator", "jakarta.validation.ConstraintValidator")
_ACCESS_DECIDERS = (*web_layer.SECURITY_CHAINS, *web_layer.FILTERS, "AuthorizationManager", "AccessDecisionManager")
_FORMATTER = "org.springframework.format.Formatter"
_CONVERTER = "org.springframework.core.convert.converter.Converter"
_FAIL_FAST_SETTINGS = ("failFast", "hibernate.validator.fail_fast")


class SearchContext:
    """An open context: how to run cases in it, which classes are real there, and what that code gives away."""

    def __init__(
        self,
        executor: CaseExecutor,
        module: ModuleModel,
        plan: ContextPlan,
        package: str | None,
        is_generated: Callable[[str], bool],
    ) -> None:
        """`package` is the tests' own where they may use its package-private classes. `is_generated` takes a class."""
        self.executor = executor
        self.module = module
        self.plan = plan
        self.package = package
        self.catalog = module.beans.catalog
        # From the name of the test's field to its type.
        self.mocks = {mock.field: mock.type for mock in (*plan.plain_mocks, *plan.static_mocks)}
        self.spies = {spy.field: spy.type for spy in plan.spies}
        self.fixtures = Fixtures(module.beans, module.dialect.language_level, package, {*self.mocks, *self.spies})
        self.wire = WireFormat(self.catalog, self._text_of)
        self.sign_in_filters = self._own_filters() if plan.has_security_chain else frozenset()
        # Generated code, such as a mapper's null checks, is not worth tests of its own.
        self.coverage_bits = CoverageBits(
            is_ignored=lambda name: self._is_same_for_all_endpoints(name) or is_generated(name),
            is_logic=self._is_controller_or_service,
        )
        self.wants_lines = False  # mapping probes to lines is slow, and only a round that aims at lines needs it
        self._mocked_classes = {java_type.name for java_type in self.mocks.values()}
        products = (product.name for name in plan.beans for product in module.beans.products(name))
        own_products = [name for name in products if self.catalog.owns(name)]
        self._real_classes = {*plan.controllers, *plan.beans, *plan.bound_properties, *own_products}

    def is_mocked(self, name: str) -> bool:
        """Says whether the class's real code does not run here, because it is a mock or was left out."""
        is_left_out = name in self.module.beans.components and name not in self._real_classes
        return name in self._mocked_classes or is_left_out

    @property
    def uses_jakarta(self) -> bool:
        return self.catalog.find("org.springframework.http.HttpStatusCode") is not None  # both came with Spring 6

    def beans_that_are(self, *kinds: str) -> list[str]:
        """Returns the real beans that are, or that make, one of the types with these simple names."""
        return [name for name in self.plan.beans if self.module.web.is_or_makes(name, *kinds)]

    @functools.cached_property
    def web_reach(self) -> Reach:
        """The code that sees a request before its handler does."""
        catalog = self.catalog
        names = self.beans_that_are(*web_layer.BINDERS, *web_layer.CONFIGURERS, "HandlerInterceptor")
        if self.plan.has_filters and not self.module.dialect.has_security:
            names += self.beans_that_are(*web_layer.FILTERS)
        for validator in _VALIDATORS:
            names += catalog.subtypes(validator)
        # A configurer often makes its interceptors and resolvers itself, so that they are no beans.
        made = [each.owner for each in self._instructions_of(names) if each.kind is InstructionKind.NEW]
        names += [
            name for name in made if catalog.owns(name) and catalog.is_a(name, *web_layer.BINDERS, "HandlerInterceptor")
        ]
        return Reach(catalog, (code for name in names for code in code_with_inherited(catalog, name)), self.is_mocked)

    @functools.cached_property
    def security_reach(self) -> Reach:
        """The code that the filter chain may run to decide on a request."""
        names = []
        if self.plan.has_security_chain:
            web = self.module.web
            names = [name for name in sorted(self._real_classes) if web.is_or_makes(name, *_ACCESS_DECIDERS)]
            names += sorted(self.sign_in_filters)
        return Reach(self.catalog, (code for name in names for code in self.catalog.code(name)), self.is_mocked)

    @functools.cached_property
    def converted_types(self) -> frozenset[str]:
        """The types that the project's own formatters and converters make from a request's text."""
        converted = set()
        for name in (*self.catalog.subtypes(_FORMATTER), *self.catalog.subtypes(_CONVERTER)):
            info = self.catalog.find(name)
            supertypes = info.supertypes if info else {}
            if _FORMATTER in supertypes:
                converted.add(supertypes[_FORMATTER].argument(0).name)
            if _CONVERTER in supertypes and supertypes[_CONVERTER].argument(0).simple_name == "String":
                converted.add(supertypes[_CONVERTER].argument(1).name)
        return frozenset(converted)

    @functools.cached_property
    def reports_first_violation_only(self) -> bool:
        return any(instruction.name in _FAIL_FAST_SETTINGS for instruction in self._instructions_of(self.plan.beans))

    @functools.cached_property
    def exception_handlers(self) -> list[Method]:
        handlers = []
        for name in sorted(self._real_classes):
            if info := self.catalog.find(name):
                handlers += [method for method in info.methods if method.annotations.has("ExceptionHandler")]
        return handlers

    @functools.cached_property
    def envelope_classes(self) -> list[str]:
        """The project's own classes with which its exception handlers answer."""
        returned = (part.name for method in self.exception_handlers for part in method.returns.parts())
        return list(dict.fromkeys(name for name in returned if self.catalog.owns(name)))

    @functools.cached_property
    def routes(self) -> dict[tuple[str, str], list[str]] | None:
        """The paths that the context maps, by controller and method; None where it cannot be asked."""
        if self.module.dialect.is_reactive:
            return None
        routes: dict[tuple[str, str], list[str]] = {}
        for route in self.executor.routes():
            paths = [path or "/" for path in route.paths] or ["/"]
            routes.setdefault((route.controller, route.method), []).extend(paths)
        return routes

    def _instructions_of(self, class_names: Iterable[str]) -> Iterator[Instruction]:
        for name in class_names:
            for code in self.catalog.code(name):
                yield from code.instructions

    def _is_controller_or_service(self, name: str) -> bool:
        """A nested class counts as its outer class, and a base class as any of its subclasses."""
        subtypes = self.catalog.subtypes(name.partition("$")[0])
        return any(self.module.beans.annotations(subtype).has("Controller", "Service") for subtype in subtypes)

    def _is_same_for_all_endpoints(self, name: str) -> bool:
        return name in self.sign_in_filters or self.catalog.is_a(name, "JsonSerializer", "ValueSerializer")

    def _own_filters(self) -> frozenset[str]:
        return frozenset(
            header.name
            for header in self.catalog.headers.values()
            if any(parent.endswith(("Filter", "FilterBean")) for parent in header.supertypes)
        )

    def _text_of(self, expression: Expression) -> str | None:
        """Returns the value's text, or its type if it has none."""
        snapshot = self.executor.evaluate(expression)
        if snapshot is None:
            return None
        return snapshot.type if snapshot.text is None else snapshot.text
