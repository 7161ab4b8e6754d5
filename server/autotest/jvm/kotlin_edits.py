"""Compiles an edit to a module's Kotlin, with every source that the edit may reach.

Kotlin infers types, inlines code and fills in default arguments, so an edit can change the classes of files that do
not even name it. The compiled classes show who uses whom.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autotest.build.kotlin_sources import kotlin_file_names
from autotest.graph.languages import is_kotlin, source_files_in
from autotest.jvm.compiling import compile_main
from autotest.jvm.kotlin_compiler import compile_kotlin
from autotest.jvm.workbench import CompileError, Workbench
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import declared_package

_WORD = re.compile(rb"[\w\x80-\xff]+")
_NAME_IN_CLASS = re.compile(rb"/([\w\x80-\xff]+)")
_LEAVES_NO_TRACE = re.compile(rb"\b(?:const\s+val|typealias)\s+`?([\w\x80-\xff]+)")  # in the classes of its users
_SHARES_A_CLASS = "JvmMultifileClass"


@dataclass(frozen=True, slots=True)
class Recompiled:
    """What came of compiling an edit."""

    errors: tuple[CompileError, ...] = ()
    files: frozenset[str] = frozenset()  # the sources that were compiled
    outdated: frozenset[Path] = frozenset()  # the class files that they gave before, relative to their folder


def can_compile(build: ModuleBuild, file: str) -> bool:
    """Whether an edit to this main source needs no run of the build. A sibling's Kotlin has options of its own."""
    if not is_kotlin(file):
        return True
    is_own = any(map((build.root / file).is_relative_to, build.source_folders))
    return is_own and build.kotlin is not None and not build.kotlin.generates_code


def compile_edit(
    worker: Workbench,
    build: ModuleBuild,
    changed: Mapping[str, str],
    earlier: Mapping[str, str],
    output: Path,
    class_folders: Sequence[Path],
) -> Recompiled:
    """`class_folders` hold the module's classes and then its siblings', with the `earlier` edits compiled in."""
    before = _own_sources(build) | dict(earlier)
    texts = before | dict(changed)
    classes = _classes_by_source(class_folders[0], before)

    def attempt(files: Collection[str]) -> Recompiled:
        outdated = frozenset(path for file in files for path in classes.get(file, ()))
        kept = worker.new_folder()
        copy_without(class_folders[0], kept, outdated, only_code=True)
        folders = [kept, *class_folders[1:]]
        sources = {file: texts[file] for file in sorted(files)}
        java = {file: text for file, text in sources.items() if not is_kotlin(file)}
        errors = [] if len(java) == len(sources) else compile_kotlin(build, sources, output, folders, are_tests=False)
        errors = errors or compile_main(worker, build, java, output, folders)
        shutil.rmtree(kept, ignore_errors=True)
        return Recompiled(tuple(errors), frozenset(files), outdated)

    reached = _with_users(changed, before, texts, classes)
    is_shared = any(_SHARES_A_CLASS in texts[file] for file in reached)
    done = attempt(texts if is_shared else reached)
    # The compiler takes the other classes for another module's, which rules out some smart casts and subclasses.
    return attempt(texts) if done.errors and len(done.files) < len(texts) else done


def copy_without(folder: Path, target: Path, left_out: Collection[Path], *, only_code: bool = False) -> None:
    for file in filter(Path.is_file, folder.rglob("*")):
        name = file.relative_to(folder)
        if name not in left_out and (not only_code or name.suffix in (".class", ".kotlin_module")):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / name)


def _own_sources(build: ModuleBuild) -> dict[str, str]:
    """Generated Java is left out, since its annotation processor writes it anew."""
    sources = {}
    for folder in build.source_folders:
        is_generated = folder.is_relative_to(build.directory / build.output_folder)
        for file in source_files_in(folder) if folder.is_relative_to(build.root) else ():
            if is_kotlin(file.name) or not is_generated:
                text = file.read_text("utf-8" if is_kotlin(file.name) else build.encoding, "replace")
                sources[file.relative_to(build.root).as_posix()] = text.lstrip("\ufeff")
    return sources


def _classes_by_source(folder: Path, sources: Mapping[str, str]) -> dict[str, dict[Path, bytes]]:
    """A nested class goes with its outer one, since an inlined lambda names the file that it was copied from."""
    owners = defaultdict(list)
    for file, text in sources.items():
        owners[Path(*declared_package(text).split("."), PurePosixPath(file).name)].append(file)
    families: dict[Path, dict[Path, bytes]] = defaultdict(dict)
    for path in folder.rglob("*.class"):
        name = path.relative_to(folder)
        families[name.with_name(f"{name.stem.partition('$')[0]}.class")][name] = path.read_bytes()
    classes: dict[str, dict[Path, bytes]] = defaultdict(dict)
    for outer, family in families.items():
        for file_name in kotlin_file_names(family.get(outer, b"")) or [f"{outer.stem}.java"]:
            for file in owners.get(outer.with_name(file_name), ()):
                classes[file] |= family
    return classes


def _with_users(
    changed: Collection[str],
    before: Mapping[str, str],
    texts: Mapping[str, str],
    classes: Mapping[str, Mapping[Path, bytes]],
) -> set[str]:
    """Adds the users of the changed files, their users and so on. It goes by simple names, so it finds too many."""

    def declared(file: str) -> set[bytes]:
        names = {_bytes(path.stem.partition("$")[0]) for path in classes.get(file, ())}
        return names.union(_LEAVES_NO_TRACE.findall(_bytes(f"{before.get(file, '')}\n{texts[file]}")))

    def used(file: str) -> set[bytes]:
        in_classes = map(_NAME_IN_CLASS.findall, classes.get(file, {}).values())
        return set(_WORD.findall(_bytes(texts[file]))).union(*in_classes)

    others = {file: used(file) for file in texts if file not in changed}
    newest = list(changed)
    while newest:
        names = {name for file in newest for name in declared(file)}
        newest = [file for file, words in others.items() if not names.isdisjoint(words)]
        for file in newest:
            del others[file]
    return texts.keys() - others.keys()


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")
