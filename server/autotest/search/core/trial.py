"""What came of running one case."""

import enum
import functools
import json
import re
from typing import Any

from autotest.jvm.classes import Method
from autotest.jvm.thrown import Causes, Thrown, read_causes
from autotest.model.java_types import simple_name
from autotest.search.assertions.envelopes import Envelope, Envelopes
from autotest.search.core.case import Case
from autotest.search.core.context import SearchContext

CLIENT_ERRORS = (
    "HttpMessageNotReadableException",
    "TypeMismatchException",
    "ServletRequestBindingException",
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
_FAULTS = ("NullPointerException", "ClassCastException", "IndexOutOfBoundsException", "ArithmeticException", "Error")
_FAULT_TEXT = re.compile(r'Cannot invoke \\?"|NullPointerException|cannot be cast to|Mockito')
_CATCH_ALL = ("Exception", "RuntimeException", "Throwable")
_GUARD_CLAUSES = ("Assert", "Preconditions", "Validate")


class TrialOutcome(enum.Enum):
    SUCCESS = enum.auto()
    REFUSAL = enum.auto()  # an answer that the application meant to give
    RAISED = enum.auto()  # the code refused on purpose, but nothing turned that into a proper answer
    CRASH = enum.auto()
    STOPPED = enum.auto()  # by the guard, or with its JVM


class Trial:
    def __init__(self, context: SearchContext, envelopes: Envelopes, case: Case, observed: dict[str, Any]) -> None:
        self._context = context
        self.case, self.observed = case, observed
        self.status: int = observed.get("status", 0)
        self.has_entered: bool = observed.get("entered", False)
        self.calls: list[str] = observed.get("calls", [])
        self.errors = tuple(sorted({tuple(error) for error in observed.get("errors", ())}))
        self.bits = context.features.bits(observed.get("probes", {}), observed.get("boundaries", ()))
        self.has_escaped = "escaped" in observed
        self.causes: Causes = read_causes(
            observed.get("stopped") or observed.get("escaped") or observed.get("resolved")
        )
        self._is_wrapped = len(self.causes) > 1 and self.causes[0].is_a("ServletException") and self.has_escaped
        self.causes = self.causes[self._is_wrapped :]
        self.envelope: Envelope | None = envelopes.read(self.json)
        self.verdict = self._judge()
        code = self.envelope and self.envelope.code
        view = re.sub(r"^(redirect|forward):.*", r"\1", observed.get("view") or "")
        self.behaviour = (self.verdict, self.status, code, view, self.errors, self.thrown and self.thrown.types[0])

    @property
    def thrown(self) -> Thrown | None:
        return self.causes[0] if self.causes else None

    @property
    def is_success(self) -> bool:
        return self.verdict is TrialOutcome.SUCCESS

    @property
    def is_usable(self) -> bool:
        """Whether a test may record it."""
        return self.verdict in (TrialOutcome.SUCCESS, TrialOutcome.REFUSAL, TrialOutcome.RAISED)

    @property
    def stopped_by(self) -> str | None:
        return self.observed.get("lost") or (self.thrown.guard if self.thrown else None)

    @functools.cached_property
    def json(self) -> Any:
        """None where the body is no JSON."""
        body = self.observed.get("body") or ""
        try:
            return json.loads(body) if body[:1] in ("{", "[") and body else None
        except (ValueError, RecursionError):
            return None

    @functools.cached_property
    def exception_handler(self) -> Method | None:
        """The project's handler for what was thrown."""
        for name in self.thrown.types if self.thrown and not self.has_escaped else ():
            for method in self._context.exception_handlers:
                declared = method.annotations.get("ExceptionHandler") or {}
                named = declared.get("value") or declared.get("exception")
                if name in (named or [parameter.erased for parameter in method.parameters]):
                    return method
        return None

    @property
    def is_caught_by_catch_all(self) -> bool:
        method = self.exception_handler
        if method is None:
            return False
        declared = method.annotations.get("ExceptionHandler") or {}
        named = declared.get("value") or declared.get("exception") or [p.erased for p in method.parameters]
        own = set(self.thrown.types if self.thrown else ())
        return all(simple_name(name) in _CATCH_ALL for name in named if name in own)

    @property
    def is_server_error(self) -> bool:
        return self.has_escaped or self.status >= 500 or bool(self.envelope and self.envelope.is_server_error)

    def is_deliberate(self, thrown: Thrown) -> bool:
        """Whether the project's code threw it on purpose."""
        catalog = self._context.catalog
        if catalog.owns(thrown.types[0]):
            return True
        if not thrown.frames:
            return False
        if self._context.module.web.is_holder(thrown.frames[0].class_name):
            return False  # it misses the application, which no client's request does
        if simple_name(thrown.frames[0].class_name) in _GUARD_CLAUSES:
            return any(catalog.owns(frame.class_name) for frame in thrown.frames[1:2]) and len(thrown.frames) > 1
        code = catalog.code_at(thrown.frames[0])
        return code is not None and any(step.kind == "new" and step.owner == thrown.types[0] for step in code.steps)

    def _judge(self) -> TrialOutcome:
        if self.stopped_by:
            return TrialOutcome.STOPPED
        if _FAULT_TEXT.search(self.observed.get("body") or ""):
            return TrialOutcome.CRASH
        if self.thrown:
            return self._judge_exception(self.thrown)
        if self.status >= 500 and self._context.module.dialect.is_reactive:
            return TrialOutcome.CRASH  # WebFlux does not show what was thrown
        is_fine = self.status < 400 and not self.errors and (self.envelope is None or self.envelope.is_success)
        return TrialOutcome.SUCCESS if is_fine and self.has_entered else TrialOutcome.REFUSAL

    def _judge_exception(self, thrown: Thrown) -> TrialOutcome:
        is_clients = thrown.is_a(*CLIENT_ERRORS)
        has_fault = any(cause.is_a(*_FAULTS) and not self.is_deliberate(cause) for cause in self.causes)
        if has_fault and not (is_clients and not self.has_entered):
            return TrialOutcome.CRASH
        is_meant = is_clients or self.is_deliberate(thrown)
        if self.has_escaped:
            return TrialOutcome.RAISED if is_meant and self._is_wrapped else TrialOutcome.CRASH
        if not self.is_caught_by_catch_all:
            is_handled = self.exception_handler or not self.is_server_error
            return TrialOutcome.REFUSAL if is_meant or is_handled else TrialOutcome.CRASH
        if not is_meant:
            return TrialOutcome.CRASH
        return (
            TrialOutcome.RAISED if self.status >= 500 or (is_clients and self.is_server_error) else TrialOutcome.REFUSAL
        )
