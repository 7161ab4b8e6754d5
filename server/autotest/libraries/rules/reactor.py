"""Project Reactor's `Mono` and `Flux`."""

from autotest.libraries.rule import Container, Content, Library
from autotest.model.expressions import Expression, Static

_MONO = "reactor.core.publisher.Mono"
_FLUX = "reactor.core.publisher.Flux"


def _flux(many: Content) -> Expression:
    return Static(_FLUX, "fromIterable", (many.expression,)) if many.size else Static(_FLUX, "empty")


RULE = Library(
    marker=_MONO,
    containers={
        _MONO: Container(lambda one: Static(_MONO, "just", (one.expression,)), empty=Static(_MONO, "empty")),
        _FLUX: Container(_flux, holds_many=True),
    },
    request_wrappers=("Mono",),
    request_streams=("Flux",),
)
