"""The names that one Java file uses, and the imports that they need."""

from autotest.model.java_types import ARRAY, BOXES, JavaType, package_of, simple_name


class Imports:
    """Gives the name by which a file can write a class or a static member, and remembers to import it."""

    def __init__(self, package: str, own_names: tuple[str, ...] = ()) -> None:
        """`own_names` are the simple names of the classes that the file declares."""
        self._package = package
        self._types = {name: f"{package}.{name}" for name in own_names}  # by simple name
        self._members: set[str] = set()

    def name(self, binary_name: str) -> str:
        """The simple name, unless another class has taken it."""
        if binary_name.endswith(ARRAY):
            return self.name(binary_name[: -len(ARRAY)]) + ARRAY
        if binary_name in BOXES or "." not in binary_name:
            return binary_name.replace("$", ".")
        simple = simple_name(binary_name)
        owner_of_name = self._types.setdefault(simple, binary_name)
        return simple if owner_of_name == binary_name else binary_name.replace("$", ".")

    def type(self, java_type: JavaType) -> str:
        """The type with its type arguments."""
        if java_type.name == ARRAY:
            return self.type(java_type.arguments[0]) + ARRAY
        arguments = ", ".join(map(self.type, java_type.arguments))
        return self.name(java_type.name) + (f"<{arguments}>" if arguments else "")

    def member(self, owner: str, name: str) -> str:
        """Imports a static member, and returns its name."""
        self._members.add(f"{owner.replace('$', '.')}.{name}")
        return name

    def groups(self) -> list[list[str]]:
        """What follows `import` on each line, in groups: the JDK's, the others, then the static ones."""
        names = sorted(name.replace("$", ".") for name in self._types.values() if self._needs_import(name))
        groups = (
            [name for name in names if name.startswith("java.")],
            [name for name in names if not name.startswith("java.")],
            [f"static {name}" for name in sorted(self._members)],
        )
        return [group for group in groups if group]

    def _needs_import(self, binary_name: str) -> bool:
        if binary_name.startswith("."):  # the file's own class, in the unnamed package
            return False
        return "$" in binary_name or package_of(binary_name) not in (self._package, "java.lang")
