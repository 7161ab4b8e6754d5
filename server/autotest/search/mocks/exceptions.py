"""The exceptions that are worth having a mock throw, and the Java that makes them."""

from collections.abc import Sequence

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo, InstructionKind, Method
from autotest.jvm.thrown import Frame
from autotest.model.expressions import Expression, New
from autotest.model.java_types import STRING, simple_name
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.mocks.mock_call import MockCall, real_code
from autotest.search.mocks.mock_values import MockValueFactory
from autotest.spring.reach import Reach

ANY_FAILURE = "java.lang.RuntimeException"  # any mock can be made to throw it
BAD_CREDENTIALS = "org.springframework.security.authentication.BadCredentialsException"
FAILURE_MESSAGE = "Something went wrong"
_SINCE_SPRING_DATA_3 = "org.springframework.data.repository.ListCrudRepository"


def exceptions_of(values: MockValueFactory, call: MockCall, frames: Sequence[Frame]) -> dict[str, Expression]:
    """By class: what the endpoint's code catches, and what the real collaborator throws, if the method may throw it."""
    exceptions: dict[str, Expression] = {}
    for name in dict.fromkeys(_candidates(values, call)):
        info = values.fixtures.catalog.find(name)
        if info is None or _is_never_thrown(values.fixtures.catalog, call, info, frames):
            continue
        is_declared = any(declared in info.supertypes for declared in call.method.throws)
        if (info.is_a("RuntimeException") or is_declared) and (exception := _new_exception(values, name)):
            exceptions[name] = exception
    return exceptions


def _candidates(values: MockValueFactory, call: MockCall) -> list[str]:
    catalog = values.fixtures.catalog
    names = [BAD_CREDENTIALS] if call.mock_type.simple_name == "AuthenticationManager" else []
    for caught in values.hints.caught:
        catches_all = simple_name(caught) in ("Exception", "Throwable")
        names.append(ANY_FAILURE if catches_all else caught)
    reach = Reach(catalog, real_code(catalog, call.mock_type, call.method), lambda _: False)
    # A constructor deep in a stubbed service checks stored values too, and those never fail.
    bodies = (code for code in reach.methods if not (call.is_on_spy and code.name == "<init>"))
    made = (each.owner for code in bodies for each in code.instructions if each.kind is InstructionKind.NEW)
    names += filter(catalog.owns, made)
    names += filter(catalog.owns, call.method.throws)
    return names


def _is_never_thrown(catalog: Catalog, call: MockCall, exception: ClassInfo, frames: Sequence[Frame]) -> bool:
    """Spring Data knows none of the project's exceptions, and JPA sends a deletion only when its transaction ends."""
    if call.has_own_code or not catalog.is_a(call.mock_type.name, "Repository"):
        return False
    if catalog.owns(exception.name):
        return True
    if call.name == "deleteById" and exception.is_a("EmptyResultDataAccessException"):
        return catalog.find(_SINCE_SPRING_DATA_3) is not None  # which ignores an unknown id
    is_deferred = call.name in ("delete", "deleteById") and catalog.is_a(call.mock_type.name, "JpaRepository")
    is_refusal = exception.is_a("DataIntegrityViolationException")
    return is_deferred and is_refusal and any(_opens_transaction(catalog, frame) for frame in frames)


def _opens_transaction(catalog: Catalog, frame: Frame) -> bool:
    info = catalog.find(frame.class_name) if catalog.owns(frame.class_name) else None
    marks = [info.annotations, *(each.annotations for each in info.methods_named(frame.method))] if info else []
    return any(each.has("Transactional") for each in marks)


def _new_exception(values: MockValueFactory, name: str) -> Expression:
    """None if a test cannot make one from scalars."""
    catalog = values.fixtures.catalog
    if from_rule := values.fixtures.libraries.exceptions.get(name):
        return from_rule
    info = catalog.find(name)
    if info is None or info.is_abstract:
        return None
    constructors = [
        constructor
        for constructor in info.constructors
        if constructor.is_public and all(scalar_kind(catalog, parameter.type) for parameter in constructor.parameters)
    ]
    if not constructors or not catalog.is_visible(name, None):
        return None
    constructor = next(filter(_takes_only_a_message, constructors), None)
    constructor = constructor or min(constructors, key=lambda each: len(each.parameters))
    arguments = tuple(values.example(parameter.name, parameter.type) for parameter in constructor.parameters)
    if len(arguments) == 1 and isinstance(arguments[0], str):
        return New(name, ("Bad credentials" if name == BAD_CREDENTIALS else FAILURE_MESSAGE,))
    return New(name, arguments)


def _takes_only_a_message(constructor: Method) -> bool:
    return [parameter.erased for parameter in constructor.parameters] == [STRING.name]
