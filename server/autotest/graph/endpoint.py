"""An endpoint: one verb and path that Spring routes to one method."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Endpoint:
    verb: str  # ANY where the mapping names none
    path: str  # without the servlet context path
    controller: str  # binary name of the bean's class; for a functional route, of the class that declares the route
    method: str
    module: str  # folder relative to the project's root, with forward slashes; "." for the root
    file: str  # relative to the project's root, with forward slashes
    line: int
    declaring_class: str = ""  # binary name of the class that holds the handler's body
    parameter_types: tuple[str, ...] = ()  # erased simple names, to tell overloads apart
    params: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    consumes: tuple[str, ...] = ()
    produces: tuple[str, ...] = ()
    is_functional: bool = False
    unresolved: str | None = None  # the expression that kept the path from being known

    @property
    def label(self) -> str:
        return f"{self.verb} {self.path}"
