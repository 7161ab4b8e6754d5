"""The `WebTestBase` that a project has: where it is, which test classes extend it, and what in it is out of date."""

import contextlib
import enum
import re
from collections.abc import Callable, Iterator, Sequence

from autotest.engine.context_selector import SelectedContext
from autotest.engine.repair.java_names import class_written, find_class
from autotest.engine.repair.moved_class import former_file_in
from autotest.engine.repair.written_types import variable_types
from autotest.engine.test_language import kotlin_writer, test_file
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import (
    BASE_CLASS,
    GENERATED_PACKAGE,
    SOURCE_SUFFIXES,
    TestNaming,
    declared_package,
    extends_base_class,
    is_base_class,
    kotlin_support_package,
    suffix_of,
)
from autotest.render.merge.class_outline import NotJava, read_outline
from autotest.render.merge.editing import syntax_of
from autotest.render.merge.member_roles import is_context
from autotest.render.merge.members import MemberKind
from autotest.render.merge.merging import has_unedited_header, is_unedited, merge
from autotest.render.source_style import SourceStyle
from autotest.search.core.context import SearchContext

ReadFile = Callable[[str], str | None]

_MOCK_ANNOTATIONS = frozenset({"MockBean", "MockitoBean", "MockkBean"})


class Sharing(enum.Enum):
    """Whether a controller's tests are to run in the context that it can share with others."""

    NO = enum.auto()
    IF_IT_WORKS = enum.auto()
    YES = enum.auto()  # the user's own code may rely on that context


class BaseClass:
    """One module's base class, which need not exist. `package` is where a new one goes."""

    def __init__(self, build: ModuleBuild, package: str) -> None:
        self._build = build
        # A new controller can change the package that all have in common, and the class must not move for that.
        self.package = next(self._packages_on_disk(), package)

    def exists(self, read_file: ReadFile) -> bool:
        return bool(self._texts(read_file))

    def can_take(self, controller: str, read_file: ReadFile) -> bool:
        """We cannot add a controller to annotations that the user has edited."""
        try:
            edited = [text for text in self._texts(read_file) if not has_unedited_header(text)]
        except AutotestError:
            return False
        return all(_header_names(text, controller) for text in edited)

    def has_depth_of(self, context: SearchContext) -> bool:
        """Whether services are real both in the saved class and in this context, or in neither."""
        beans = context.module.beans
        services = [name for name in beans.components if beans.annotations(name).has("Service")]
        runs_any = not set(services).isdisjoint(context.plan.beans)
        with contextlib.suppress(NotJava):
            texts = self._texts(lambda _: None)
            return all(any(_header_names(text, name) for name in services) == runs_any for text in texts)
        return True  # the merge reports it

    def has_tests(self, controller: str) -> bool:
        return any((self._build.root / file).is_file() for file in self._files_of(controller))

    def is_extended_for(self, controller: str) -> bool:
        return any(extends_base_class(self._read(file, lambda _: None) or "") for file in self._files_of(controller))

    def sharing_of(
        self, graph: ProjectGraph, endpoints: Sequence[Endpoint], read_file: ReadFile, *, for_new_class: Sharing
    ) -> Sharing:
        """A class with a context of its own keeps it. `endpoints` are those of one controller."""
        files = self._files_of(endpoints[0].controller)
        one_of_each_language = {suffix_of(file): file for file in files}.values()
        former = (former_file_in(self._build, graph, file, endpoints, read_file) for file in one_of_each_language)
        texts = (self._read(file, read_file) for group in (files, former) for file in group if file)
        text = next(filter(None, texts), None)
        if text is None:
            return for_new_class
        try:
            is_as_written = is_unedited(text)
        except AutotestError:  # the merge reports it
            return for_new_class
        if not extends_base_class(read_outline(text).header.text):
            return Sharing.NO
        return Sharing.IF_IT_WORKS if is_as_written else Sharing.YES

    def refreshed(self, shared: SelectedContext, read_file: ReadFile, style: SourceStyle) -> dict[str, str]:
        """The base classes that the project has, in either language, with today's beans and mocks."""
        texts = {}
        for writer in (shared.writer, kotlin_writer(shared.writer)):
            name = f"{writer.support_package}.{BASE_CLASS}"
            file = test_file(self._build, name, writer.suffix_of(name))
            if existing := read_file(file):
                source = style.apply(writer.base_class_source(name))
                with contextlib.suppress(AutotestError):  # the classes that extend it report that
                    texts[file] = merge_base(existing, source, shared.context)
        return texts

    def _texts(self, read_file: ReadFile) -> list[str]:
        """A mixed module can have one in each language."""
        packages = zip((self.package, kotlin_support_package(self.package)), SOURCE_SUFFIXES, strict=True)
        files = (test_file(self._build, f"{package}.{BASE_CLASS}", suffix) for package, suffix in packages)
        return [text for file in files if (text := self._read(file, read_file))]

    def _files_of(self, controller: str) -> list[str]:
        suffixes = SOURCE_SUFFIXES if self._build.kotlin else SOURCE_SUFFIXES[:1]
        names = TestNaming(controller).possible_classes()
        return [test_file(self._build, name, suffix) for name in names for suffix in suffixes]

    def _read(self, file: str, read_file: ReadFile) -> str | None:
        """Callers that write nothing, such as a warm-up, read no files, and still need the right context."""
        path = self._build.root / file
        text = read_file(file) or (path.read_text(self._build.encoding, "replace") if path.is_file() else "")
        return text if text.strip() else None

    def _packages_on_disk(self) -> Iterator[str]:
        for suffix in SOURCE_SUFFIXES:
            folder = (self._build.root / test_file(self._build, BASE_CLASS, suffix)).parent
            for path in sorted(folder.rglob(BASE_CLASS + suffix)):
                package = declared_package(path.read_text(self._build.encoding, "replace"))
                if is_base_class(path.relative_to(folder.parent).as_posix()):
                    yield "".join(package.rpartition(GENERATED_PACKAGE)[:2])


def _header_names(text: str, class_name: str) -> bool:
    name = re.escape(class_name.replace("$", ".").rpartition(".")[2])
    return re.search(rf"\b{name}\b", read_outline(text).header.text) is not None


def merge_base(existing: str | None, generated: str, context: SearchContext) -> str:
    """A mock that is no longer needed stays, since other classes may stub it, unless it would do harm."""
    merged = merge(existing, generated)
    harmful = [name for name in merged.stale if _is_harmful(merged.text, name, context)]
    return merge(existing, generated, replace=harmful).text if harmful else merged.text


def _is_harmful(text: str, field: str, context: SearchContext) -> bool:
    """Whether the field would not compile, would find no bean, or would displace a real bean or another mock."""
    outline = read_outline(text)
    member = next((each for each in outline.members if each.name == field), None)
    if member is None or member.kind is not MemberKind.FIELD or not is_context(member):
        return False
    catalog, beans = context.catalog, context.module.beans
    own = class_written(catalog, [text], variable_types(syntax_of(text)).get(field, ""))
    imported = (each.name for each in outline.imports if each.simple_name in re.findall(r"\w+", member.text))
    if own is None or not all(find_class(catalog, name) for name in imported):
        return True
    is_real = any(beans.is_subtype(name, own.name) for name in context.plan.beans)
    if not member.annotations & _MOCK_ANNOTATIONS:
        return not is_real
    mocks = (mock.type.name for mock in context.plan.mocks)
    return is_real or any(beans.is_subtype(name, own.name) or name in own.supertypes for name in mocks)
