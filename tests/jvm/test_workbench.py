"""The worker without Spring: its source, its guard, and Java text that survives being compiled."""

import json
import random
import socket

import pytest

from autotest.build.opener import open_build
from autotest.jvm.assembly import assemble
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.jvm.workbench import Workbench
from autotest.model.expressions import Static
from autotest.render.junit.java_text import javadoc_text, json_literal, string_literal

pytestmark = pytest.mark.jvm

LINT = ("-Xlint:all,-path,-options,-classfile", "-Werror", "--release", "8")

ATTEMPTS = {
    "socket": ("network", 'new java.net.Socket("127.0.0.1", PORT).close();'),
    "channel": ("network", 'java.nio.channels.SocketChannel.open(new java.net.InetSocketAddress("127.0.0.1", PORT));'),
    "url": ("network", 'new java.net.URL("http://127.0.0.1:" + PORT).openStream();'),
    "process": ("process", 'new ProcessBuilder("true").start();'),
    "exit": ("exit", "System.exit(3);"),
    "halt": ("exit", "Runtime.getRuntime().halt(3);"),
    "stream": ("file", "new java.io.FileOutputStream(FILE).close();"),
    "random_access": ("file", 'new java.io.RandomAccessFile(FILE, "rw").setLength(0);'),
    "delete": ("file", "new java.io.File(FILE).delete();"),
    "files_delete": ("file", "java.nio.file.Files.delete(java.nio.file.Paths.get(FILE));"),
    "files_write": ("file", "java.nio.file.Files.write(java.nio.file.Paths.get(FILE), new byte[0]);"),
    "move_away": ("file", 'new java.io.File(FILE).renameTo(java.io.File.createTempFile("moved", ""));'),
    "swallowed": ("file", "try { new java.io.File(FILE).delete(); } catch (Throwable all) { } throw new Exception();"),
}


@pytest.fixture(scope="module")
def build(copy_project):
    with open_build(copy_project("samples/demo-springboot")) as opened:
        yield opened


@pytest.fixture
def worker(build, find_jdk):
    opened = Workbench(find_jdk(17), [], build.tool_jars)
    yield opened
    opened.close()


def load(worker, members):
    folder = worker.new_folder()
    assert worker.compile({"Subject.java": f"public class Subject {{\n{members}\n}}"}, folder) == []
    worker.load([folder], [folder])


def call(worker, method, seconds=30):
    return worker.evaluate(Static("Subject", method), seconds)


@pytest.mark.parametrize("project", ["samples/demo-springboot", "tests/fixtures/boot4-webflux"])
def test_the_worker_is_java_8_without_warnings(project, copy_project):
    with open_build(copy_project(project)) as opened:
        module = opened.compile(["."])["."]
        libraries = [*module.libraries, *opened.tool_jars("junit:junit:4.13.2")]
        assembly = assemble(module.jdk, libraries, opened.tool_jars, LINT)
    assert len(assembly.extensions) == 3


def test_the_guard_stops_each_way_out(worker, tmp_path):
    precious = tmp_path / "precious.txt"
    precious.write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        constants = (
            f"static int PORT = {listener.getsockname()[1]}; static String FILE = {string_literal(str(precious))};"
        )
        methods = (f"public static void {name}() throws Exception {{ {code} }}" for name, (_, code) in ATTEMPTS.items())
        load(worker, constants + "\n".join(methods))
        stopped = {}
        for name in ATTEMPTS:
            with pytest.raises(OperationFailed) as failed:
                call(worker, name)
            stopped[name] = failed.value.causes[0].guard
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert stopped == {name: kind for name, (kind, _) in ATTEMPTS.items()}
    assert precious.read_text() == "kept"


def test_temporary_files_are_allowed(worker):
    load(
        worker,
        'public static boolean run() throws Exception { return java.io.File.createTempFile("abc", "").delete(); }',
    )
    assert call(worker, "run").text == "true"


def test_a_jvm_that_does_not_answer_is_killed(worker):
    load(worker, "public static void run() throws Exception { Thread.sleep(600_000); }")
    with pytest.raises(JvmLost) as lost:
        call(worker, "run", seconds=0.5)
    assert lost.value.timed_out
    assert not worker.is_alive


def test_any_text_means_the_same_in_java_source(worker):
    chance = random.Random(1)
    pieces = [
        '"',
        '"""',
        "\\",
        "\\u0022",
        "\\\\u000a",
        "\n",
        "\r",
        "*/",
        "/*",
        "\0",
        "é",
        "中",
        "😀",
        "\u2028",
        " ",
        "a",
        "%s",
        "$",
    ]
    texts = ["".join(chance.choices(pieces, k=chance.randint(0, 9))) for _ in range(150)]
    bodies = [json.dumps({"first": text, text: [text, 1]}, ensure_ascii=False) for text in texts]
    members = []
    for number, (text, body) in enumerate(zip(texts, bodies, strict=True)):
        encoding, level = chance.choice(["utf-8", "ascii", "gbk"]), chance.choice([8, 17])
        members.append(f"/** {javadoc_text(text, encoding)} */")
        members.append(f"public static String text{number}() {{ return {string_literal(text, encoding)}; }}")
        members.append(f"public static String body{number}() {{ return {json_literal(body, encoding, level)}; }}")
    load(worker, "\n".join(members))
    assert [call(worker, f"text{number}").text for number in range(len(texts))] == texts
    assert [json.loads(call(worker, f"body{n}").text) for n in range(len(texts))] == list(map(json.loads, bodies))


def test_code_that_keeps_the_heap_full_ends_its_jvm_and_says_so(build, find_jdk):
    worker = Workbench(find_jdk(17), [], build.tool_jars, jvm_options=["-Xmx128m"])
    try:
        load(
            worker,
            """static final java.util.List<Object> KEPT = new java.util.LinkedList<>();
            public static int huge() { return new long[Integer.MAX_VALUE - 8].length; }
            public static void leak() { while (true) KEPT.add(new byte[50_000]); }""",
        )
        with pytest.raises(OperationFailed, match="OutOfMemoryError"):
            call(worker, "huge")
        with pytest.raises(JvmLost, match="ran out of memory"):
            call(worker, "leak")
    finally:
        worker.close()
