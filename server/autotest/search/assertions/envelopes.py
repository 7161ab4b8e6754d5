"""Recognises responses that say 200 and carry their real outcome in the body, as `{"code": 500, "msg": ...}` does."""

from collections.abc import Mapping
from dataclasses import dataclass

from autotest.jvm.classes import Method
from autotest.jvm.protocol import Snapshot
from autotest.model.expressions import Static
from autotest.model.java_types import decapitalized
from autotest.search.core.context import SearchContext
from autotest.search.name_guesses import is_payload_key, is_result_code_key, is_success_factory

_USUAL_SUCCESS = frozenset({"0", "200", "201", "202", "204", "00000", "0000", "000000", "ok", "success", "true"})
_MOST_MEMBERS = 12  # an object with more is data, even if one of them is called `code`
_SUCCESS_FLAG = "success"


@dataclass(frozen=True, slots=True)
class Envelope:
    """The outcome that a JSON body reports: a code, or a flag for success."""

    key: str
    code: str | int | bool
    is_success: bool

    @property
    def path(self) -> str:
        """The JSON path of the code."""
        return f"$.{self.key}"

    @property
    def is_server_error(self) -> bool:
        """Whether the code looks like an HTTP status of the 500s."""
        return str(self.code).startswith("5") and len(str(self.code)) == 3


class Envelopes:
    """Reads the envelopes of one handler. It asks the project's own `ok()` method which code means success."""

    def __init__(self, context: SearchContext, handler: Method) -> None:
        self._success_codes = _USUAL_SUCCESS
        self._known_code_keys: set[str] = set()
        returned = [part.name for part in handler.returns.parts() if context.catalog.owns(part.name)]
        for class_name in (*returned[:1], *context.envelope_classes):
            if not self._known_code_keys:
                self._learn_from(_successful_envelope(context, class_name))

    def read(self, body: object) -> Envelope | None:
        """The envelope of a parsed JSON body, or None if it is plain data."""
        if not isinstance(body, dict) or len(body) > _MOST_MEMBERS or not any(map(is_payload_key, body)):
            return None
        for key, value in body.items():
            if self._is_code(key, value):
                return Envelope(key, value, is_success=str(value).lower() in self._success_codes)
        flag = body.get(_SUCCESS_FLAG)
        return Envelope(_SUCCESS_FLAG, flag, is_success=flag) if isinstance(flag, bool) else None

    def _is_code(self, key: str, value: object) -> bool:
        if key in self._known_code_keys:
            return type(value) in (int, str)
        is_number = type(value) is int or (isinstance(value, str) and value.isdigit())
        return is_number and is_result_code_key(key)

    def _learn_from(self, success: Snapshot | None) -> None:
        if success is None:
            return
        for key, value in _members(success).items():
            if (is_result_code_key(key) or key == "status") and value is not None and value.text is not None:
                self._known_code_keys.add(key)
                self._success_codes = frozenset({value.text.lower(), "200"})
                if value.text == "200":
                    self._success_codes |= {"0"}


def _successful_envelope(context: SearchContext, class_name: str) -> Snapshot | None:
    """What the class's simplest factory for a success returns, if it has one."""
    info = context.catalog.find(class_name)
    if info is None:
        return None
    factories = [method for method in info.methods if method.is_static and is_success_factory(method.name)]
    factory = min(factories, key=lambda method: len(method.parameters), default=None)
    if factory is None or len(factory.parameters) > 1:
        return None
    return context.executor.evaluate(Static(class_name, factory.name, ("",) * len(factory.parameters)))


def _members(snapshot: Snapshot) -> Mapping[str, Snapshot | None]:
    """The members of a map or a bean, by the names that they have in JSON."""
    if snapshot.entries:
        return snapshot.entries
    return {decapitalized(getter.removeprefix("get")): value for getter, value in (snapshot.getters or {}).items()}
