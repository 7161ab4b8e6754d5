"""The rules of the libraries that are on one module's class path."""

from collections.abc import Sequence

from autotest.libraries.rule import ClassLookup
from autotest.libraries.rules import RULES
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType


class Libraries:
    """Joins the rules that apply to a module. `Library` explains each attribute."""

    def __init__(self, classes: ClassLookup) -> None:
        rules = [rule for rule in RULES if rule.marker is None or classes.find(rule.marker)]
        self._classes = classes
        self._rules = rules
        self.clients = tuple(name for rule in rules for name in rule.clients)
        self.shared_clients = tuple(name for rule in rules for name in rule.shared_clients)
        self.client_annotations = tuple(name for rule in rules for name in rule.client_annotations)
        self.io_calls = tuple(name for rule in rules for name in rule.io_calls)
        self.mocked_static_classes = tuple(name for rule in rules for name in rule.mocked_static_classes)
        self.bean_locators = tuple(name for rule in rules for name in rule.bean_locators)
        self.direct_database_methods = tuple(name for rule in rules for name in rule.direct_database_methods)
        self.security_mocks = tuple(name for rule in rules for name in rule.security_mocks)
        self.outbound = tuple(name for rule in rules for name in rule.outbound)
        self.remote_by_setting = {name: key for rule in rules for name, key in rule.remote_by_setting.items()}
        self.local_by_setting = {name: key for rule in rules for name, key in rule.local_by_setting.items()}
        self.background_starters = tuple(name for rule in rules for name in rule.background_starters)
        self.static_holders = tuple(name for rule in rules for name in rule.static_holders)
        self.clean_up = tuple(statement for rule in rules for statement in rule.clean_up)
        self.properties = {key: value for rule in rules for key, value in rule.properties.items()}
        self.properties_by_exception = {
            exception: properties for rule in rules for exception, properties in rule.properties_by_exception.items()
        }
        self.containers = {name: container for rule in rules for name, container in rule.containers.items()}
        self.values = {name: value for rule in rules for name, value in rule.values.items()}
        self.exceptions = {name: value for rule in rules for name, value in rule.exceptions.items()}

    def application_properties(self) -> dict[str, str]:
        """The properties that keep the libraries of a whole application quiet."""
        offered = (each for rule in self._rules for each in rule.application_properties.items())
        return {
            key: value for name, properties in offered if self._classes.find(name) for key, value in properties.items()
        }

    def set_up(self, mocked: Sequence[JavaType]) -> tuple[Expression, ...]:
        """The statements that must run before each test of a class that mocks these types."""
        statements: list[Expression] = []
        for rule in self._rules:
            if rule.set_up:
                statements += rule.set_up(self._classes, mocked)
        return tuple(statements)
