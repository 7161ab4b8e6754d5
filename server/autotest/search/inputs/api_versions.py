"""The API version that a request must carry, found by asking the strategy that Spring 7 has in the open context."""

from dataclasses import dataclass

from autotest.model.expressions import Call, Context, Expression, Static, integer
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.inputs.code_hints import named_inputs_of
from autotest.search.inputs.kinds import Place
from autotest.search.inputs.request import PATH_VARIABLE, Request

_REFLECTION = "org.springframework.test.util.ReflectionTestUtils"
_FIRST_VERSION = "1"


@dataclass(frozen=True, slots=True)
class ApiVersion:
    """A version, and where the application looks for it."""

    value: str
    place: Place
    name: str  # of a header, a query parameter or a media type's parameter; the index of a path's segment
    media_type: str = ""  # where it is a parameter of the accepted type

    def put_into(self, request: Request) -> None:
        if self.media_type:
            request.accept = f"{self.media_type};{self.name}={self.value}"
        elif self.place is Place.PATH:
            *before, segment = request.template.removeprefix("/").split("/")[: int(self.name) + 1]
            if PATH_VARIABLE.fullmatch(segment):
                request.variables[len(PATH_VARIABLE.findall("/".join(before)))] = self.value
        else:
            pairs = request.headers if self.place is Place.HEADER else request.query
            pairs[:] = [*(pair for pair in pairs if pair[0] != self.name), (self.name, self.value)]


def api_version(context: SearchContext, handler: Handler) -> ApiVersion | None:
    """None where the application has no versions, or where the endpoint answers without one."""
    ask = context.wire.text_of
    bean = "webFluxApiVersionStrategy" if context.module.dialect.is_reactive else "mvcApiVersionStrategy"
    strategy = Call(Context(), "getBean", (bean,))
    resolver = Call(_field(strategy, "versionResolvers"), "get", (integer(0),))
    resolver_class = ask(resolver)
    if resolver_class is None:
        return None

    # Without a version of its own, a mapping is superseded by any that has a later one.
    known = (_lowest(_field(strategy, name)) for name in ("supportedVersions", "detectedVersions"))
    value = handler.endpoint.version.removesuffix("+") or next(filter(None, map(ask, known)), _FIRST_VERSION)
    if index := ask(_field(resolver, "pathSegmentIndex")):
        return ApiVersion(value, Place.PATH, index)
    if not handler.endpoint.version and ask(_field(strategy, "versionRequired")) != "true":
        return None
    if name := ask(_field(resolver, "headerName")):
        return ApiVersion(value, Place.HEADER, name)
    if name := ask(_field(resolver, "queryParamName")):
        return ApiVersion(value, Place.QUERY, name)
    if media_type := ask(Call(_field(resolver, "compatibleMediaType"), "toString")):
        return ApiVersion(value, Place.HEADER, ask(_field(resolver, "parameterName")) or "", media_type)
    for read in named_inputs_of(context.catalog.code(resolver_class)):
        if read.place in (Place.HEADER, Place.QUERY):
            return ApiVersion(value, read.place, read.name)
    return None


def _field(target: Expression, name: str) -> Expression:
    return Static(_REFLECTION, "getField", (target, name))


def _lowest(versions: Expression) -> Expression:
    return Call(Static("java.util.Collections", "min", (versions,)), "toString")
