"""An open context, with all that the searches in it share."""

import functools
from collections.abc import Callable

from autotest.jvm.classes import Method
from autotest.model.expressions import Expression
from autotest.search.core.features import Features
from autotest.search.inputs.wire_format import WireFormat
from autotest.search.mocks.fixtures import Fixtures
from autotest.spring import web_layer
from autotest.spring.contexts.live_context import LiveContext
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.contexts.planner import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited

_VALIDATORS = ("javax.validation.ConstraintValidator", "jakarta.validation.ConstraintValidator")
_DECIDERS = (*web_layer.SECURITY_CHAINS, *web_layer.FILTERS, "AuthorizationManager", "AccessDecisionManager")
_CONVERTERS = {"org.springframework.format.Formatter": 0, "org.springframework.core.convert.converter.Converter": 1}


class SearchContext:
    def __init__(
        self,
        live: LiveContext,
        module: ModuleModel,
        plan: ContextPlan,
        package: str | None,
        is_generated: Callable[[str], bool],
    ) -> None:
        self.live, self.module, self.plan, self.package = live, module, plan, package
        self.catalog = module.beans.catalog
        self.mocks = {mock.field: mock.type for mock in (*plan.plain_mocks, *plan.static_mocks)}
        self.spies = {spy.field: spy.type for spy in plan.spies}
        self.fixtures = Fixtures(module.beans, module.dialect.language_level, package, {*self.mocks, *self.spies})
        self.wire = WireFormat(self.catalog, self._text_of)
        filters = (name for name in self.catalog.headers if self._is_filter(name))
        self.sign_in_filters = frozenset(filters if plan.has_security_chain else ())
        self.features = Features(lambda name: self._is_plumbing(name) or is_generated(name), self._is_logic)
        self.wants_lines = False  # mapping probes to lines is slow, and only aiming needs it
        self._mocked = {java_type.name for java_type in self.mocks.values()}
        made = (product.name for name in plan.beans for product in module.beans.products(name))
        self._real = {*plan.controllers, *plan.beans, *plan.bound_properties, *filter(self.catalog.owns, made)}
        live.sent_factories.clear()

    def is_mocked(self, name: str) -> bool:
        is_left_out = name in self.module.beans.components and name not in self._real
        return name in self._mocked or is_left_out

    @property
    def uses_jakarta(self) -> bool:
        return self.catalog.find("org.springframework.http.HttpStatusCode") is not None  # both came with Spring 6

    def beans_that_are(self, *kinds: str) -> list[str]:
        return [name for name in self.plan.beans if self.module.web.is_or_makes(name, *kinds)]

    @functools.cached_property
    def web_reach(self) -> Reach:
        """The code that sees a request before its handler does."""
        names = self.beans_that_are(*web_layer.BINDERS, *web_layer.CONFIGURERS, "HandlerInterceptor")
        names += (
            self.beans_that_are(*web_layer.FILTERS)
            if self.plan.has_filters and not self.module.dialect.has_security
            else []
        )
        names += [name for kind in _VALIDATORS for name in self.catalog.subtypes(kind)]
        made = (
            step.owner
            for name in names
            for code in self.catalog.code(name)
            for step in code.steps
            if step.kind == "new"
        )
        names += [
            name
            for name in made
            if self.catalog.owns(name) and self.catalog.is_a(name, *web_layer.BINDERS, "HandlerInterceptor")
        ]
        return Reach(
            self.catalog, (c for name in names for c in code_with_inherited(self.catalog, name)), self.is_mocked
        )

    @functools.cached_property
    def security_reach(self) -> Reach:
        """The code that the filter chain may run to decide on a request."""
        deciders = (name for name in sorted(self._real) if self.module.web.is_or_makes(name, *_DECIDERS))
        names = (*deciders, *sorted(self.sign_in_filters)) if self.plan.has_security_chain else ()
        return Reach(self.catalog, (code for name in names for code in self.catalog.code(name)), self.is_mocked)

    @functools.cached_property
    def converted_types(self) -> frozenset[str]:
        infos = filter(None, (self.catalog.find(name) for kind in _CONVERTERS for name in self.catalog.subtypes(kind)))
        return frozenset(
            info.supertypes[kind].argument(index).name
            for info in infos
            for kind, index in _CONVERTERS.items()
            if kind in info.supertypes and (not index or info.supertypes[kind].argument().simple_name == "String")
        )

    @functools.cached_property
    def reports_first_violation_only(self) -> bool:
        steps = (step for name in self.plan.beans for code in self.catalog.code(name) for step in code.steps)
        return any(step.name in ("failFast", "hibernate.validator.fail_fast") for step in steps)

    @functools.cached_property
    def exception_handlers(self) -> list[Method]:
        infos = filter(None, map(self.catalog.find, sorted(self._real)))
        return [method for info in infos for method in info.methods if method.annotations.has("ExceptionHandler")]

    @functools.cached_property
    def envelope_classes(self) -> list[str]:
        """What the project answers errors with."""
        parts = (part.name for method in self.exception_handlers for part in method.returns.parts())
        return list(dict.fromkeys(filter(self.catalog.owns, parts)))

    @functools.cached_property
    def routes(self) -> dict[tuple[str, str], list[str]] | None:
        """The paths of each controller's methods as the context has them; None where we cannot ask."""
        if self.module.dialect.is_reactive:
            return None
        routes: dict[tuple[str, str], list[str]] = {}
        for controller, method, paths in self.live.in_context("routes"):
            routes.setdefault((controller, method), []).extend(path or "/" for path in paths or [""])
        return routes

    def _is_logic(self, name: str) -> bool:
        beans = self.module.beans
        kinds = self.catalog.subtypes(name.partition("$")[0])
        return any(beans.annotations(kind).has("Controller", "Service") for kind in kinds)

    def _is_plumbing(self, name: str) -> bool:
        """Its branches are the same for every endpoint, and say nothing about any."""
        return name in self.sign_in_filters or self.catalog.is_a(name, "JsonSerializer", "ValueSerializer")

    def _is_filter(self, name: str) -> bool:
        return any(parent.endswith(("Filter", "FilterBean")) for parent in self.catalog.headers[name].supertypes)

    def _text_of(self, expression: Expression) -> str | None:
        snapshot = self.live.evaluate(expression)
        return snapshot and str(snapshot.get("text", snapshot["type"]))
