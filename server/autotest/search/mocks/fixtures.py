"""One factory for each type, the same whichever endpoint asks, and what it takes to decide on its content."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from autotest.jvm.classes import FINAL
from autotest.model.expressions import ChainedMock, ClassOf, Expression, Factory, New, Static
from autotest.model.java_types import ARRAY, JavaType, capitalized, decapitalized, package_of, simple_name
from autotest.search.inputs.properties import Blueprint, Property, read_blueprint
from autotest.search.name_guesses import is_identifier
from autotest.spring.beans import Beans


def distinguishing_name(class_name: str, namesakes: Collection[str]) -> str:
    """Its simple name, after as much of its package as tells it from the others."""
    own = re.split(r"[.$]", class_name)
    others = [re.split(r"[.$]", name) for name in namesakes if name != class_name]
    length = next((n for n in range(1, len(own)) if all(other[-n:] != own[-n:] for other in others)), len(own))
    return "".join(map(capitalized, own[-length:]))


class Fixtures:
    def __init__(self, beans: Beans, language_level: int, package: str | None, taken_names: Collection[str]) -> None:
        """`package` is the test's, where it may use package-private types. `taken_names` are its fields."""
        self.catalog, self.libraries = beans.catalog, beans.libraries
        self.factories: dict[str, tuple[JavaType, Expression]] = {}
        self.chained: dict[str, JavaType] = {}
        self._beans = beans
        self._language_level = language_level
        self._package = package
        self._taken_names = taken_names
        self._blueprints: dict[JavaType, Blueprint] = {}
        self._namesakes: defaultdict[str, list[str]] = defaultdict(list)
        for name in self.catalog.headers:
            self._namesakes[simple_name(name)].append(name)

    def factory(self, java_type: JavaType, define: Callable[[], Expression]) -> Factory:
        noun = distinguishing_name(java_type.name, self._namesakes[java_type.simple_name])
        name = ("an" if noun[0] in "AEIO" or noun.startswith(("Up", "Un")) else "a") + noun
        if name not in self.factories:
            self.factories[name] = (java_type, define())
        return Factory(name, java_type)

    def blueprint(self, java_type: JavaType) -> Blueprint:
        if java_type not in self._blueprints:
            info = self.catalog.find(java_type.name)
            assert info is not None
            blueprint = read_blueprint(self.catalog, info, java_type)
            if not self.catalog.owns(info.name) and not blueprint.arguments:
                blueprint = Blueprint((), blueprint.constructor, (), frozenset())
            self._blueprints[java_type] = blueprint
        return self._blueprints[java_type]

    def concrete(self, java_type: JavaType) -> JavaType | None:
        """The class of data that a test can make for this type."""
        info = self.catalog.find(java_type.name)
        if info is None or info.name.startswith("java.") or self._beans.is_boundary(info.name) or info.is_enum:
            return None
        if info.is_abstract:
            is_data = self.catalog.owns(info.name) or info.is_a("UserDetails")
            options = [name for name in self.catalog.subtypes(info.name) if is_data and not name[-1].isdigit()]
            return next(filter(None, (self.concrete(JavaType(name)) for name in options)), None)
        if info.name in self._beans.components or not self.catalog.is_visible(info.name, self._package):
            return None
        is_plain = any(constructor.is_public and not constructor.parameters for constructor in info.constructors)
        return java_type if self.catalog.owns(info.name) or is_plain else None

    def chained_mock(self, java_type: JavaType) -> ChainedMock | None:
        info = self.catalog.find(java_type.name)
        if info is None or info.modifiers & FINAL or not self.catalog.is_visible(info.name, self._package):
            return None
        name = decapitalized(java_type.simple_name)
        if name in self._taken_names or self.chained.get(name, java_type).name != java_type.name:
            name = simple_name(package_of(java_type.name)) + java_type.simple_name
        self.chained[name] = java_type
        return ChainedMock(JavaType(java_type.name), name)

    def instantiated(self, java_type: JavaType) -> Expression:
        """For a class whose constructors are all hidden."""
        return Static("org.springframework.beans.BeanUtils", "instantiateClass", (ClassOf(java_type.name),))

    def list_of(self, items: Sequence[Expression]) -> Expression:
        if not items:
            return New("java.util.ArrayList", (), True)
        if self._language_level >= 9:
            return Static("java.util.List", "of", tuple(items))
        return Static("java.util.Arrays", "asList", tuple(items))

    def id_names(self, java_type: JavaType) -> list[str]:
        properties = self.blueprint(java_type).properties
        marked = [prop.name for prop in properties if prop.annotations.has("Id", "TableId") or prop.name == "id"]
        return marked or [prop.name for prop in properties[:1] if is_identifier(prop.name)]

    def is_filled(self, owner: JavaType, prop: Property) -> bool:
        """Lists start empty and objects present, unless they are a library's or would lead back to their owner."""
        container = self.libraries.containers.get(prop.type.name)
        if prop.type.name == ARRAY or (container and container.holds_many):
            return prop.type.argument().simple_name.endswith("GrantedAuthority")
        held = prop.type.argument() if container else prop.type
        is_data = self.catalog.owns(held.name) or self.catalog.is_a(held.name, "Map") or is_identifier(prop.name)
        is_machinery = not is_data and self.concrete(held) is not None
        return not is_machinery and not self._leads_to(held, owner.name, set())

    def starts_filled(self, owner: JavaType, prop: Property) -> bool:
        """Whether the constructor already gives the field a value."""
        constructors = (
            code for code in self.catalog.code(prop.owner) if code.name == "<init>" and "()" in code.descriptor
        )
        is_built = self.blueprint(owner).constructor is None
        return not is_built and any(
            step.kind == "put" and step.name == prop.name for code in constructors for step in code.steps
        )

    def has_live_collection(self, owner: JavaType, prop: Property) -> bool:
        getters = (code for code in self.catalog.code(prop.owner) if code.name == prop.getter)
        is_plain_getter = any([step.kind for step in code.steps] == ["get"] for code in getters)
        return is_plain_getter and self.catalog.is_a(prop.type.name, "Collection") and self.starts_filled(owner, prop)

    def _leads_to(self, java_type: JavaType, target: str, seen: set[str]) -> bool:
        concrete = self.concrete(java_type)
        if concrete is None or concrete.name in seen:
            return False
        seen.add(concrete.name)
        inner = (
            prop.type.argument() if prop.type.simple_name == "Optional" else prop.type
            for prop in self.blueprint(concrete).properties
        )
        return concrete.name == target or any(self._leads_to(part, target, seen) for part in inner)
