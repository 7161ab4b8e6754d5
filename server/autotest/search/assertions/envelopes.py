"""Answers that say 200 and carry their real outcome in the body, as `{"code": 500, "msg": ...}` does."""

import re
from dataclasses import dataclass

from autotest.jvm.classes import Method
from autotest.model.expressions import Static
from autotest.model.java_types import decapitalized
from autotest.search.core.context import SearchContext

_CODE_KEY = re.compile(r"(?i)(result|ret|err|error|status|response)?_?code|errno|ret")
_COMPANION_KEY = re.compile(r"(?i).*(msg|message)|data|result|rows")
_SUCCESS_FACTORY = re.compile(r"(?i)(gen|build|of|create)?(ok|success|succeed|suc).*")
_USUAL_SUCCESS = frozenset({"0", "200", "201", "202", "204", "00000", "0000", "000000", "ok", "success", "true"})


@dataclass(frozen=True, slots=True)
class Envelope:
    key: str
    code: str | int | bool
    is_success: bool

    @property
    def is_server_error(self) -> bool:
        return str(self.code).startswith("5") and len(str(self.code)) == 3


class Envelopes:
    def __init__(self, context: SearchContext, handler: Method) -> None:
        self._success = _USUAL_SUCCESS
        self._keys: set[str] = set()
        returned = [part.name for part in handler.returns.parts() if context.catalog.owns(part.name)]
        for name in (*returned[:1], *context.envelope_classes):
            self._learn_success(context, name)

    def read(self, body: object) -> Envelope | None:
        if not isinstance(body, dict) or len(body) > 12:
            return None
        has_companion = any(map(_COMPANION_KEY.fullmatch, body))
        for key, code in body.items():
            is_code = type(code) is int or (isinstance(code, str) and (code.isdigit() or key in self._keys))
            if is_code and has_companion and (key in self._keys or _CODE_KEY.fullmatch(key)):
                return Envelope(key, code, str(code).lower() in self._success)
        flag = body.get("success")
        return Envelope("success", flag, flag) if isinstance(flag, bool) and has_companion else None

    def _learn_success(self, context: SearchContext, name: str) -> None:
        """The project's own `ok()` shows which code means success."""
        info = context.catalog.find(name)
        factories = (m for m in info.methods if m.is_static and _SUCCESS_FACTORY.fullmatch(m.name)) if info else ()
        factory = min(factories, key=lambda method: len(method.parameters), default=None)
        if factory is None or len(factory.parameters) > 1 or self._keys:
            return
        made = context.executor.evaluate(Static(name, factory.name, ("",) * len(factory.parameters)))
        if made is None:
            return
        members = made.entries or {decapitalized(k.removeprefix("get")): v for k, v in (made.getters or {}).items()}
        for key, value in members.items():
            if (_CODE_KEY.fullmatch(key) or key == "status") and value and value.text is not None:
                self._success = frozenset({value.text.lower(), "200", *(["0"] if value.text == "200" else [])})
                self._keys.add(key)
