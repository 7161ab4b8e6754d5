"""What came of a script, in plain data in which generated keys have names."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autotest.jvm.protocol import Snapshot
from autotest.model.java_types import decapitalized
from autotest.model.schema import Row, RowChange
from autotest.search.core.trial import Trial
from autotest.search.name_guesses import is_identifier

Place = tuple[str, ...]  # in an outcome's parts, with `ITEM` for any item of a list
ITEM = "[*]"
Line = tuple[str, int]  # a file and a number

_SHORTEST_TELLING_KEY = 5  # a shorter one may be any number, unless it stands where an id does
_WORD = re.compile(r"(?<![\w.])[\w-]{5,}")
_UNTELLING_HEADERS = ("content-length", "content-type", "date", "location", "etag", "last-modified")


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """One revision's answer to one script."""

    problem: str = ""  # why there is nothing to compare; it completes "In the base,"
    status: int | str = 0  # a text for a request that got no answer
    code: object = None  # of an envelope, which may report a refusal under status 200
    is_success: bool = False
    violations: tuple[str, ...] = ()  # the constraints that the request broke
    parts: Mapping[str, Any] = field(default_factory=dict)  # `body`, `headers`, `stored`, `calls` and `reads`
    earlier: Mapping[str, Any] = field(default_factory=dict)  # `reads` before it, and what each message stored, by key
    asked: Mapping[str, Any] = field(default_factory=dict)  # the arguments of mocked look-ups, by method
    noise: frozenset[Place] = frozenset()  # where two runs of the same revision differ
    # What a list turned into when the rows lay in other orders, as one does that is not fully sorted.
    other_lists: Mapping[Place, Sequence[Sequence[Any]]] = field(default_factory=dict)
    made_up: frozenset[str] = frozenset()  # the values in the mocks' answers
    period: tuple[float, float] = (0, 0)  # from the application's start to the answer, in seconds since 1970
    lines: frozenset[Line] = frozenset()  # that it ran in the changed files

    @property
    def shown(self) -> dict[str, Any]:
        return {"status": self.status, **{name: part for name, part in self.parts.items() if part not in (None, {})}}


class Keys:
    """Puts names in the place of the keys that one run has generated."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def in_json(self, value: Any) -> Any:
        """A key that turns from a number into a text is a change, so a text of digits keeps its quotes."""
        return self._named(value, "", '"')

    def in_texts(self, value: Any) -> Any:
        return self._named(value, "", "")

    def _named(self, value: Any, member: str, quote: str) -> Any:
        if isinstance(value, Mapping):
            return {self._in_text(key, ""): self._named(item, key, quote) for key, item in value.items()}
        if isinstance(value, list):
            return [self._named(item, member, quote) for item in value]
        if type(value) not in (int, str) or (text := self._in_text(str(value), member)) == str(value):
            return value
        return f"{quote}{text}{quote}" if isinstance(value, str) and value.isdecimal() else text

    def _in_text(self, text: str, member: str) -> str:
        if text in self._names and (len(text) >= _SHORTEST_TELLING_KEY or is_identifier(member)):
            return self._names[text]
        return _WORD.sub(self._in_word, text)

    def _in_word(self, word: re.Match[str]) -> str:
        if word[0] in self._names:
            return self._names[word[0]]
        return re.sub(r"\d{5,}", lambda number: self._names.get(number[0], number[0]), word[0])


def body_of(trial: Trial) -> Any:
    response = trial.response
    if response.is_page:
        return {name: plain(value) for name, value in {**response.model, **response.flash}.items()}
    if trial.json is not None:
        return trial.json
    is_binary = "\ufffd" in (response.body or "")
    return "(binary data)" if is_binary else response.body or None


def headers_of(trial: Trial) -> dict[str, str]:
    response = trial.response
    headers = {name: value for name, value in response.headers.items() if name.lower() not in _UNTELLING_HEADERS}
    if "Set-Cookie" in headers:
        headers["Set-Cookie"] = re.sub(r"^([^=]*=)[^;]+|(?i:(expires=))[^;]+", r"\1\2…", headers["Set-Cookie"])
    location = response.redirect or response.headers.get("Location")
    return headers | {
        name: text for name, text in (("Content-Type", response.content_type), ("Location", location)) if text
    }


def stored_by(changes: Iterable[RowChange], journals: Collection[str]) -> dict[str, dict[str, list[Row]]]:
    """By table, the rows that were inserted and deleted, and the columns that were updated."""
    stored: dict[str, dict[str, list[Row]]] = {}
    for change in changes:
        before, after = change.before, change.after
        if change.table in journals:
            continue
        if before and after:
            action = "updated"
            row = {name: value for name, value in after.items() if before[name] != value or name == "id"}
        else:
            action = "deleted" if before else "inserted"
            row = dict(before or after or {})
        stored.setdefault(change.table, {}).setdefault(action, []).append(row)
    return stored


def plain(snapshot: Snapshot | None) -> Any:
    """An object's state, without the names of classes."""
    if snapshot is None:
        return None
    if snapshot.items is not None:
        return [plain(item) for item in snapshot.items]
    if snapshot.getters is not None:
        members = snapshot.getters.items()
        return {decapitalized(re.sub("^(get|is)(?=[A-Z])", "", name)): plain(value) for name, value in members}
    if snapshot.entries is not None:
        return {key: plain(value) for key, value in snapshot.entries.items()}
    return snapshot.text or ""
