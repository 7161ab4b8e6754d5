"""Finds what the compiler made of the lambda that handles a route of `router` or `coRouter`."""

import re
from collections.abc import Iterator

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Code, Method

# A filter also takes the next handler, a predicate gives a boolean, and `before` gives a request.
_HANDLES_REQUEST = re.compile(
    r"\((?!.*/Function\d;).*/ServerRequest;(?:Lkotlin/coroutines/Continuation;)?\)L(?!.*/(?:Boolean|ServerRequest);)"
)


def route_lambda(catalog: Catalog, declaring: Method, line: int) -> Code | None:
    """The first handler from the route's line on, among the lambdas of the method that declares the route."""
    handlers = [code for code in _handlers(catalog, declaring) if code.first_line >= line]
    return min(handlers, key=lambda code: code.first_line, default=None)


def _handlers(catalog: Catalog, declaring: Method) -> Iterator[Code]:
    """A lambda is a method of the same class from Kotlin 2 on. Before that, or if it suspends, it is a class."""
    name = kotlin.source_name(declaring.name)
    for code in catalog.code(declaring.owner):
        if code.name.startswith(f"{name}$") and _HANDLES_REQUEST.match(code.descriptor):
            yield code
    for inner in catalog.headers:
        if inner.startswith(f"{declaring.owner}${name}$"):
            methods = catalog.code(inner)
            handling = [code for code in methods if code.name == "invoke" and _HANDLES_REQUEST.match(code.descriptor)]
            if handling:
                yield next((code for code in methods if code.name == "invokeSuspend"), handling[0])
