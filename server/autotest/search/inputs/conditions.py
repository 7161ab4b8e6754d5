"""Conditional requests: a GET that sends back what an earlier response said about its version."""

from collections.abc import Iterator

from autotest.jvm.protocol import Response
from autotest.search.core.case import Case, Option, Shape, Slot
from autotest.search.inputs.kinds import Place, ValueKind

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}  # by the response's header


class ConditionalHeaders:
    """Offers a header once a successful response has shown a value for it."""

    def __init__(self) -> None:
        self._values: dict[Slot, str] = {}

    def learn(self, response: Response) -> None:
        for name, value in response.headers.items():
            if response.status == 200 and (header := _CONDITIONS.get(name.lower())):
                option = Option(Shape.PRESENT, "is current", is_notable=True)
                slot = Slot(
                    path=(Place.HEADER, header, "condition"),
                    label="the client's copy",
                    origin="request",
                    kind=ValueKind.SHAPE,
                    default=Shape.ABSENT,
                    options=(option,),
                )
                self._values.setdefault(slot, value)

    def slots(self) -> Iterator[Slot]:
        return iter(self._values)

    def headers(self, case: Case) -> list[tuple[str, str]]:
        sent = (slot for slot in self._values if case.value_of(slot) is Shape.PRESENT)
        return [(str(slot.path[1]), self._values[slot]) for slot in sent]
