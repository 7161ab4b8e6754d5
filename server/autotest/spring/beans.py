"""The project's beans: what each needs, who provides it, and which of them do I/O."""

import functools
import re
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ABSTRACT, ANNOTATION, INTERFACE, STATIC, Annotations, ClassInfo, Method, Variable
from autotest.libraries import Libraries
from autotest.model.java_types import ARRAY, JavaType, decapitalized, parse_type, simple_name
from autotest.spring.file_folders import FOLDER_SETTING, is_file_call
from autotest.spring.reach import Reach, code_with_inherited

_INJECTING = ("Autowired", "Resource", "Inject", "PersistenceContext")
_GATHERING = ("List", "Set", "Collection", "Map", "Optional", "ObjectProvider", "ObjectFactory", "Provider", ARRAY)
_STEREOTYPES = ("Component", "Service", "Repository", "Controller", "RestController", "Configuration", "Named")
_STORE_NAME = re.compile(r".*(Repository|Dao|DAO)(Impl)?")


@dataclass(frozen=True, slots=True)
class Dependency:
    type: JavaType
    name: str = ""  # of the field or parameter
    qualifier: str = ""
    is_gathered: bool = False  # every bean of the type, or none


class Beans:
    def __init__(self, catalog: Catalog, libraries: Libraries) -> None:
        self.catalog = catalog
        self.libraries = libraries
        self._boundaries: dict[str, bool] = {}
        self._unrelated: dict[str, frozenset[str]] = {}
        self.components = {
            name: info
            for name, header in catalog.headers.items()
            if not header.modifiers & (ABSTRACT | INTERFACE | ANNOTATION)
            and catalog.expanded(Annotations({"@": name} for name in header.annotations)).has(
                "Component", "Named", "ConfigurationProperties"
            )
            and (info := catalog.find(name))
        }

    def annotations(self, name: str) -> Annotations:
        info = self.catalog.find(name)
        return self.catalog.expanded(info.annotations) if info else Annotations()

    def bean_name(self, name: str) -> str:
        declared = (self.annotations(name).text(stereotype) for stereotype in _STEREOTYPES)
        return next(filter(None, declared), decapitalized(simple_name(name)))

    def named(self, bean_name: str) -> str | None:
        return next((name for name in self.components if self.bean_name(name) == bean_name), None)

    @functools.cached_property
    def applications(self) -> list[str]:
        return [name for name in self.components if self.annotations(name).has("SpringBootConfiguration")]

    @functools.cached_property
    def factory_methods(self) -> list[tuple[str, Method]]:
        """Each `@Bean` method, with its configuration class."""
        return [
            (name, method)
            for name, info in self.components.items()
            for method in info.methods
            if method.annotations.has("Bean") and self.catalog.owns(method.owner)
        ]

    def products(self, configuration: str) -> list[JavaType]:
        return [method.returns for name, method in self.factory_methods if name == configuration]

    def producers(self, wanted: str) -> list[str]:
        return [name for name, method in self.factory_methods if self.is_subtype(method.returns.name, wanted)]

    def is_subtype(self, name: str, supertype: str) -> bool:
        info = self.catalog.find(name)
        return info is not None and supertype in info.supertypes

    def implementations(self, dependency: Dependency) -> list[str]:
        """The components that Spring would inject: at most one, unless they are gathered."""
        found = [name for name in self.catalog.subtypes(dependency.type.name) if name in self.components]
        found = [name for name in found if self._fits_arguments(name, dependency.type)]
        if dependency.is_gathered or len(found) < 2:
            return found
        wanted_name = dependency.qualifier or dependency.name
        return [
            max(
                found,
                key=lambda name: (
                    self.bean_name(name) == wanted_name or self.annotations(name).text("Qualifier") == wanted_name,
                    self.annotations(name).has("Primary"),
                    not self.annotations(name).has("Conditional"),
                ),
            )
        ]

    def dependencies(self, name: str, is_made_by_hand: bool = False) -> list[Dependency]:
        """Of an object that a `@Bean` method makes, Spring fills only the fields and setters."""
        points = self._injection_points(name, is_made_by_hand)
        return [_dependency(point) for point in points if not point.annotations.has("Value")]

    def unrelated_to(self, controller: str) -> frozenset[str]:
        """The components that are not injected into it, however indirectly."""
        if controller not in self._unrelated:
            related = [controller]
            for name in related:
                needed = (found for dependency in self.dependencies(name) for found in self.implementations(dependency))
                related += [found for found in dict.fromkeys(needed) if found not in related]
            self._unrelated[controller] = frozenset(self.components).difference(related)
        return self._unrelated[controller]

    def own_clients(self, name: str) -> list[Variable]:
        """The fields that hold a client which no mock bean can replace: as a rule, one that nothing injected."""
        info = self.catalog.find(name)
        injected = {dependency.type.name for dependency in self.dependencies(name)}
        fields = [f for f in info.fields if self.catalog.owns(f.owner) and not f.modifiers & STATIC] if info else []
        held = ((field, self.catalog.find(field.erased)) for field in fields if field.erased not in injected)
        own = [field for field, kind in held if kind and not self.catalog.owns(kind.name) and self.is_client(kind)]
        return own + [field for field in fields if field.erased in self.libraries.shared_clients]

    def settings(self, name: str) -> dict[str, JavaType]:
        """The properties that `@Value` injects, with their types."""
        return {
            key: point.type
            for point in self._injection_points(name)
            for key in re.findall(r"\$\{([^:}$]+)", point.annotations.text("Value"))
        }

    def is_boundary(self, name: str) -> bool:
        """Whether it is mocked even when the real services run."""
        if name not in self._boundaries:
            self._boundaries[name] = False  # beans may need each other
            info = self.catalog.find(name)
            self._boundaries[name] = info is not None and (self.is_client(info) or self._wraps_io(info))
        return self._boundaries[name]

    def is_client(self, info: ClassInfo) -> bool:
        if any(supertype.startswith(self.libraries.clients) for supertype in info.supertypes):
            return not (info.is_enum or info.is_a("Throwable", "Serializable") and not info.is_abstract)
        if not self.catalog.owns(info.name):
            return False
        if self.catalog.expanded(info.annotations).has(*self.libraries.client_annotations):
            return True
        implementations = [name for name in self.catalog.subtypes(info.name) if name in self.components]
        if not implementations:  # a framework makes a proxy for it
            return info.is_interface and not self.catalog.subtypes(info.name) and not self.producers(info.name)
        is_store = _STORE_NAME.fullmatch(info.name) and any(map(self.dependencies, implementations))
        return bool(is_store) or (info.is_interface and all(map(self.is_boundary, implementations)))

    def does_io(self, reach: Reach) -> bool:
        return bool(self._io_calls(reach))

    def folder_settings(self, name: str) -> list[str]:
        """Of a bean whose only I/O is with files: the settings that may say where."""
        calls = self._io_calls(self._own_code(name))
        if not calls or not all(map(is_file_call, calls)):
            return []
        keys = list(self.settings(name))
        for holder in filter(None, (self.catalog.find(dependency.type.name) for dependency in self.dependencies(name))):
            if prefix := holder.annotations.text("ConfigurationProperties", "value", "prefix"):
                keys += (
                    f"{prefix}.{field.name}" for field in holder.fields if field.type.simple_name in ("String", "Path")
                )
        return list(filter(FOLDER_SETTING.fullmatch, keys))

    def _io_calls(self, reach: Reach) -> list[str]:
        calls = (f"{step.owner}.{step.name}" for step in reach.steps("call", "static"))
        return [call for call in calls if call.startswith(self.libraries.io_calls)]

    def _own_code(self, name: str) -> Reach:
        methods = (code for code in code_with_inherited(self.catalog, name) if code.name != "<init>")
        return Reach(self.catalog, methods, self.components.__contains__)

    def _wraps_io(self, info: ClassInfo) -> bool:
        """A helper with no rules worth running: it only passes calls on to a client, or does I/O by hand."""
        annotations = self.annotations(info.name)
        is_bean = info.name in self.components or (self.catalog.owns(info.name) and self.producers(info.name))
        if not is_bean or annotations.has("Controller", "Configuration", "ControllerAdvice"):
            return False
        if any(
            name.startswith(("org.springframework.web", "javax.servlet", "jakarta.servlet")) for name in info.supertypes
        ):
            return False
        needed = [self.catalog.find(dependency.type.name) for dependency in self.dependencies(info.name)]
        if any(
            other and self.catalog.owns(other.name) and not other.annotations.has("ConfigurationProperties")
            for other in needed
        ):
            return False
        only_clients = needed and all(other and self.is_client(other) for other in needed)
        does_io = self.does_io(self._own_code(info.name)) and not self.folder_settings(info.name)
        return does_io or bool(only_clients and not annotations.has("Service"))

    def _fits_arguments(self, name: str, wanted: JavaType) -> bool:
        actual = self.catalog.view_as(JavaType(name), wanted.name)
        pairs = zip(actual.arguments if actual else (), wanted.arguments, strict=False)
        return all(mine == theirs or not theirs.is_exact for mine, theirs in pairs)

    def _injection_points(self, name: str, is_made_by_hand: bool = False) -> list[Variable]:
        info = self.catalog.find(name)
        if info is None:
            return []
        marked = [constructor for constructor in info.constructors if constructor.annotations.has(*_INJECTING)]
        is_bound = info.annotations.has("ConfigurationProperties")
        calls = marked or (list(info.constructors) if len(info.constructors) == 1 and not is_bound else [])
        calls = [] if is_made_by_hand else calls
        calls += [
            method
            for method in info.methods
            if method.annotations.has(*_INJECTING, "Bean", "Value") and self.catalog.owns(method.owner)
        ]
        fields = [f for f in info.fields if f.annotations.has(*_INJECTING, "Value") and not f.modifiers & STATIC]
        return [*fields, *(point for call in calls for point in _parameters(call))]


def _parameters(call: Method) -> list[Variable]:
    """A setter's annotations speak of its parameter."""
    shared = Annotations() if call.annotations.has("Bean") else call.annotations
    return [
        Variable(p.name, p.type, p.annotations.joined(shared), p.element_annotations, p.erased) for p in call.parameters
    ]


def _dependency(point: Variable) -> Dependency:
    annotations = point.annotations
    qualifier = annotations.text("Qualifier") or annotations.text("Resource", "name") or annotations.text("Named")
    if point.type.simple_name in _GATHERING and point.type.arguments:
        return Dependency(point.type.argument(len(point.type.arguments) - 1), point.name, qualifier, True)
    return Dependency(point.type if point.type.is_exact else parse_type(point.erased), point.name, qualifier)
