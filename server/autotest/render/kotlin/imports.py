"""The names that one Kotlin file uses, and the imports that they need."""

from autotest.jvm.catalog import Catalog
from autotest.kotlin.names import escaped, import_order
from autotest.model.java_types import ARRAY, BOXES, OBJECT, JavaType, capitalized, package_of, parse_type
from autotest.render.junit.imports import Imports

# The classes that Kotlin knows under names of its own.
_BUILT_IN = {
    OBJECT.name: "Any",
    **{name: capitalized(primitive) for primitive, box in BOXES.items() for name in (primitive, box)},
    **{f"java.util.{name}": name for name in ("Collection", "List", "Set", "Map", "Iterator")},
    **{f"kotlin.jvm.functions.Function{arity}": f"Function{arity}" for arity in range(4)},
    "java.util.Map$Entry": "Map.Entry",
    "void": "Unit",
    "kotlin.Unit": "Unit",
}


class KotlinImports(Imports):
    """Also knows that Kotlin has no raw types, and its own names for the JDK's basic ones."""

    def __init__(self, package: str, own_names: tuple[str, ...], catalog: Catalog) -> None:
        super().__init__(package, own_names)
        self._catalog = catalog

    def name(self, binary_name: str) -> str:
        if binary_name.endswith(ARRAY):
            return self.type(parse_type(binary_name))
        if binary_name in _BUILT_IN:
            return _BUILT_IN[binary_name]
        outer, _, nested = binary_name.rpartition("$")
        return f"{self.name(outer)}.{escaped(nested)}" if outer else escaped(super().name(binary_name))

    def owner(self, binary_name: str) -> str:
        """The name before a static member or a constructor, which Kotlin's own types lack."""
        is_hidden = binary_name in _BUILT_IN and binary_name != OBJECT.name
        return binary_name if is_hidden or binary_name == "java.lang.String" else self.name(binary_name)

    def type(self, java_type: JavaType) -> str:
        if java_type.is_wildcard:
            return "*" if java_type.argument() == OBJECT else f"out {self.type(java_type.arguments[0])}"
        if java_type.is_variable:
            return "Any"
        if java_type.name == ARRAY:
            element = java_type.arguments[0]
            return f"{self.type(element)}Array" if element.is_primitive else f"Array<{self.type(element)}>"
        arguments = self._type_arguments(java_type)
        return self.name(java_type.name) + (f"<{', '.join(arguments)}>" if arguments else "")

    def member(self, owner: str, name: str) -> str:
        """`owner` is a class, an object, or the package of a top-level function."""
        return escaped(super().member(owner, name))

    def top_level(self, file_class: str, name: str) -> str:
        """Imports a function that the compiler has put into a class such as `FlowKt`."""
        package = package_of(file_class)
        return self.member(package, name) if package else escaped(name)

    def groups(self) -> list[list[str]]:
        names = [name.removeprefix("static ") for group in super().groups() for name in group]
        names.sort(key=import_order)
        return [list(map(escaped, names))] if names else []

    def _type_arguments(self, java_type: JavaType) -> list[str]:
        """A star stands for one that is not known, or that would have to name itself, as in `S : Spec<S>`."""
        info = self._catalog.find(java_type.name)
        bounds = info.variables if info else {}
        if len(java_type.arguments) != len(bounds):
            return list(map(self.type, java_type.arguments)) or ["*"] * len(bounds)
        return [
            "*"
            if JavaType(name) in bound.parts() and argument.name in (OBJECT.name, bound.name)
            else self.type(argument)
            for (name, bound), argument in zip(bounds.items(), java_type.arguments, strict=True)
        ]
