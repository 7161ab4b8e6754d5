"""Reads why the whole application did not start, and adjusts its plan so that the next try gets further."""

import re

from autotest.jvm.thrown import Causes
from autotest.model.java_types import JavaType
from autotest.spring.contexts.application_mocks import can_mock
from autotest.spring.contexts.learning import FAILED_BEAN, messages_of, supply_missing_property
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.module_model import ModuleModel

_DATABASE_FAILURES = (
    "SQLException",
    "DataAccessException",
    "PersistenceException",
    "HibernateException",
    "FlywayException",
    "LiquibaseException",
)
_SERVER_FAILURE = "A test server did not start"  # as `TestServers` words it
# A mock of one of these would change what every request does.
_KEPT_REAL = re.compile(
    r"(javax|jakarta)\.(sql|servlet|persistence)\..*|org\.springframework\.(security|web\.servlet).*"
)


def is_database_failure(causes: Causes) -> bool:
    """Whether a statement failed, so that the schema is the likely cause."""
    return any(thrown.is_a(*_DATABASE_FAILURES) for thrown in causes)


def is_server_failure(causes: Causes) -> bool:
    return _SERVER_FAILURE in messages_of(causes)


def learn_from_failed_application(module: ModuleModel, adjustments: ContextAdjustments, causes: Causes) -> bool:
    """Makes the first change that fits the failure. Returns False if none does."""
    if supply_missing_property(module.beans, adjustments, messages_of(causes)):
        return True
    # A bean that fails on a missing file or key is as a rule the client of another server.
    needs_something_absent = any(thrown.is_harm or thrown.is_a("IOException") for thrown in causes)
    if is_database_failure(causes) or not needs_something_absent:
        return False
    return _mock_what_threw(module, adjustments, causes) or _mock_what_was_not_created(module, adjustments, causes)


def _mock_what_threw(module: ModuleModel, adjustments: ContextAdjustments, causes: Causes) -> bool:
    """Takes the bean that is nearest to the innermost exception: what a `@Bean` method makes, or a component."""
    for frame in (frame for thrown in reversed(causes) for frame in thrown.frames):
        owner = frame.class_name.partition("$")[0]
        for configuration, method in module.beans.factory_methods:
            is_in_method = frame.method == method.name or frame.method.startswith(f"lambda${method.name}$")
            if owner in (configuration, method.owner) and is_in_method:
                bean_name = method.annotations.text("Bean", "name", "value") or method.name
                return _mock_product(module, adjustments, method.returns, bean_name)
        if owner in module.beans.components:
            return _mock_component(module, adjustments, owner)
    return False


def _mock_what_was_not_created(module: ModuleModel, adjustments: ContextAdjustments, causes: Causes) -> bool:
    for bean_name, _ in FAILED_BEAN.findall(messages_of(causes))[-1:]:
        for _, method in module.beans.factory_methods:
            if method.name == bean_name:
                return _mock_product(module, adjustments, method.returns, bean_name)
    return False


def _mock_product(module: ModuleModel, adjustments: ContextAdjustments, product: JavaType, bean_name: str) -> bool:
    is_identity_server = product.name in module.beans.libraries.remote_by_setting
    if product in adjustments.mocks or not (is_identity_server or _may_replace(module, product.name)):
        return False
    adjustments.mocks[product] = bean_name
    return True


def _mock_component(module: ModuleModel, adjustments: ContextAdjustments, name: str) -> bool:
    if name in adjustments.left_out or not _may_replace(module, name) or module.beans.products(name):
        return False
    adjustments.left_out.add(name)
    return True


def _may_replace(module: ModuleModel, name: str) -> bool:
    info = module.catalog.find(name)
    if info is None or module.settings.keeps_real(name) or any(map(_KEPT_REAL.fullmatch, info.supertypes)):
        return False
    return can_mock(module, name)
