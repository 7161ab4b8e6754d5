"""A case together with what came of it, and the judgement whether that is a success, a refusal or a crash."""

import enum
import functools
import json
import re
from typing import Any, NamedTuple

from autotest.jvm.classes import InstructionKind, Method
from autotest.jvm.protocol import BindingError, CallKey, Observation
from autotest.jvm.thrown import Causes, StopKind, Thrown
from autotest.model.java_types import simple_name
from autotest.search.assertions.envelopes import Envelope, Envelopes
from autotest.search.core.case import Case, Throws
from autotest.search.core.context import SearchContext
from autotest.search.name_guesses import is_error_attribute

# The exceptions with which Spring and the validator turn down a client's request.
_UNREADABLE_REQUESTS = ("HttpMessageNotReadableException", "TypeMismatchException", "ServletRequestBindingException")
CLIENT_ERRORS = (
    *_UNREADABLE_REQUESTS,
    "MissingServletRequestPartException",
    "MultipartException",
    "BindException",
    "MethodArgumentNotValidException",
    "ConstraintViolationException",
    "ResponseStatusException",
    "ErrorResponseException",
    "HttpMediaTypeException",
    "HttpRequestMethodNotSupportedException",
    "NoHandlerFoundException",
    "NoResourceFoundException",
    "AccessDeniedException",
    "AuthenticationException",
)
# The exceptions that show a mistake in the code, and what they look like where it copies them into a response.
_FAULTS = ("NullPointerException", "ClassCastException", "IndexOutOfBoundsException", "ArithmeticException", "Error")
_FAULT_TEXT = re.compile(r'Cannot invoke \\?"|NullPointerException|cannot be cast to|Mockito')
_CATCH_ALL = ("Exception", "RuntimeException", "Throwable")
_PRECONDITION_CLASSES = ("Assert", "Preconditions", "Validate")
_VIEW_WITH_TARGET = re.compile(r"^(redirect|forward):.*")


class TrialOutcome(enum.Enum):
    """How a case ended."""

    SUCCESS = enum.auto()
    REFUSAL = enum.auto()  # an answer that the application meant to give
    RAISED = enum.auto()  # the code refused on purpose, but nothing turned that into a proper answer
    CRASH = enum.auto()
    STOPPED = enum.auto()  # by the guard, or with its JVM


class Behaviour(NamedTuple):
    """The kind of answer that a case got, without its data. Two trials behave alike if theirs are equal."""

    outcome: TrialOutcome
    status: int
    envelope_code: str | int | bool | None
    view: str  # of a redirect or a forward, without the target
    errors: tuple[BindingError, ...]
    exception: str | None


