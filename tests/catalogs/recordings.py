"""Recorded answers of the worker about the classes of our own projects, which give a real `Catalog` with no JVM.

    shop = recorded("shop")
    shop.catalog(), shop.module(), shop.endpoint("POST /orders"), shop.search_context(executor, controller)

To renew the recordings: `pytest tests/catalogs -m jvm --renew-golden`.
"""

import functools
import json
import lzma
from dataclasses import dataclass
from pathlib import Path

from autotest.graph.endpoints.selection import select_endpoints
from autotest.jvm.catalog import Catalog
from autotest.model.module_build import Jdk, ModuleBuild
from autotest.search.core.context import SearchContext
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.contexts.strategy import strategy_for
from autotest.spring.dialect import detect_dialect
from autotest.spring.module_model import model_module
from autotest.system.project_settings import read_project_settings
from autotest.workspace.indexing import index_project

FOLDER = Path(__file__).parent
REPOSITORY = FOLDER.parents[1]
RENEW = "pytest tests/catalogs -m jvm --renew-golden"


@dataclass(frozen=True)
class Source:
    project: str
    module: str = "."


SOURCES = {
    "shop": Source("samples/demo-springboot"),
    "helpdesk": Source("samples/multi-module", "features/tickets"),
    "helpdesk-app": Source("samples/multi-module", "app"),
    "inputs": Source("tests/fixtures/inputs"),
    "bugs": Source("tests/fixtures/bugs"),
    "rentals": Source("samples/rentals"),
    "lockers": Source("tests/fixtures/lockers"),
}


class NotRecorded(BaseException):
    """No `Exception`, so that code which contains an endpoint's failures cannot hide it."""


class Recording:
    """One module. Each method gives fresh objects, so tests share nothing but the recorded text."""

    def __init__(self, name, answers):
        """`answers` has the JSON text of each answer, by question."""
        self.name = name
        self.answers = answers
        self.source = SOURCES[name]
        self.root = REPOSITORY / self.source.project

    def request(self, operation, name=""):
        """Answers as the worker did."""
        question = question_of(operation, name)
        if question not in self.answers:
            raise NotRecorded(
                f"'{question}' is not in the recording of {self.name}. Run '{RENEW}'; if that does not help, "
                "add the class to EXTRA_CLASSES in tests/catalogs/recorder.py first."
            )
        return json.loads(self.answers[question])

    def catalog(self):
        return Catalog(self.request)

    def build(self):
        """The module as a build describes it. Its libraries are only names, and its class folders do not exist."""
        facts = self.request("build")
        directory = self.root / self.source.module
        return ModuleBuild(
            name=self.source.module,
            root=self.root,
            directory=directory,
            test_source_folder=(Path(self.source.module) / "src/test/java").as_posix(),
            source_folders=(directory / "src/main/java",),
            class_folders=(directory / "target/classes",),
            test_class_folder=directory / "target/test-classes",
            libraries=tuple(map(Path, facts["libraries"])),
            processor_path=(),
            jdk=Jdk(Path("no-jdk"), facts["languageLevel"]),
            language_level=facts["languageLevel"],
            encoding="utf-8",
        )

    def module(self):
        """The `ModuleModel`, with a catalogue of its own."""
        catalog = self.catalog()
        return model_module(catalog, detect_dialect(self.build(), catalog), read_project_settings(self.root))

    @functools.cached_property
    def graph(self):
        return index_project(self.root)

    @property
    def endpoints(self):
        return [endpoint for endpoint in self.graph.endpoints if endpoint.module == self.source.module]

    def endpoint(self, label):
        [endpoint] = select_endpoints(self.endpoints, [label])
        return endpoint

    def search_context(self, executor, controller, depth=Depth.SERVICES, adjustments=None):
        """The context that is planned for the controller's class, as if it had started."""
        module = self.module()
        plan = strategy_for(module, depth).plan([controller], adjustments or ContextAdjustments(), None)
        return SearchContext(executor, module, plan, None, lambda class_name: False)


@functools.cache
def recorded(name):
    lines = lzma.decompress(file_of(name).read_bytes()).decode().splitlines()
    return Recording(name, dict(line.split("\t") for line in lines))


def save(recording):
    """One question and its answer a line, so that `xzdiff` shows what a renewal changed."""
    text = "".join(f"{question}\t{answer}\n" for question, answer in sorted(recording.answers.items()))
    file_of(recording.name).write_bytes(lzma.compress(text.encode()))


def file_of(name):
    return FOLDER / f"{name}.tsv.xz"


def question_of(operation, name=""):
    return f"{operation} {name}".strip()
