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
    controller_file: str = ""  # differs from `file` where the handler is inherited
    version: str = ""  # the API version that the mapping asks for
    conditions: tuple[str, ...] = ()  # the controller's @Profile and @Conditional... annotations
    in_build: bool = True  # False where the root's build leaves the module out
    rewritten_by: str | None = None  # a class that changes paths at run time in a way that we cannot follow
    is_exported: bool = False  # Spring Data REST makes it for a repository, which stands in for the controller

    @property
    def label(self) -> str:
        return f"{self.verb} {self.path}"
