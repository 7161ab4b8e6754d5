"""The factory methods and chained mocks that the tests of one class share, and what a test can make of each type."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from autotest.jvm import kotlin
from autotest.jvm.classes import FINAL, InstructionKind
from autotest.libraries import known
from autotest.model.expressions import Call, ChainedMock, ClassOf, Expression, Factory, New, Static
from autotest.model.java_types import ARRAY, JavaType, capitalized, decapitalized, package_of, simple_name
from autotest.search import name_guesses
from autotest.search.inputs.properties import ClassProperties, Property, read_properties
from autotest.spring.beans import Beans

_FIRST_JAVA_WITH_LIST_OF = 9


def distinguishing_name(class_name: str, namesakes: Collection[str]) -> str:
    """The class's simple name, after as much of its package as tells it from the others of that name."""
    own = re.split(r"[.$]", class_name)
    others = [re.split(r"[.$]", name) for name in namesakes if name != class_name]
    length = 1
    while length < len(own) and any(other[-length:] == own[-length:] for other in others):
        length += 1
    return "".join(map(capitalized, own[-length:]))


class Fixtures:
    """Keeps one factory method for each type, the same whichever endpoint asks, and decides what goes into it."""

    def __init__(self, beans: Beans, language_level: int, package: str | None, taken_names: Collection[str]) -> None:
        """`package` is the test's, where it may use package-private types. `taken_names` are its fields."""
        self.catalog = beans.catalog
        self.libraries = beans.libraries
        self.factories: dict[str, tuple[JavaType, Expression]] = {}  # by the method's name: its type and its body
        self.chained: dict[str, JavaType] = {}  # the mocks that other mocks return, by their names
        self._beans = beans
        self._language_level = language_level
        self._package = package
        self._taken_names = taken_names
        self._properties: dict[JavaType, ClassProperties] = {}
        self._namesakes: defaultdict[str, list[str]] = defaultdict(list)
        for name in self.catalog.headers:
            self._namesakes[simple_name(name)].append(name)

    def factory(self, java_type: JavaType, make_body: Callable[[], Expression]) -> Factory:
        """A call of the type's factory method, such as `anOrder()`, which is defined on its first use."""
        noun = distinguishing_name(java_type.name, self._namesakes[java_type.simple_name])
        name = name_guesses.article_for(noun) + noun
        if name not in self.factories:
            self.factories[name] = (java_type, make_body())
        return Factory(name, java_type)

    def properties_of(self, java_type: JavaType) -> ClassProperties:
        """The properties that a test gives values to. Of a library's class, none unless its constructor takes some."""
        if java_type not in self._properties:
            info = self.catalog.find(java_type.name)
            assert info is not None
            declared = read_properties(self.catalog, info, java_type)
            if not self.catalog.owns(info.name) and not declared.arguments:
                declared = ClassProperties((), declared.constructor)
            self._properties[java_type] = declared
        return self._properties[java_type]

    def concrete(self, java_type: JavaType) -> JavaType | None:
        """The class of data that a test can make for this type: itself, or a subtype if it is abstract."""
        info = self.catalog.find(java_type.name)
        if info is None or info.name.startswith("java.") or self._beans.is_boundary(info.name) or info.is_enum:
            return None
        is_own = self.catalog.owns(info.name)
        if info.is_abstract:
            return self._concrete_subtype(info.name) if is_own or info.is_a("UserDetails") else None
        is_service = info.name in self._beans.components and not self._beans.is_kept_for_one_client(info.name)
        if is_service or not self.catalog.is_visible(info.name, self._package):
            return None
        has_plain_constructor = any(each.is_public and not each.parameters for each in info.constructors)
        return java_type if is_own or has_plain_constructor or info.name in kotlin.TUPLES else None

    def chained_mock(self, java_type: JavaType, role: str = "") -> ChainedMock | None:
        """A mock of the type for another mock to return, or None if it cannot be mocked.

        One that an object holds is named after its `role` there, since two functions of one class give other results.
        """
        info = self.catalog.find(java_type.name)
        if info is None or info.modifiers & FINAL or not self.catalog.is_visible(info.name, self._package):
            return None
        name = role or decapitalized(java_type.simple_name)
        other = self.chained.get(name, java_type)
        if name in self._taken_names or (other != java_type if role else other.name != java_type.name):
            name = (role or simple_name(package_of(java_type.name))) + java_type.simple_name
        self.chained[name] = java_type
        return ChainedMock(java_type if role else JavaType(java_type.name), name)

    def instantiated(self, java_type: JavaType) -> Expression:
        """A new instance of a class whose constructors are all hidden."""
        if self.properties_of(java_type).is_made_empty:
            return Call(New("org.springframework.objenesis.ObjenesisStd"), "newInstance", (ClassOf(java_type.name),))
        return Static("org.springframework.beans.BeanUtils", "instantiateClass", (ClassOf(java_type.name),))

    def list_of(self, items: Sequence[Expression]) -> Expression:
        """A list of the items, in the project's version of Java."""
        if not items:
            return New("java.util.ArrayList", is_generic=True)
        if self._language_level >= _FIRST_JAVA_WITH_LIST_OF:
            return Static("java.util.List", "of", tuple(items))
        return Static("java.util.Arrays", "asList", tuple(items))

    def id_names(self, java_type: JavaType) -> list[str]:
        """The properties that identify an object: the marked ones, or else the first if its name says so."""
        properties = self.properties_of(java_type).properties
        marked = [prop.name for prop in properties if prop.annotations.has(*known.ID_ANNOTATIONS) or prop.name == "id"]
        return marked or [prop.name for prop in properties[:1] if name_guesses.is_identifier(prop.name)]

    def is_filled(self, owner: JavaType, prop: Property) -> bool:
        """Whether the property usually has content.

        Lists start empty, except a user's authorities. Objects are present, unless they are a library's or would
        lead back to their owner.
        """
        container = self.libraries.containers.get(prop.type.name)
        if prop.type.name == ARRAY or (container and container.holds_many):
            return prop.type.argument().simple_name.endswith("GrantedAuthority")
        if kotlin.must_be_given(prop.annotations):
            is_set_later = prop.setter and prop not in self.properties_of(owner).arguments
            return not (is_set_later and self._leads_to(prop.type, owner.name, set()))
        held = prop.type.argument() if container else prop.type
        is_data = (
            self.catalog.owns(held.name) or self.catalog.is_a(held.name, "Map") or name_guesses.is_identifier(prop.name)
        )
        if not is_data and self.concrete(held) is not None:
            return False
        return not self._leads_to(held, owner.name, set())

    def starts_filled(self, owner: JavaType, prop: Property) -> bool:
        """Whether the constructor without parameters already gives the field a value."""
        if self.properties_of(owner).constructor is None:
            return False  # a builder skips the fields' initialisers
        for code in self.catalog.code(prop.owner):
            if code.name == "<init>" and "()" in code.descriptor:
                assigned = [each.name for each in code.instructions if each.kind is InstructionKind.PUT_FIELD]
                if prop.name in assigned:
                    return True
        return False

    def has_live_collection(self, owner: JavaType, prop: Property) -> bool:
        """Whether the getter returns the object's own collection, so that a test can add to it."""
        return self._returns_own_collection(prop) and self.starts_filled(owner, prop)

    def other_side(self, owner: JavaType, prop: Property) -> Property | None:
        """Of a many-to-many relation between Java classes: the entries' collection that a test can add the owner to."""
        entry = self.concrete(prop.type.argument()) if prop.annotations.has("ManyToMany") else None
        if entry is None or not self._returns_own_collection(prop):
            return None
        for other in self.properties_of(entry).properties:
            mapped_by = [each.annotations.text("ManyToMany", "mappedBy") for each in (prop, other)]
            is_pair = other.type.argument().name == owner.name and mapped_by in ([other.name, ""], ["", prop.name])
            is_java = not any(map(kotlin.is_kotlin, filter(None, map(self.catalog.find, (prop.owner, other.owner)))))
            if is_pair and is_java and self._returns_own_collection(other):
                return other
        return None

    def _returns_own_collection(self, prop: Property) -> bool:
        getters = [code for code in self.catalog.code(prop.owner) if code.name == prop.getter]
        only_reads = any([each.kind for each in code.instructions] == [InstructionKind.GET_FIELD] for code in getters)
        return only_reads and self.catalog.is_a(prop.type.name, "Collection")

    def _concrete_subtype(self, abstract_name: str) -> JavaType | None:
        for name in self.catalog.subtypes(abstract_name):
            is_anonymous = name[-1].isdigit()
            if not is_anonymous and (concrete := self.concrete(JavaType(name))):
                return concrete
        return None

    def holds_its_own_kind(self, subclass: JavaType, parent: str) -> bool:
        """Whether it cannot be made without another `parent`, like a branch of a tree."""
        needed = [prop.type for prop in self.properties_of(subclass).arguments if self.is_filled(subclass, prop)]
        return any(each.name == parent for each in needed)

    def _leads_to(self, java_type: JavaType, target: str, seen: set[str]) -> bool:
        """Whether an object of the type would hold one of the target class, however deep inside."""
        concrete = self.concrete(java_type)
        if concrete is None or concrete.name in seen:
            return False
        if concrete.name == target:
            return True
        seen.add(concrete.name)
        for prop in self.properties_of(concrete).properties:
            held = prop.type.argument() if prop.type.simple_name == "Optional" else prop.type
            if self._leads_to(held, target, seen):
                return True
        return False
