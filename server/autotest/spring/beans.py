"""The project's beans: what each needs, who provides it, and which of them do I/O."""

import functools
import re
from typing import NamedTuple

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import (
    ABSTRACT,
    ANNOTATION,
    INTERFACE,
    STATIC,
    Annotation,
    Annotations,
    ClassInfo,
    InstructionKind,
    Method,
    Variable,
)
from autotest.libraries import Libraries
from autotest.model.java_types import JavaType, decapitalized, simple_name
from autotest.spring.file_folders import FOLDER_SETTING, is_file_call
from autotest.spring.injection import Dependency, dependency_at, injection_points
from autotest.spring.reach import Reach, code_with_inherited

_NAMING_ANNOTATIONS = ("Component", "Service", "Repository", "Controller", "RestController", "Configuration", "Named")
_STORE_NAME = re.compile(r".*(Repository|Dao|DAO)(Impl)?")
_PLACEHOLDER_KEY = re.compile(r"\$\{([^:}$]+)")
_WEB_PACKAGES = ("org.springframework.web", "javax.servlet", "jakarta.servlet")


class FactoryMethod(NamedTuple):
    """A `@Bean` method, and the component that declares or inherits it."""

    configuration: str
    method: Method


class Beans:
    """Answers questions about a module's beans from its compiled classes. Classes go by their binary names."""

    def __init__(self, catalog: Catalog, libraries: Libraries) -> None:
        self.catalog = catalog
        self.libraries = libraries
        self.components = _find_components(catalog)
        self._boundaries: dict[str, bool] = {}
        self._unrelated: dict[str, frozenset[str]] = {}

    def annotations(self, name: str) -> Annotations:
        """Returns the class's annotations, with those that they are composed of."""
        info = self.catalog.find(name)
        return self.catalog.expanded(info.annotations) if info else Annotations()

    def scope(self, name: str) -> str:
        """Returns the scope that the class declares, such as `session`; empty for none."""
        return self.annotations(name).text("Scope", "value", "scopeName")

    def is_kept_for_one_client(self, name: str) -> bool:
        """Whether the bean only holds data of a session or a request, so that a test can make one."""
        return self.scope(name) in ("session", "request") and not self.dependencies(name)

    def bean_name(self, name: str) -> str:
        """Returns the name that component scanning gives to the class's bean."""
        annotations = self.annotations(name)
        for annotation in _NAMING_ANNOTATIONS:
            if declared := annotations.text(annotation):
                return declared
        return decapitalized(simple_name(name))

    def named(self, bean_name: str) -> str | None:
        """Returns the component with that bean name."""
        return next((name for name in self.components if self.bean_name(name) == bean_name), None)

    @functools.cached_property
    def applications(self) -> list[str]:
        """The Boot application classes."""
        return [name for name in self.components if self.annotations(name).has("SpringBootConfiguration")]

    @functools.cached_property
    def factory_methods(self) -> list[FactoryMethod]:
        """The `@Bean` methods in the project's own code."""
        return [
            FactoryMethod(name, method)
            for name, info in self.components.items()
            for method in info.methods
            if method.annotations.has("Bean") and self.catalog.owns(method.owner)
        ]

    def products(self, configuration: str) -> list[JavaType]:
        """Returns what the class's `@Bean` methods make."""
        return [factory.method.returns for factory in self.factory_methods if factory.configuration == configuration]

    def producers(self, wanted: str) -> list[str]:
        """Returns the components whose `@Bean` methods make a bean of that type."""
        return [
            each.configuration for each in self.factory_methods if self.is_subtype(each.method.returns.name, wanted)
        ]

    def is_subtype(self, name: str, supertype: str) -> bool:
        info = self.catalog.find(name)
        return info is not None and supertype in info.supertypes

    def implementations(self, dependency: Dependency) -> list[str]:
        """Returns the components that Spring would inject: at most one, unless they are gathered."""
        components = self._components_of_type(dependency.type.name)
        candidates = [name for name in components if self._fits_type_arguments(name, dependency.type)]
        if dependency.is_gathered or len(candidates) < 2:
            return candidates
        wanted_name = dependency.qualifier or dependency.name

        def precedence(name: str) -> tuple[bool, bool, bool]:
            annotations = self.annotations(name)
            has_the_name = wanted_name in (self.bean_name(name), annotations.text("Qualifier"))
            return has_the_name, annotations.has("Primary"), not annotations.has("Conditional")

        return [max(candidates, key=precedence)]

    def dependencies(self, name: str, is_made_by_hand: bool = False) -> list[Dependency]:
        """Returns the beans that the class needs. If a `@Bean` method makes it, its constructor does not count."""
        points = injection_points(self.catalog, name, is_made_by_hand)
        return [dependency_at(point) for point in points if not point.annotations.has("Value")]

    def unrelated_to(self, controller: str) -> frozenset[str]:
        """Returns the components that are not injected into the controller, however indirectly."""
        if controller not in self._unrelated:
            related = [controller]
            for name in related:  # grows while it is read
                for dependency in self.dependencies(name):
                    related += [found for found in self.implementations(dependency) if found not in related]
            self._unrelated[controller] = frozenset(self.components).difference(related)
        return self._unrelated[controller]

    def settings(self, name: str) -> dict[str, JavaType]:
        """Returns the properties that `@Value` injects into the class, with their types."""
        return {
            key: point.type
            for point in injection_points(self.catalog, name)
            for key in _PLACEHOLDER_KEY.findall(point.annotations.text("Value"))
        }

    def is_boundary(self, name: str) -> bool:
        """Whether the class is at the I/O boundary, and so is mocked even when the real services run."""
        if name not in self._boundaries:
            self._boundaries[name] = False  # ends the recursion for beans that need each other
            info = self.catalog.find(name)
            self._boundaries[name] = info is not None and (self.is_client(info) or self._wraps_io(info))
        return self._boundaries[name]

    def is_client(self, info: ClassInfo) -> bool:
        """Whether the type is a repository, or a client of a database or another server."""
        if any(supertype.startswith(self.libraries.clients) for supertype in info.supertypes):
            # A rule may name a whole package, which also holds the client's data and exceptions.
            is_data = info.is_enum or (info.is_a("Throwable", "Serializable") and not info.is_abstract)
            return not is_data
        if not self.catalog.owns(info.name):
            return False
        if self.catalog.expanded(info.annotations).has(*self.libraries.client_annotations):
            return True
        implementations = self._components_of_type(info.name)
        if not implementations:
            # Where the project neither implements nor makes an interface, a framework makes a proxy for it.
            is_unmade = info.is_interface and not self.catalog.subtypes(info.name) and not self.producers(info.name)
            return is_unmade and not (info.methods and all(each.modifiers & STATIC for each in info.methods))
        if _STORE_NAME.fullmatch(info.name) and any(self.dependencies(name) for name in implementations):
            return True
        return info.is_interface and all(self.is_boundary(name) for name in implementations)

    def own_clients(self, name: str) -> list[Variable]:
        """Returns the bean's fields whose client no mock bean can replace, as a rule because nothing injected it."""
        info = self.catalog.find(name)
        if info is None:
            return []
        injected = {dependency.type.name for dependency in self.dependencies(name)}
        fields = [field for field in info.fields if self.catalog.owns(field.owner) and not field.modifiers & STATIC]
        built = [field for field in fields if field.erased not in injected and self._is_library_client(field.erased)]
        shared = [field for field in fields if field.erased in self.libraries.shared_clients]
        return built + shared

    def does_io(self, reach: Reach) -> bool:
        """Whether the code does I/O by hand, without a client bean."""
        return bool(self._io_calls(reach))

    def folder_settings(self, name: str) -> list[str]:
        """For a bean whose only I/O is with files, returns the settings that may say in which folder."""
        calls = self._io_calls(self._own_code(name))
        if not calls or not all(is_file_call(call) for call in calls):
            return []
        keys = list(self.settings(name))
        for dependency in self.dependencies(name):
            keys += self._bound_text_settings(dependency.type.name)
        return [key for key in keys if FOLDER_SETTING.fullmatch(key)]

    def _bound_text_settings(self, name: str) -> list[str]:
        """Returns the keys of the texts and paths in a `@ConfigurationProperties` class."""
        info = self.catalog.find(name)
        if info is None:
            return []
        prefix = info.annotations.text("ConfigurationProperties", "value", "prefix")
        if not prefix:
            return []
        return [f"{prefix}.{field.name}" for field in info.fields if field.type.simple_name in ("String", "Path")]

    def _components_of_type(self, name: str) -> list[str]:
        return [subtype for subtype in self.catalog.subtypes(name) if subtype in self.components]

    def _is_library_client(self, name: str) -> bool:
        info = self.catalog.find(name)
        return info is not None and not self.catalog.owns(info.name) and self.is_client(info)

    def _io_calls(self, reach: Reach) -> list[str]:
        instructions = reach.instructions(InstructionKind.CALL, InstructionKind.STATIC_CALL)
        calls = (f"{call.owner}.{call.name}" for call in instructions)
        return [call for call in calls if call.startswith(self.libraries.io_calls)]

    def _own_code(self, name: str) -> Reach:
        """Returns what the bean's methods run, short of other beans."""
        methods = [code for code in code_with_inherited(self.catalog, name) if code.name != "<init>"]
        return Reach(self.catalog, methods, is_opaque=lambda other: other in self.components)

    def _wraps_io(self, info: ClassInfo) -> bool:
        """Whether it is a bean with no rules worth running: it only passes calls to clients, or does I/O by hand."""
        name = info.name
        annotations = self.annotations(name)
        is_bean = name in self.components or (self.catalog.owns(name) and bool(self.producers(name)))
        if not is_bean or annotations.has("Controller", "Configuration", "ControllerAdvice"):
            return False
        if any(supertype.startswith(_WEB_PACKAGES) for supertype in info.supertypes):
            return False
        needed = [self.catalog.find(dependency.type.name) for dependency in self.dependencies(name)]
        for other in needed:
            if other and self.catalog.owns(other.name) and not other.annotations.has("ConfigurationProperties"):
                return False  # it works with the project's other beans
        if self.does_io(self._own_code(name)) and not self.folder_settings(name):
            return True
        needs_only_clients = bool(needed) and all(other and self.is_client(other) for other in needed)
        only_hashes = all(other and other.is_a("PasswordEncoder") for other in needed)  # as a mapper of new users does
        return needs_only_clients and not only_hashes and not annotations.has("Service")

    def _fits_type_arguments(self, name: str, wanted: JavaType) -> bool:
        actual = self.catalog.view_as(JavaType(name), wanted.name)
        if actual is None:
            return True
        pairs = zip(actual.arguments, wanted.arguments, strict=False)
        return all(given == asked or not asked.is_exact for given, asked in pairs)


def _find_components(catalog: Catalog) -> dict[str, ClassInfo]:
    """Judges by the headers, so that only the classes which are beans have to be loaded."""
    components = {}
    for name, header in catalog.headers.items():
        if header.modifiers & (ABSTRACT | INTERFACE | ANNOTATION):
            continue
        annotations = catalog.expanded(Annotations(Annotation(annotation) for annotation in header.annotations))
        if annotations.has("Component", "Named", "ConfigurationProperties") and (info := catalog.find(name)):
            components[name] = info
    return components
