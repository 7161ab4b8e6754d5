"""Fills the Jinja templates: the frame of a class, and the helper methods whose text is fixed."""

from collections.abc import Sequence

import jinja2

from autotest.render.junit.imports import Imports
from autotest.render.junit.java_text import indented

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("autotest.render"),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.filters["indented"] = indented


def class_source(package: str, imports: Imports, head: Sequence[str], members: Sequence[str], end: str = ";") -> str:
    """A whole file. `head` is the lines up to the class's opening brace, and the members are not yet indented."""
    template = _ENVIRONMENT.get_template("class.jinja")
    return template.render(package=package, imports=imports.groups(), head=head, members=members, end=end)


def application_class(name: str, **values: object) -> str:
    """The source of one of the classes in `templates/application`."""
    return _ENVIRONMENT.get_template(f"application/{name}.java.jinja").render(values)


def fixed_helper(name: str, imports: Imports, visibility: str) -> str:
    """The source of the helper method of this name in helpers.java.jinja."""
    macros = _ENVIRONMENT.get_template("helpers.java.jinja").make_module({"visibility": visibility})
    return str(getattr(macros, name)(imports.name)).rstrip()


def flow_helper(name: str, imports: Imports, visibility: str, database_class: str) -> str:
    """The source of the helper method of this name in flow_helpers.java.jinja."""
    macros = _ENVIRONMENT.get_template("flow_helpers.java.jinja").make_module({"visibility": visibility})
    return str(getattr(macros, name)(imports.name, database_class)).rstrip()


def kotlin_helper(name: str, imports: Imports, visibility: str, has_mockk: bool) -> str:
    """The source of the helper function of this name in helpers.kt.jinja."""
    values = {"fun": f"{visibility} fun".lstrip(), "has_mockk": has_mockk, "member": imports.member}
    macros = _ENVIRONMENT.get_template("helpers.kt.jinja").make_module(values)
    return str(getattr(macros, name)(imports.name)).rstrip()


def caller_source(package: str) -> str:
    """The class that stands for a signed-in user in flows."""
    return _ENVIRONMENT.get_template("test_caller.java.jinja").render(package=package)
