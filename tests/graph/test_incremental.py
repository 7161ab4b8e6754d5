"""Edits and the cache must never give another graph than a fresh index does."""

import json
import random
import re
import shutil

import pytest

from autotest.graph.explanation import explain
from autotest.graph.explanation_text import as_mermaid, as_text
from autotest.graph.index import outlining
from autotest.java.language import JavaLanguage
from autotest.workspace.indexing import GRAPH_FILE, index_project
from tests.graph.projects import MAIN, codes, controller, graph_of, labels, write

PIECES = [*"{}()<>;,.@\"'\\\n", "/*", "//", '"""', "->", "::", "class ", "new ", "static ", "é", "\0", "${", "[]"]


def everything(graph):
    """All that a graph can say, so that any stale answer shows."""
    explanations = [explain(graph, endpoint) for endpoint in graph.endpoints]
    changes = {file: [12, 20] for file in sorted(graph.index.files)[::4]}
    return [
        graph.problems,
        explanations,
        [as_text(each) for each in explanations] + [as_mermaid(explanations)],
        [(graph.site_of(each), graph.reachable_methods(each), graph.files_behind(each)) for each in graph.endpoints],
        [
            (graph.endpoints_reaching(file, 20), graph.endpoints_at(file, 20), graph.controllers_in(file))
            for file in changes
        ],
        graph.endpoints_affected(changes),
    ]


def mangled(text, chance):
    at = chance.randrange(len(text) + 1)
    words = list(re.finditer(r"\w+", text))
    lines = text.split("\n")
    match chance.randrange(7):
        case 0:
            return text[:at] + chance.choice(PIECES) + text[at:]
        case 1:
            return text[:at] + text[at + chance.randrange(40) :]
        case 2:
            return text[:at]
        case 3 if words:
            return re.sub(rf"\b{chance.choice(words)[0]}\b", chance.choice(words)[0], text)
        case 4:
            del lines[chance.randrange(len(lines))]
        case 5:
            lines.insert(chance.randrange(len(lines)), chance.choice(["", *lines]))
        case _:
            return text.replace('"/', '"/x', 1)
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("project", ["tests/graph/mappings", "samples/demo-springboot", "samples/multi-module"])
def test_any_edits_give_the_graph_of_a_fresh_index(copy_project, project, seed):
    root, chance = copy_project(project), random.Random(seed)
    index_project(root, write_cache=True)
    graph = index_project(root)
    originals = {file: (root / file).read_text("utf-8") for file in sorted(graph.index.files)}
    for _ in range(10):
        for file in chance.sample(sorted(originals), 3):
            text = chance.choice([None, originals[file], *(mangled(originals[file], chance) for _ in range(5))])
            target = file.replace(".java", "Copy.java") if chance.random() < 0.1 else file
            if text is None:
                (root / target).unlink(missing_ok=True)
            else:
                (root / target).write_bytes(text.encode())
            graph.update(target, None if text is None else text.encode())
        through_cache = index_project(root, write_cache=True)
        fresh = type(graph)(graph.layout)
        assert everything(graph) == everything(fresh)
        assert (through_cache.endpoints, through_cache.problems) == (fresh.endpoints, fresh.problems)


@pytest.mark.parametrize("project", ["tests/graph/mappings", "samples/demo-springboot"])
def test_mangled_java_never_raises_and_costs_nothing_once_undone(copy_project, project):
    graph, chance = index_project(copy_project(project)), random.Random(0)
    before = everything(graph)
    for file in chance.choices(sorted(graph.index.files), k=60):
        original = text = graph.source_of(file)
        for _ in range(chance.randrange(1, 8)):
            text = mangled(text, chance)
        graph.update(file, text.encode())
        everything(graph)
        graph.update(file, original.encode())
    assert everything(graph) == before


@pytest.mark.parametrize(
    "member",
    [
        "void a() { " + "a(" * 3000 + ")" * 3000 + "; }",
        "void a() { " + "{" * 3000 + "}" * 3000 + " }",
        "void a() { " + "a(() -> " * 1000 + "1" + ")" * 1000 + "; }",
        "void a() { b" + ".c()" * 3000 + "; }",
        "void a() { int b = 1" + " + 1 - 1" * 3000 + "; }",
        "void a() { " + "if (b) {} else " * 3000 + "{} }",
        "void a(" + "List<" * 900 + "C" + ">" * 900 + " b) {}",
        "void a(G<C> g) {} class G<T> extends G<G<T>> { G<G<T>> one; G<List<T>> two; }",
        "void a() {}" + "".join(f"static class N{n} {{" for n in range(1000)) + "}" * 1000,
    ],
    ids=["calls", "blocks", "lambdas", "chain", "sum", "ladder", "generics", "growing", "classes"],
)
def test_deep_nesting_is_cut_off(tmp_path, member):
    graph = graph_of(tmp_path, f'@RestController class C {{ @GetMapping("/a") {member} }}')
    assert labels(graph.endpoints) == ["GET /a"]
    assert as_text(everything(graph)[1][0]).startswith("GET /a")


