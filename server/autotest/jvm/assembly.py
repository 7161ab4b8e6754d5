"""Compiles the worker's Java source against a project's libraries, once for each set of them."""

import hashlib
import os
import re
import shutil
import threading
import zipfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.processes import run_process

SOURCE_FOLDER = Path(__file__).with_name("jvm_source")
BYTECODE_TOOLS = (
    "org.jacoco:org.jacoco.core:0.8.15",
    *(f"org.ow2.asm:{artifact}:9.10.1" for artifact in ("asm", "asm-tree", "asm-commons")),
)
_HOOKS = "autotest/hooks"
_AGENT_MANIFEST = (
    "Manifest-Version: 1.0\nPremain-Class: autotest.hooks.Agent\n"
    "Can-Retransform-Classes: true\nCan-Redefine-Classes: true\nBoot-Class-Path: agent.jar\n"
)
_KOTLIN_COMPILER_SOURCES = ("kotlinc/KotlinCompiler.java", "core/Channel.java", "core/Json.java")
_COMPILE_SECONDS = 300
_COMPILING = threading.Lock()  # an audit's workers start together, and mostly need the same classes
# Modules that agree on these share one compiled worker.
_USED_BY_WORKER = re.compile(r"^spring-(aop|beans|context|core|test|web|webflux|webmvc)-\d|mockito|junit|reactor-core")

_LONGEST_JAVAC_OUTPUT = 1500  # characters, in an error message

ToolJars = Callable[..., list[Path]]  # fetches jars by their `group:artifact:version`


@dataclass(frozen=True, slots=True)
class Assembly:
    """The compiled worker, with the jars that it runs on."""

    folder: Path
    libraries: tuple[Path, ...]  # the project's, and a JUnit launcher if it has none
    bytecode_tools: tuple[Path, ...]
    extensions: tuple[str, ...]  # the worker's classes that add the operations which these libraries allow

    @property
    def classes(self) -> Path:
        return self.folder / "classes"

    @property
    def agent(self) -> Path:
        return self.folder / "agent.jar"


def library_version(libraries: Sequence[Path], artifact: str) -> str | None:
    jar = find_library(libraries, artifact)
    return jar.stem.removeprefix(artifact + "-") if jar else None


def find_library(libraries: Sequence[Path], artifact: str) -> Path | None:
    """Returns the jar of an artifact, in whichever version."""
    prefix = artifact + "-"
    return next((jar for jar in libraries if jar.name.startswith(prefix) and jar.name[len(prefix)].isdigit()), None)


def argument_file(path: Path, arguments: Sequence[str | Path]) -> str:
    """Writes arguments as the JDK's tools read them, and returns the argument that names the file."""
    quoted = (str(argument).replace("\\", "\\\\").replace('"', '\\"') for argument in arguments)
    path.write_text("".join(f'"{argument}"\n' for argument in quoted), encoding="utf-8")
    return f"@{path}"


def assemble(
    jdk: Jdk,
    libraries: Sequence[Path],
    tool_jars: ToolJars,
    javac_options: Sequence[str] = (),
    is_reactive: bool = False,
) -> Assembly:
    """Returns the worker for a JDK and a test class path, and compiles it if the cache does not have it."""
    libraries = list(libraries)
    platform = library_version(libraries, "junit-platform-engine")
    if platform and not find_library(libraries, "junit-platform-launcher"):
        libraries += tool_jars(f"org.junit.platform:junit-platform-launcher:{platform}")
    tools = tool_jars(*BYTECODE_TOOLS)
    extensions = _extensions(libraries, is_reactive)
    sources = _sources(extensions)
    used = [jar for jar in libraries if _USED_BY_WORKER.search(jar.name)]
    folder = _folder_for((jdk, tools, used, javac_options), sources)
    with _COMPILING:
        if not (folder / "agent.jar").is_file():
            _compile(jdk, sources, [*tools, *libraries], javac_options, folder)
    return Assembly(folder, tuple(libraries), tuple(tools), tuple(extensions.values()))


def assemble_kotlin_compiler(jdk: Jdk, compiler: Sequence[Path]) -> Path:
    """Returns the class folder of the program that keeps this Kotlin compiler warm."""
    sources = [SOURCE_FOLDER / name for name in _KOTLIN_COMPILER_SOURCES]
    folder = _folder_for((jdk, compiler), sources)
    if not folder.is_dir():
        _compile(jdk, sources, list(compiler), (), folder)
    return folder / "classes"


def _folder_for(inputs: object, sources: Sequence[Path]) -> Path:
    digest = hashlib.sha256(repr(inputs).encode())
    for source in sources:
        digest.update(source.read_bytes())
    return cache_folder("workers") / digest.hexdigest()[:16]


def _extensions(libraries: Sequence[Path], is_reactive: bool) -> dict[str, str]:
    """Returns the optional source folders that these libraries can compile, each with the class that plugs it in."""

    def has(*artifacts: str) -> bool:
        return all(find_library(libraries, artifact) for artifact in artifacts)

    extensions = {}
    if has("junit-platform-engine"):
        extensions["junit5"] = "JupiterRunner"
    if has("junit"):
        extensions["junit4"] = "VintageRunner"
    if has("spring-test", "mockito-core", "spring-webmvc") and not is_reactive:
        extensions["mvc"] = "MvcCases"
    elif has("spring-test", "mockito-core", "spring-webflux"):
        extensions["flux"] = "FluxCases"
    return extensions


def _sources(optional_folders: Collection[str]) -> list[Path]:
    folders = ["hooks", "tools", "core"]
    if "mvc" in optional_folders or "flux" in optional_folders:
        folders.append("spring")
    folders += optional_folders
    return [file for folder in folders for file in sorted((SOURCE_FOLDER / folder).glob("*.java"))]


def _compile(jdk: Jdk, sources: list[Path], class_path: list[Path], options: Sequence[str], target: Path) -> None:
    with scratch_folder(target.parent) as scratch:
        built = scratch / "worker"
        classes = built / "classes"
        classes.mkdir(parents=True)
        arguments: list[str | Path] = ["-proc:none", "-encoding", "UTF-8", "-d", classes, *options]
        arguments += ["-cp", os.pathsep.join(map(str, class_path)), *sources]
        # Up to JDK 17, javac would read the argument file in the platform's encoding.
        command = [str(jdk.tool("javac")), "-J-XX:TieredStopAtLevel=1", "-J-Dfile.encoding=UTF-8"]
        command.append(argument_file(scratch / "javac", arguments))
        javac = run_process(command, timeout_seconds=_COMPILE_SECONDS)
        if javac.status != 0:
            output = javac.output[:_LONGEST_JAVAC_OUTPUT]
            raise AutotestError(
                "worker-does-not-compile",
                f"The test runner does not compile against this project's libraries:\n{output}",
                "Check that the test class path has one version each of spring-test, Mockito and JUnit.",
            )
        if (classes / _HOOKS).is_dir():
            _move_hooks_to_agent(classes, built / "agent.jar")
        try:
            built.rename(target)
        except OSError:
            if not (target / "classes").is_dir():  # else another process was faster
                raise


def _move_hooks_to_agent(classes: Path, jar: Path) -> None:
    """The JDK's own classes call the hooks, so those must be on the boot class path, and nowhere else."""
    hooks = classes / _HOOKS
    with zipfile.ZipFile(jar, "w") as agent:
        agent.writestr("META-INF/MANIFEST.MF", _AGENT_MANIFEST)
        for file in sorted(hooks.iterdir()):
            agent.write(file, file.relative_to(classes).as_posix())
    shutil.rmtree(hooks)
