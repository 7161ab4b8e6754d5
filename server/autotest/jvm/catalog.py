"""Questions about compiled classes, answered by the worker and remembered.

Compiled classes hold what source does not show: Lombok's members, generated code, and the libraries' types.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autotest.jvm.classes import (
    ABSTRACT,
    INTERFACE,
    PRIVATE,
    PUBLIC,
    Annotations,
    ClassInfo,
    Code,
    Header,
    Method,
    read_class,
    read_code,
)
from autotest.jvm.kotlin import without_compiler_texts
from autotest.jvm.thrown import Frame
from autotest.model.java_types import BOXES, JavaType, package_of, simple_name

_PRIMITIVES_BY_LETTER = {
    "B": "byte",
    "C": "char",
    "D": "double",
    "F": "float",
    "I": "int",
    "J": "long",
    "S": "short",
    "Z": "boolean",
}
_DESCRIBED_TYPE = re.compile(r"(\[*)(?:L([^;]+);|(\w))")  # array brackets, then a class or a primitive's letter
_NO_CLASS_PREFIXES = ("#", "?", "[")  # of a type variable, a wildcard and an array


class Catalog:
    """The classes of the project and its libraries, by binary name. It is valid until the classes are reloaded."""

    def __init__(self, request: Callable[..., Any], of_libraries: dict[str, ClassInfo | None] | None = None) -> None:
        """`request` runs the worker's operations `index`, `describe` and `code`.

        `of_libraries` keeps what no reload changes, for the next catalogue.
        """
        self._request = request
        self._own_classes: dict[str, ClassInfo | None] = {}
        self._library_classes = {} if of_libraries is None else of_libraries
        self._code: dict[str, tuple[Code, ...]] = {}
        self._subtypes: dict[str, list[str]] = {}
        self._composed: dict[str, Annotations] = {}
        self.headers = {raw["name"]: Header(**raw) for raw in request("index")}  # of the project's own classes

    def find(self, name: str) -> ClassInfo | None:
        """Returns None for what is no class, and for a class that is absent or needs an absent one."""
        known = self._own_classes if name in self.headers else self._library_classes
        if name not in known:
            is_no_class = not name or name in BOXES or name.startswith(_NO_CLASS_PREFIXES)
            raw = None if is_no_class else self._request("describe", name=name)
            known[name] = None if raw is None else read_class(raw)
        return known[name]

    def first_present(self, *names: str) -> str | None:
        """Returns the first of the classes that is on the class path."""
        return next((name for name in names if self.find(name)), None)

    def is_a(self, name: str, *simple_names: str) -> bool:
        """Says whether the class is, extends or implements a type with one of these simple names."""
        info = self.find(name)
        return info is not None and info.is_a(*simple_names)

    def owns(self, name: str) -> bool:
        """Says whether the class is the project's own, and no library's."""
        return name in self.headers

    def code(self, class_name: str) -> tuple[Code, ...]:
        """Returns the methods that the class itself declares; none for a library's class."""
        if class_name not in self._code and self.owns(class_name):
            methods = [read_code(class_name, raw) for raw in self._request("code", name=class_name)]
            if "kotlin.Metadata" in self.headers[class_name].annotations:
                methods = [replace(each, instructions=without_compiler_texts(each.instructions)) for each in methods]
            self._code[class_name] = tuple(methods)
        return self._code.get(class_name, ())

    def code_of(self, method: Method) -> Code | None:
        erased = [parameter.erased for parameter in method.parameters]
        named = (code for code in self.code(method.owner) if code.name == method.name)
        return next((code for code in named if _parameter_types(code.descriptor) == erased), None)

    def code_at(self, frame: Frame) -> Code | None:
        named = (code for code in self.code(frame.class_name) if code.name == frame.method)
        return next((code for code in named if frame.line in code.lines), None)

    def parameter_names(self, method: Method) -> list[str]:
        """Takes each name from `-parameters` or else from debug information. It is empty where there is neither."""
        code = self.code_of(method)
        debug = code.parameter_names if code else [""] * len(method.parameters)
        return [parameter.name or name for parameter, name in zip(method.parameters, debug, strict=True)]

    def subtypes(self, name: str) -> list[str]:
        """Returns the project's concrete classes that are a `name`, itself included. `name` may be a library's."""
        if name not in self._subtypes:
            self._subtypes[name] = self._find_subtypes(name)
        return self._subtypes[name]

    def _find_subtypes(self, name: str) -> list[str]:
        pending = [name]
        if not self.owns(name):
            # The project's classes may be a `name` only by way of another library's type.
            for parent in self._children:
                if parent != name and not self.owns(parent):
                    info = self.find(parent)
                    if info and name in info.supertypes:
                        pending.append(parent)
        found: set[str] = set()
        while pending:
            current = pending.pop()
            if current not in found:
                found.add(current)
                pending += self._children.get(current, ())
        return sorted(each for each in found if self._is_own_concrete_class(each))

    def _is_own_concrete_class(self, name: str) -> bool:
        return self.owns(name) and not self.headers[name].modifiers & (ABSTRACT | INTERFACE)

    def expanded(self, annotations: Annotations) -> Annotations:
        """Returns the annotations, then those that they are composed of."""
        for annotation in annotations:
            annotations = annotations.joined(self.composition(annotation.name))
        return annotations

    def composition(self, annotation: str) -> Annotations:
        """Returns the annotations on an annotation's class, and on theirs in turn."""
        if annotation not in self._composed:
            self._composed[annotation] = Annotations()  # annotations may annotate each other
            is_of_the_language = annotation.startswith(("java.", "kotlin."))
            if not is_of_the_language and (info := self.find(annotation)):
                self._composed[annotation] = self.expanded(info.annotations)
        return self._composed[annotation]

    def view_as(self, java_type: JavaType, supertype: str) -> JavaType | None:
        """`ArrayList<Order>` viewed as `java.util.Collection` is `Collection<Order>`."""
        if java_type.name == supertype:
            return java_type
        info = self.find(java_type.name)
        if info is None or supertype not in info.supertypes:
            return None
        return info.supertypes[supertype].substituted(info.bindings(java_type))

    def is_visible(self, name: str, from_package: str | None) -> bool:
        """Says whether code in that package can name the class. None stands for any package."""
        info = self.find(name) if self.owns(name) else None
        if info is None:
            return True
        is_visible_in_package = not info.modifiers & PRIVATE and package_of(name) == from_package
        if not info.modifiers & PUBLIC and not is_visible_in_package:
            return False
        outer = name.rpartition("$")[0]
        return not outer or self.is_visible(outer, from_package)

    @functools.cached_property
    def entities(self) -> list[ClassInfo]:
        """The project's classes that JPA stores."""
        names = (name for name, header in self.headers.items() if "Entity" in map(simple_name, header.annotations))
        return list(filter(None, map(self.find, names)))

    @functools.cached_property
    def _children(self) -> dict[str, list[str]]:
        """The project's classes that directly extend or implement each type."""
        children = defaultdict(list)
        for header in self.headers.values():
            for parent in header.supertypes:
                children[parent].append(header.name)
        return dict(children)


def _parameter_types(descriptor: str) -> list[str]:
    """Turns `([ILjava/lang/String;)V` into `int[]` and `java.lang.String`."""
    types = []
    for brackets, class_name, letter in _DESCRIBED_TYPE.findall(descriptor[1 : descriptor.index(")")]):
        element = class_name.replace("/", ".") if class_name else _PRIMITIVES_BY_LETTER[letter]
        types.append(element + "[]" * len(brackets))
    return types
