"""The names and places of the classes that we generate.

Users keep these classes in their repositories, so the names are a stored format and must not change.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autotest.model.java_types import package_of, simple_name

GENERATED_SUFFIX = "GeneratedTest"  # ends the name of every test class that we write
JAVA_SUFFIX, KOTLIN_SUFFIX = SOURCE_SUFFIXES = (".java", ".kt")
GENERATED_FILE_SUFFIXES = tuple(GENERATED_SUFFIX + suffix for suffix in SOURCE_SUFFIXES)
GENERATED_PACKAGE = "generated"  # the last part of the packages that hold generated classes
FIXTURES_CLASS = "Fixtures"  # the factories that a module's generated tests share
BASE_CLASS = "WebTestBase"  # the superclass that declares a context which several controllers share
STEPS_CLASS = "FlowSteps"  # the named steps that a module's flow tests share
CALLER_CLASS = "TestCaller"  # a signed-in user of the flow tests
FLOW_BASE_CLASS = "FlowTestBase"  # declares the context of the flow tests
DATABASE_CLASS = "TestDatabase"  # starts and resets their database
FLOW_SUPPORT_CLASSES = (
    *(STEPS_CLASS, CALLER_CLASS, FLOW_BASE_CLASS, DATABASE_CLASS),
    *("FlowContext", "TestAddresses", "TestDump", "TestMemory", "TestRedis", "TestServers", "TestTable"),
)

_NAMES_FLOW_SUPPORT = re.compile(rf"\b(?:{STEPS_CLASS}|{FLOW_BASE_CLASS})\b")
_EXTENDS_BASE_CLASS = re.compile(rf"(?:\bextends|:)\s*(?:\w+\.)*{BASE_CLASS}\b")
_PACKAGE = re.compile(r"^\ufeff?[ \t]*package\s+([^\s;]+)", re.MULTILINE)
_KEY_DIGITS_IN_NAME = 6


@dataclass(frozen=True, slots=True)
class TestNaming:
    """Names the generated test classes of one controller, and recognises their files."""

    __test__ = False  # pytest would collect the class for its name

    controller: str  # binary name

    @property
    def simple_name(self) -> str:
        """The name of the controller's test class. For `Outer$Inner` it is `OuterInnerGeneratedTest`."""
        return self._stem + GENERATED_SUFFIX

    def package(self, *, beside_controller: bool) -> str:
        """Tests go into a `generated` subpackage, or beside the controller if they need package-private access."""
        own = package_of(self.controller)
        return own if beside_controller else generated_package(own)

    def class_for(self, *, beside_controller: bool) -> str:
        """The qualified name of the controller's test class."""
        return qualified_name(self.package(beside_controller=beside_controller), self.simple_name)

    def possible_classes(self) -> tuple[str, str]:
        """Both qualified names that the controller's test class can have, the usual one first."""
        return self.class_for(beside_controller=False), self.class_for(beside_controller=True)

    @property
    def flow_class(self) -> str:
        """The qualified name of the class that tests the controller in the whole application."""
        return qualified_name(self.package(beside_controller=False), f"{self._stem}Flow{GENERATED_SUFFIX}")

    def model_simple_name(self, handler: str) -> str:
        """The name of the class that holds the tests which a language model wrote for one handler method."""
        return f"{self._stem}{handler[:1].upper()}{handler[1:]}Model{GENERATED_SUFFIX}"

    def reproducer_simple_name(self, finding_key: str) -> str:
        """The name of the class that reproduces one finding. It goes with the report, and not into the project."""
        return f"{simple_name(self.controller)}Bug{finding_key[:_KEY_DIGITS_IN_NAME].upper()}Test"

    @staticmethod
    def file_for(test_folder: str, class_name: str, suffix: str = JAVA_SUFFIX) -> str:
        """The source file of a top-level class, given its qualified name."""
        return f"{test_folder}/{class_name.replace('.', '/')}{suffix}"

    @staticmethod
    def possible_files(test_folders: Iterable[str], class_name: str) -> list[str]:
        """The files that may hold a top-level class, in either language."""
        return [TestNaming.file_for(folder, class_name, each) for folder in test_folders for each in SOURCE_SUFFIXES]

    def is_main_file(self, file: str) -> bool:
        """Whether `file` holds the controller's test class, in whichever test folder."""
        return any(file.endswith(tuple(self.possible_files([""], name))) for name in self.possible_classes())

    def owns(self, file: str) -> bool:
        """Whether `file` holds the controller's test class, its flows, or a class that a language model wrote."""
        *folders, file_name = file.split("/")
        pattern = rf"{self._stem}(\w*Model|Flow)?{GENERATED_SUFFIX}"
        if not is_generated_test(file) or not re.fullmatch(pattern, class_name_of(file_name)):
            return False
        package = self.controller.split(".")[:-1]
        if folders[-1:] == [GENERATED_PACKAGE] and package[-1:] != [GENERATED_PACKAGE]:
            folders.pop()
        return folders[len(folders) - len(package) :] == package

    @property
    def _stem(self) -> str:
        return self.controller.rpartition(".")[2].replace("$", "")


def qualified_name(package: str, name: str) -> str:
    """Joins a package, which may be the unnamed one, and a name in it."""
    return f"{package}.{name}" if package else name


def generated_package(package: str) -> str:
    """The subpackage of `package` that holds generated classes."""
    return qualified_name(package, GENERATED_PACKAGE)


def class_name_of(file: str) -> str:
    """The simple name of the class that a source file is named after."""
    return file.rpartition("/")[2].removesuffix(suffix_of(file))


def declared_package(source: str) -> str:
    """The package that a Java or Kotlin source names."""
    package = _PACKAGE.search(source)
    return package[1].replace("`", "") if package else ""


def declared_class(file: str, source: str) -> str:
    """The qualified name of the class that a source file is named after."""
    return qualified_name(declared_package(source), class_name_of(file))


def suffix_of(file: str) -> str:
    """The ending of a source file, which the files that go with it share."""
    return KOTLIN_SUFFIX if file.endswith(KOTLIN_SUFFIX) else JAVA_SUFFIX


def kotlin_support_package(support_package: str) -> str:
    """Kotlin's support classes have the names of Java's, and a mixed module can need both."""
    return f"{support_package}.support"


def is_generated_test(file: str) -> bool:
    """Whether `file` is named as a generated test class is."""
    return file.endswith(GENERATED_FILE_SUFFIXES)


def is_named_as_flows(file: str) -> bool:
    """Whether `file` is named as a class of flows is."""
    return is_generated_test(file) and class_name_of(file).endswith(f"Flow{GENERATED_SUFFIX}")


def is_base_class(file: str) -> bool:
    """Whether `file` declares the context that a module's mocked tests share."""
    return is_in_generated_package(file) and class_name_of(file) == BASE_CLASS


def extends_base_class(source: str) -> bool:
    return _EXTENDS_BASE_CLASS.search(source) is not None


def is_flow_support(file: str) -> bool:
    """Whether `file` holds one of the classes that a module's flow tests share."""
    return is_in_generated_package(file) and file.rpartition("/")[2].removesuffix(".java") in FLOW_SUPPORT_CLASSES


def belongs_to_flows(file: str, text: str) -> bool:
    """Whether the file is a flow class or supports one. The name is not enough: a controller may be a `CashFlow`."""
    return is_flow_support(file) or (is_named_as_flows(file) and _NAMES_FLOW_SUPPORT.search(text) is not None)


def is_in_generated_package(file: str) -> bool:
    """Whether `file` lies in or below a `generated` package, as most of our test and support classes do."""
    return f"/{GENERATED_PACKAGE}/" in file