class Trial:
    """One run of a case."""

    def __init__(self, context: SearchContext, envelopes: Envelopes, case: Case, observation: Observation) -> None:
        self._context = context
        self.case = case
        self.observation = observation
        self.response = response = observation.response
        self.status = response.status
        self.has_entered = observation.has_entered
        self.has_escaped = bool(response.escaped)
        self.calls = list(observation.calls)
        self.errors = tuple(sorted(set(response.errors)))
        self.bits = context.coverage_bits.of(observation.coverage)
        causes = observation.stopped or response.escaped or response.resolved
        # The servlet wraps an exception of the handler's that nothing resolves.
        self._was_wrapped = self.has_escaped and len(causes) > 1 and causes[0].is_a("ServletException")
        self.causes: Causes = causes[1:] if self._was_wrapped else causes
        self.envelope: Envelope | None = envelopes.read(self.json)
        self.outcome = self._judge()
        self.is_swallowed = self._swallows_a_crash()
        if self.is_swallowed:
            self.causes = observation.mistake
            self.outcome = TrialOutcome.CRASH
        self.behaviour = Behaviour(
            outcome=self.outcome,
            status=self.status,
            envelope_code=self.envelope.code if self.envelope else None,
            view=_VIEW_WITH_TARGET.sub(r"\1", response.view or ""),
            errors=self.errors,
            exception=self.thrown.types[0] if self.thrown else None,
        )

    @property
    def has_failing_mock(self) -> bool:
        return any(isinstance(value, Throws) for value in self.case.values())

    @property
    def thrown(self) -> Thrown | None:
        """The outermost exception, whether it was resolved or not."""
        return self.causes[0] if self.causes else None

    @property
    def is_success(self) -> bool:
        return self.outcome is TrialOutcome.SUCCESS

    @property
    def is_usable(self) -> bool:
        """Whether a test may record it."""
        return self.outcome in (TrialOutcome.SUCCESS, TrialOutcome.REFUSAL, TrialOutcome.RAISED)

    @property
    def is_lost(self) -> bool:
        """Whether it took the JVM with it."""
        return self.observation.lost is not None

    @property
    def stopped_by(self) -> StopKind | None:
        if self.observation.lost:
            return self.observation.lost
        return self.thrown.guard if self.thrown else None

    @property
    def fills_memory(self) -> bool:
        """Whether it ran out of memory in a way that the JVM outlived."""
        return any(thrown.is_a("OutOfMemoryError") for thrown in self.causes)

    @property
    def is_ambiguous(self) -> bool:
        """Whether Spring found two handlers for the request."""
        return any((each.message or "").startswith("Ambiguous handler methods") for each in self.causes)

    @property
    def is_server_error(self) -> bool:
        return self.has_escaped or self.status >= 500 or bool(self.envelope and self.envelope.is_server_error)

    @property
    def calls_before_handler(self) -> list[CallKey]:
        return self.calls[: self.observation.calls_before_handler]

    @property
    def calls_in_handler(self) -> list[CallKey]:
        return self.calls[self.observation.calls_before_handler :]

    @functools.cached_property
    def json(self) -> Any:
        """The body as a JSON object or array; None if it is neither."""
        body = self.response.body or ""
        if not body.startswith(("{", "[")):
            return None
        try:
            return json.loads(body)
        except (ValueError, RecursionError):
            return None

    @functools.cached_property
    def exception_handler(self) -> Method | None:
        """The project's handler for what was thrown."""
        if self.thrown is None or self.has_escaped:
            return None
        for name in self.thrown.types:
            for method in self._context.exception_handlers:
                if name in _handled_exceptions(method):
                    return method
        return None

    @property
    def is_caught_by_catch_all(self) -> bool:
        """Whether the project's handler took the exception only because it takes every exception."""
        if self.thrown is None or self.exception_handler is None:
            return False
        matching = [name for name in _handled_exceptions(self.exception_handler) if name in self.thrown.types]
        return all(simple_name(name) in _CATCH_ALL for name in matching)

    @property
    def is_hushed(self) -> bool:
        """Whether a catch-all answers an exception with an empty success, which no client can tell from a real one."""
        is_empty = not self.response.body_length and not self.response.is_page
        return self.status // 100 == 2 and is_empty and self.is_caught_by_catch_all

    @property
    def is_fixtures_fault(self) -> bool:
        """Whether a constructor or a setter refused the values with which a mock's answer was to be made."""
        owns = self._context.catalog.owns
        return any(owns(frame.class_name) for thrown in self.causes for frame in thrown.frames_in_answer)

    def _swallows_a_crash(self) -> bool:
        """A service that catches a crash and still succeeds has as a rule only skipped a side issue, such as a log."""
        caught = self.observation.mistake
        if not caught or self.stopped_by or self.is_deliberate(caught[0]):
            return False
        catcher = self._context.module.beans.annotations(self.observation.mistake_caught_in)
        if self.outcome is TrialOutcome.SUCCESS:
            return catcher.has("Controller")
        if self.thrown and catcher.has("ControllerAdvice"):
            return False  # it only failed to add a detail to the answer to that exception
        is_still_shown = any(thrown.types == caught[0].types for thrown in self.causes)
        return not is_still_shown

    def is_deliberate(self, thrown: Thrown) -> bool:
        """Says whether the project's code threw the exception on purpose."""
        catalog = self._context.catalog
        if catalog.owns(thrown.types[0]):
            return True
        if not thrown.frames:
            return False
        top = thrown.frames[0]
        if self._context.module.web.is_bean_locator(top.class_name):
            return False  # it misses the running application, which no client's request does
        if simple_name(top.class_name) in _PRECONDITION_CLASSES:
            return len(thrown.frames) > 1 and catalog.owns(thrown.frames[1].class_name)
        code = catalog.code_at(top)
        if code is None:
            return False
        return any(each.kind is InstructionKind.NEW and each.owner == thrown.types[0] for each in code.instructions)

    def _judge(self) -> TrialOutcome:
        if self.stopped_by:
            return TrialOutcome.STOPPED
        if _FAULT_TEXT.search(self.response.body or "") or self.is_fixtures_fault:
            return TrialOutcome.CRASH
        if self.status >= 500 and self._context.module.dialect.is_reactive:
            # A test with WebTestClient cannot assert an exception, so only a status that the code chose is an answer.
            is_chosen = self.thrown and self.thrown.is_a("ResponseStatusException") and self.is_deliberate(self.thrown)
            return TrialOutcome.REFUSAL if is_chosen else TrialOutcome.CRASH
        if self.thrown:
            return self._judge_exception(self.thrown)
        if not self.has_entered or self.status >= 400 or self.errors:
            return TrialOutcome.REFUSAL
        if self.envelope is not None and not self.envelope.is_success:
            return TrialOutcome.REFUSAL
        if any(map(is_error_attribute, self.response.texts)):
            return TrialOutcome.REFUSAL
        return TrialOutcome.SUCCESS

    def _judge_exception(self, thrown: Thrown) -> TrialOutcome:
        is_client_error = thrown.is_a(*CLIENT_ERRORS)
        has_fault = any(cause.is_a(*_FAULTS) and not self.is_deliberate(cause) for cause in self.causes)
        is_refused_before_handler = is_client_error and not self.has_entered
        if has_fault and not is_refused_before_handler:
            return TrialOutcome.CRASH

        is_meant = is_client_error or self.is_deliberate(thrown)
        if self.has_escaped:
            return TrialOutcome.RAISED if is_meant and self._was_wrapped else TrialOutcome.CRASH
        if not self.is_caught_by_catch_all:
            is_handled = self.exception_handler is not None or not self.is_server_error
            return TrialOutcome.REFUSAL if is_meant or is_handled else TrialOutcome.CRASH
        if not is_meant:
            return TrialOutcome.CRASH
        is_told_as_success = self.status < 400 and thrown.is_a(*_UNREADABLE_REQUESTS)
        if self.status >= 500 or (is_client_error and self.is_server_error) or is_told_as_success or self.is_hushed:
            return TrialOutcome.RAISED
        return TrialOutcome.REFUSAL


def _handled_exceptions(handler: Method) -> list[str]:
    """Returns the classes that an `@ExceptionHandler` names, or else those of the method's parameters."""
    for attribute in ("value", "exception"):
        if named := handler.annotations.attribute("ExceptionHandler", attribute):
            return list(named)
    return [parameter.erased for parameter in handler.parameters]
