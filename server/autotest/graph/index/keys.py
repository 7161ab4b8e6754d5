"""The keys under which the index lists files.

A key is compared and never taken apart. It is a plain string without spaces so that the cache loads quickly.
"""

SETTINGS = "settings"  # Spring's settings files, and the resources that they could import
HAS_PROBLEM = "has-problem"  # files that were refused, or that have a syntax error


def declaring(simple_name: str) -> str:
    """The key of the files that declare a class of this name."""
    return f"name:{simple_name}"


def extending(simple_name: str) -> str:
    """The key of the files with a class that directly extends or implements a type of this name."""
    return f"extends:{simple_name}"


def annotated_with(simple_name: str) -> str:
    """The key of the files with a class that carries an annotation of this name."""
    return f"annotated:{simple_name}"


def top_level(name: str) -> str:
    """The key of the files with a function or property of this name outside any class."""
    return f"top-level:{name}"


ROUTER_FUNCTION = "mentions:RouterFunction"
PATH_PREFIX = "mentions:PathPrefix"
HTTP_SECURITY = "mentions:HttpSecurity"
HANDLER_MAPPING = "mentions:RequestMappingHandlerMapping"

# Routes, prefixes and security rules are set up inside method bodies, so such files are found by a word in their text.
KEY_BY_WORD = {
    b"RouterFunction": ROUTER_FUNCTION,
    b"PathPrefix": PATH_PREFIX,
    b"HttpSecurity": HTTP_SECURITY,
    b"RequestMappingHandlerMapping": HANDLER_MAPPING,
}