@pytest.fixture
def files_read(monkeypatch):
    """The names of the classes in each file whose members were read."""
    read, read_facts = [], JavaLanguage.read_facts

    def recording(source, file_name):
        facts = read_facts(source)
        read.extend(each.name for each in facts.declarations)
        return facts

    monkeypatch.setattr(JavaLanguage, "read_facts", staticmethod(recording))
    return read


SMALL = (controller("A", "Paths.A"), controller("B", '"/b"'), 'interface Paths { String A = "/a"; }')


def test_an_edit_redoes_only_what_depends_on_it(tmp_path, files_read):
    graph_of(tmp_path, *SMALL)
    index_project(tmp_path, write_cache=True)
    files_read.clear()

    graph = index_project(tmp_path)
    assert (labels(graph.endpoints), files_read) == (["GET /a", "GET /b"], [])

    before = graph.snapshot()
    graph.update(f"{MAIN}/Paths.java", b'interface Paths { String A = "/c"; }')
    assert (labels(graph.endpoints), set(files_read)) == (["GET /b", "GET /c"], {"A", "Paths"})
    assert labels(before.endpoints) == ["GET /a", "GET /b"]


def test_a_file_that_changed_on_disk_before_it_was_read_is_put_right_by_its_update(tmp_path):
    graph = graph_of(tmp_path, *SMALL)
    write(tmp_path, {f"{MAIN}/Paths.java": SMALL[2].replace("/a", "/z")})
    assert labels(graph.endpoints) == ["GET /b", "GET /z"]
    graph.update(f"{MAIN}/Paths.java", SMALL[2].encode())
    assert labels(graph.endpoints) == ["GET /a", "GET /b"]


def test_refresh_takes_the_disks_word(tmp_path):
    graph = graph_of(tmp_path, *SMALL)
    graph.update(f"{MAIN}/Unsaved.java", controller("Unsaved", '"/unsaved"').encode())
    (tmp_path / MAIN / "B.java").unlink()
    write(tmp_path, {f"{MAIN}/Paths.java": SMALL[2].replace("/a", "/z")})
    graph.refresh()
    assert labels(graph.endpoints) == ["GET /z"]


def test_the_cache_is_versioned_and_the_same_for_the_same_sources(copy_project):
    roots = [copy_project("samples/multi-module") for _ in range(2)]
    for root in roots:
        index_project(root, write_cache=True)
    one, two = ((root / GRAPH_FILE).read_bytes() for root in roots)
    assert one == two
    assert json.loads(one)["version"] == 1
    assert (roots[0] / ".autotest/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:40], lambda data: b"[]", lambda data: data.replace(b'"/b"', b'"/x"')],
)
@pytest.mark.parametrize("file", [GRAPH_FILE, ".autotest/project-graph.stamps.json"])
def test_a_damaged_cache_rebuilds(tmp_path, file, damage):
    graph_of(tmp_path, *SMALL)
    index_project(tmp_path, write_cache=True)
    sound = (tmp_path / GRAPH_FILE).read_bytes()
    (tmp_path / file).write_bytes(damage((tmp_path / file).read_bytes()))
    assert labels(index_project(tmp_path, write_cache=True).endpoints) == ["GET /a", "GET /b"]
    assert (tmp_path / GRAPH_FILE).read_bytes() == sound


def test_the_cache_is_never_written_through_a_link(tmp_path):
    root, outside = tmp_path / "project", tmp_path / "outside"
    graph_of(root, *SMALL)
    outside.mkdir()
    (root / ".autotest").symlink_to(outside)
    assert len(index_project(root, write_cache=True).endpoints) == 2
    assert list(outside.iterdir()) == []


def test_helper_processes_give_what_one_process_gives(tmp_path, monkeypatch):
    files = {f"{MAIN}/C{n}.java": controller(f"C{n}", f'"/{n}"') for n in range(700)} | {f"{MAIN}/é.java": "class {"}
    monkeypatch.setattr(outlining.os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    own_share, summarize_file = [], outlining.summarize_file
    monkeypatch.setattr(outlining, "summarize_file", lambda *job: own_share.append(job) or summarize_file(*job))

    shared = graph_of(tmp_path, files=files)
    assert (len(own_share), len(shared.endpoints), codes(shared)) == (351, 700, ["syntax-error"])

    monkeypatch.setattr(outlining.sys, "executable", shutil.which("false"))
    assert index_project(tmp_path).stored().graph == shared.stored().graph
