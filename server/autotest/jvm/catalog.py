"""Questions about compiled classes, answered by the worker and remembered.

Compiled classes hold what source does not show: Lombok's members, generated code, and the libraries' types.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable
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
from autotest.jvm.thrown import Frame
from autotest.model.java_types import BOXES, JavaType, package_of

_DESCRIPTOR_TYPES = {"J": "long", "Z": "boolean", **{name[0].upper(): name for name in ("int", "short", "byte")}}
_DESCRIPTOR_TYPES |= {"C": "char", "D": "double", "F": "float"}


class Catalog:
    """Valid for one class loader. `request` runs a worker operation."""

    def __init__(self, request: Callable[..., Any]) -> None:
        self._request = request
        self._classes: dict[str, ClassInfo | None] = {}
        self._code: dict[str, tuple[Code, ...]] = {}
        self._subtypes: dict[str, list[str]] = {}
        self._composed: dict[str, Annotations] = {}
        self.headers = {raw["name"]: Header(**raw) for raw in request("index")}

    def find(self, name: str) -> ClassInfo | None:
        if name not in self._classes:
            raw = None if name in BOXES or name[:1] in "#?[" else self._request("describe", name=name)
            self._classes[name] = raw and read_class(raw)
        return self._classes[name]

    def first_present(self, *names: str) -> str | None:
        return next((name for name in names if self.find(name)), None)

    def is_a(self, name: str, *simple_names: str) -> bool:
        info = self.find(name)
        return info is not None and info.is_a(*simple_names)

    def owns(self, name: str) -> bool:
        return name in self.headers

    def code(self, class_name: str) -> tuple[Code, ...]:
        """Empty for a library's class."""
        if class_name not in self._code and self.owns(class_name):
            self._code[class_name] = tuple(read_code(class_name, raw) for raw in self._request("code", name=class_name))
        return self._code.get(class_name, ())

    def code_of(self, method: Method) -> Code | None:
        erased = [parameter.erased for parameter in method.parameters]
        named = (code for code in self.code(method.owner) if code.name == method.name)
        return next((code for code in named if _parameter_types(code.descriptor) == erased), None)

    def code_at(self, frame: Frame) -> Code | None:
        named = (code for code in self.code(frame.class_name) if code.name == frame.method)
        return next((code for code in named if frame.line in code.lines), None)

    def parameter_names(self, method: Method) -> list[str]:
        """From `-parameters` or else from debug information; empty where there is neither."""
        code = self.code_of(method)
        debug = code.parameter_names if code else [""] * len(method.parameters)
        return [parameter.name or name for parameter, name in zip(method.parameters, debug, strict=True)]

    def subtypes(self, name: str) -> list[str]:
        """The project's concrete classes that are a `name`, itself included. `name` may be a library's."""
        if name not in self._subtypes:
            self._subtypes[name] = self._find_subtypes(name)
        return self._subtypes[name]

    def _find_subtypes(self, name: str) -> list[str]:
        if not self.owns(name):
            inheriting = (parent for parent in self._children if parent != name and not self.owns(parent))
            roots = [
                name,
                *(parent for parent in inheriting if (info := self.find(parent)) and name in info.supertypes),
            ]
        else:
            roots = [name]
        found = dict.fromkeys(roots)
        for parent in roots:
            for child in self._children.get(parent, ()):
                if child not in found:
                    found[child] = None
                    roots.append(child)
        return sorted(c for c in found if self.owns(c) and not self.headers[c].modifiers & (ABSTRACT | INTERFACE))

    def expanded(self, annotations: Annotations) -> Annotations:
        """The annotations, then those that they are composed of."""
        for annotation in annotations:
            annotations = annotations.joined(self.composition(annotation.name))
        return annotations

    def composition(self, annotation: str) -> Annotations:
        if annotation not in self._composed:
            self._composed[annotation] = Annotations()  # annotations may annotate each other
            if info := None if annotation.startswith(("java.", "kotlin.")) else self.find(annotation):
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
        """Whether code in that package can name the class. None stands for any package."""
        info = self.find(name) if self.owns(name) else None
        if info is None:
            return True
        outer = name.rpartition("$")[0]
        is_open = info.modifiers & PUBLIC or (not info.modifiers & PRIVATE and package_of(name) == from_package)
        return bool(is_open) and (not outer or self.is_visible(outer, from_package))

    @functools.cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for header in self.headers.values():
            for parent in header.supertypes:
                children[parent].append(header.name)
        return dict(children)


def _parameter_types(descriptor: str) -> list[str]:
    parameters = re.findall(r"(\[*)(?:L([^;]+);|(\w))", descriptor[1 : descriptor.index(")")])
    return [
        (name.replace("/", ".") or _DESCRIPTOR_TYPES[letter]) + "[]" * len(brackets)
        for brackets, name, letter in parameters
    ]
