"""One small rule for each library that tests must work around. The engine has no branch for any of them."""

from collections.abc import Sequence

from autotest.jvm.catalog import Catalog
from autotest.libraries import clients, jdk, mybatis, sign_in, spring, templates
from autotest.libraries.rule import Library
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType

_KNOWN = [
    rule
    for module in (jdk, spring, mybatis, sign_in, clients, templates)
    for rule in vars(module).values()
    if isinstance(rule, Library) and (rule is not jdk.JDK or module is jdk)
]


class Libraries:
    """The rules of the libraries that a module has, joined."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._rules = rules = [rule for rule in _KNOWN if catalog.find(rule.marker)]
        self.clients = tuple(name for rule in rules for name in rule.clients)
        self.shared_clients = tuple(name for rule in rules for name in rule.shared_clients)
        self.client_annotations = tuple(name for rule in rules for name in rule.client_annotations)
        self.io_calls = tuple(name for rule in rules for name in rule.io_calls)
        self.ambient = tuple(name for rule in rules for name in rule.ambient)
        self.holders = tuple(name for rule in rules for name in rule.holders)
        self.needs_connection = tuple(name for rule in rules for name in rule.needs_connection)
        self.security_mocks = tuple(name for rule in rules for name in rule.security_mocks)
        self.clean_up = tuple(statement for rule in rules for statement in rule.clean_up)
        self.properties = {key: value for rule in rules for key, value in rule.properties.items()}
        self.remedies = {name: remedy for rule in rules for name, remedy in rule.remedies.items()}
        self.containers = {name: container for rule in rules for name, container in rule.containers.items()}
        self.values = {name: value for rule in rules for name, value in rule.values.items()}
        self.failures = {name: value for rule in rules for name, value in rule.failures.items()}

    def set_up(self, mocked: Sequence[JavaType]) -> tuple[Expression, ...]:
        return tuple(line for rule in self._rules if rule.set_up for line in rule.set_up(self._catalog, mocked))
