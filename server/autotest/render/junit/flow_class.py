"""Writes the Java files of one controller's flows: the test class, the steps that all share, and the caller."""

from collections.abc import Sequence
from dataclasses import dataclass

from autotest.model.expressions import Expression, Helper
from autotest.model.java_types import package_of, simple_name
from autotest.model.test_naming import (
    CALLER_CLASS,
    DATABASE_CLASS,
    FLOW_BASE_CLASS,
    JAVA_SUFFIX,
    STEPS_CLASS,
    qualified_name,
)
from autotest.render.junit.flow_methods import FlowMethods
from autotest.render.junit.helper_methods import Factories, helper_method
from autotest.render.junit.imports import Imports
from autotest.render.junit.method_body import JavaFile
from autotest.render.junit.shared_members import with_shared_members
from autotest.render.junit.shared_request import CHANGING_HELPERS
from autotest.render.junit.steps import FAILURE
from autotest.render.junit.templating import caller_source, class_source, flow_helper
from autotest.render.junit.test_method import NamedScenario
from autotest.search.flows.scenario import FlowScenario, WrittenSetUp
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.dialect import Dialect

_STEPS_COMMENT = "/** The steps with which the flow tests bring about callers and data. */"
_TODAY_COMMENT = "/** Read once, so that midnight cannot come between two dates of a test. */"
_TAKING_A_ROW = ("insertRow", "updateRow", "assertStored", "assertNotStored")  # as in flow_helpers.java.jinja


@dataclass(frozen=True, slots=True)
class FlowClassWriter:
    """Writes test classes that run in the whole application."""

    dialect: Dialect
    plan: ContextPlan
    encoding: str
    support_package: str

    @property
    def caller_class(self) -> str:
        return qualified_name(self.support_package, CALLER_CLASS)

    def sources(self, class_name: str, tests: Sequence[NamedScenario], factories: Factories) -> dict[str, str]:
        """The source of the test class and of the two support classes, by qualified class name."""
        steps_class = qualified_name(self.support_package, STEPS_CLASS)
        steps = self._methods(steps_class)
        source, helpers = self._test_class(class_name, steps_class, tests, factories)
        steps.file.helpers.update(helpers)
        shared = self._steps_and_helpers(steps, tests, factories, "protected")
        steps_head = [_STEPS_COMMENT, f"public abstract class {STEPS_CLASS} extends {FLOW_BASE_CLASS} {{"]
        return {
            class_name: source,
            steps_class: class_source(self.support_package, steps.file.imports, steps_head, shared),
            self.caller_class: caller_source(self.support_package),
        }

    def reproducer(self, class_name: str, test: NamedScenario, factories: Factories) -> str:
        """A class with its own steps, since no delivered test may need those that it does."""
        methods = self._methods(class_name)
        members = [*methods.test(test), *self._steps_and_helpers(methods, [test], factories, "private")]
        head = [self._declaration(methods.file, class_name, qualified_name(self.support_package, FLOW_BASE_CLASS))]
        return class_source(package_of(class_name), methods.file.imports, head, members)

    def suffix_of(self, class_name: str) -> str:
        return JAVA_SUFFIX

    def _test_class(
        self, class_name: str, steps_class: str, tests: Sequence[NamedScenario], factories: Factories
    ) -> tuple[str, dict[str, Expression]]:
        """The source, and the helpers that it needs to inherit."""
        methods = self._methods(class_name)
        members = with_shared_members(methods.file, tests, methods.test, methods.new_body)
        head = [self._declaration(methods.file, class_name, steps_class)]
        return class_source(package_of(class_name), methods.file.imports, head, members), methods.file.helpers

    def _declaration(self, file: JavaFile, class_name: str, base_class: str) -> str:
        modifier = "public " if self.dialect.is_junit4 else ""
        return f"{modifier}class {simple_name(class_name)} extends {file.imports.name(base_class)} {{"

    def _methods(self, class_name: str) -> FlowMethods:
        fields = [mock.field for mock in (*self.plan.plain_mocks, *self.plan.static_mocks)]
        file = JavaFile(
            Imports(package_of(class_name), own_names=(simple_name(class_name),)),
            encoding=self.encoding,
            language_level=self.dialect.language_level,
            reserved_names=(self.dialect.client, FAILURE, "today", "before", "response", "signIn", *fields),
        )
        return FlowMethods(file, self.dialect, self.caller_class, qualified_name(self.support_package, DATABASE_CLASS))

    def _steps_and_helpers(
        self, methods: FlowMethods, tests: Sequence[NamedScenario], factories: Factories, visibility: str
    ) -> list[str]:
        file = methods.file
        set_ups: dict[str, WrittenSetUp] = {}
        for test in tests:
            assert isinstance(test.scenario, FlowScenario)
            for each in test.scenario.set_ups:
                set_ups.setdefault(each.method, each)
        steps = [methods.step(each, visibility) for name, each in set_ups.items() if name]
        helpers: dict[str, str] = {}
        while name := next((name for name in file.helpers if name not in helpers), None):
            helpers[name] = self._helper(methods, factories, name, file.helpers[name], visibility)
        day = file.imports.name("java.time.LocalDate")
        today = f"{_TODAY_COMMENT}\n{visibility} final {day} today = {day}.now();"
        return [today, *steps, *(helpers[name] for name in sorted(helpers))]

    def _helper(self, methods: FlowMethods, factories: Factories, name: str, call: Expression, visibility: str) -> str:
        file = methods.file
        if not isinstance(call, Helper) or call.meaning is not None or name in CHANGING_HELPERS:
            return helper_method(file, factories, name, call, visibility)
        if name in _TAKING_A_ROW:
            file.helpers.setdefault("row", Helper("row", (), None))
        return flow_helper(name, file.imports, visibility, methods.database_class)
