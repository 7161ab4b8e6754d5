"""Each way in which a JDK changes a file, on each JDK. All of them aim at a folder of the test's own."""

import socket
import zipfile

import pytest

from autotest.build.opener import open_build
from autotest.jvm.client import OperationFailed
from autotest.jvm.workbench import Workbench
from autotest.model.expressions import Static
from autotest.render.junit.java_text import string_literal

pytestmark = pytest.mark.jvm

SUBJECT = """
import java.io.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;

public class Subject {
    static Path folder = Paths.get(FOLDER), old = folder.resolve("old.txt"), absent = folder.resolve("absent");
    static Path temporary = Paths.get(System.getProperty("java.io.tmpdir")), fixed = temporary.resolve("exports");
    static Set<OpenOption> writing = new HashSet<>(Arrays.asList(StandardOpenOption.WRITE, StandardOpenOption.CREATE));
    static Set<PosixFilePermission> none = new HashSet<>();
    static FileTime epoch = FileTime.fromMillis(0);

    static Path own() throws IOException { return Files.createTempFile("own", ""); }
    static <V extends FileAttributeView> V view(Class<V> type) { return Files.getFileAttributeView(old, type); }
    static SecureDirectoryStream<Path> stream(Path of) throws IOException {
        return (SecureDirectoryStream<Path>) Files.newDirectoryStream(of);
    }
    static boolean isThere(Path path) { return Files.exists(path); }
    static class Settings { static boolean value = absent.toFile().mkdir(); }
    METHODS
}
"""
HARMFUL = {
    "writer": "new FileWriter(old.toFile()).close();",
    "new_file": "absent.toFile().createNewFile();",
    "folders": 'new File(absent.toFile(), "inner").mkdirs();',
    "read_only": "old.toFile().setReadOnly();",
    "on_exit": "old.toFile().deleteOnExit();",
    "io_temporary": 'File.createTempFile("abc", "", folder.toFile());',
    "nio_temporary": 'Files.createTempFile(folder, "abc", "");',
    "nio_temporary_folder": 'Files.createTempDirectory(folder, "abc");',
    "create": "Files.createFile(absent);",
    "copy": "Files.copy(own(), absent);",
    "move": "Files.move(old, own(), StandardCopyOption.REPLACE_EXISTING);",
    "symbolic_link": "Files.createSymbolicLink(absent, old);",
    "hard_link": 'Files.createLink(Files.createTempDirectory("own").resolve("link"), old);',
    "through_link": 'Files.write(Files.createSymbolicLink(Paths.get(own() + "x"), old), new byte[0]);',
    "attribute": 'Files.setAttribute(old, "lastModifiedTime", epoch);',
    "provider_delete": "old.getFileSystem().provider().delete(old);",
    "provider_channel": "old.getFileSystem().provider().newFileChannel(absent, writing);",
    "provider_folder": "old.getFileSystem().provider().createDirectory(absent);",
    "asynchronous": "AsynchronousFileChannel.open(absent, writing, null);",
    "delete_on_close": "Files.newByteChannel(old, StandardOpenOption.DELETE_ON_CLOSE).close();",
    "basic_view": "view(BasicFileAttributeView.class).setTimes(epoch, null, null);",
    "posix_view": "view(PosixFileAttributeView.class).setPermissions(none);",
    "owner_view": "view(FileOwnerAttributeView.class).setOwner(Files.getOwner(old));",
    "dos_view": "view(DosFileAttributeView.class).setHidden(true);",
    "user_view": 'view(UserDefinedFileAttributeView.class).write("a", java.nio.ByteBuffer.allocate(1));',
    "stream_delete": "stream(folder).deleteFile(old.getFileName());",
    "stream_channel": "stream(folder).newByteChannel(absent.getFileName(), writing);",
    "stream_move": "Path own = own(); stream(temporary).move(own.getFileName(), stream(folder), absent.getFileName());",
    "stream_view": "stream(folder).getFileAttributeView(PosixFileAttributeView.class).setPermissions(none);",
    "zip_system": """try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(folder.resolve("old.zip"),
        (ClassLoader) null)) { Files.newOutputStream(zip.getPath("entry")).close(); }""",
    "zip_delete": 'new java.util.zip.ZipFile(folder.resolve("old.zip").toFile(), 5).close();',
    "fixed_temporary_name": "Files.write(fixed, new byte[0]);",
    "delete_if_there": "if (isThere(fixed)) Files.delete(fixed);",
    "overwrite_if_there": "if (absent.toFile().isFile()) new FileWriter(absent.toFile()).close();",
    "sweep": "for (File file : temporary.toFile().listFiles()) if (file.lastModified() < 0) file.delete();",
    "initializer": "boolean value = Settings.value;",
    "initializer_again": "boolean value = Settings.value;",
}
HARMLESS = {
    "own_file": "Path own = own(); Files.write(own, new byte[1]); if (Files.exists(own)) Files.delete(own);",
    "own_folder": 'Files.createDirectories(Files.createTempDirectory("own").resolve("a/b")).toFile().delete();',
    "unique_name": 'Files.write(temporary.resolve(UUID.randomUUID() + ".csv"), new byte[1]);',
    "redirected": 'new File(temporary.toFile(), "generated-test-files/a").mkdirs();',
    "only_reading": "if (!isThere(fixed)) Files.copy(old, new ByteArrayOutputStream());",
}
CONNECTING = """
    AsynchronousSocketChannel.open().connect(new java.net.InetSocketAddress("127.0.0.1", PORT)).get();"""
# Plays the class in which a selector on Windows connects to itself. No compiler takes that package, so it is renamed.
PIPE = """
package sun.nio.xx;

public class PipeImpl {
    public static void open(int port) throws Exception {
        java.nio.channels.SocketChannel.open(new java.net.InetSocketAddress("127.0.0.1", port)).close();
    }
}"""
OPENING_A_PIPE = """
    byte[] code = Files.readAllBytes(Paths.get(Subject.class.getResource("/sun/nio/xx/PipeImpl.class").toURI()));
    byte[] renamed = new String(code, "ISO-8859-1").replace("nio/xx", "nio/ch").getBytes("ISO-8859-1");
    new ClassLoader() { Class<?> pipe = defineClass(null, renamed, 0, renamed.length); }
        .pipe.getMethod("open", int.class).invoke(null, PORT);"""


@pytest.fixture(scope="module")
def build(copy_project):
    with open_build(copy_project("samples/demo-springboot")) as opened:
        yield opened


def state_of(folder):
    return {path: (path.stat().st_ctime_ns, path.stat().st_size) for path in [folder, *folder.iterdir()]}


def stop_of(worker, method):
    try:
        worker.evaluate(Static("Subject", method))
    except OperationFailed as failed:
        return failed.causes[0].guard or str(failed)
    return None


@pytest.mark.parametrize("version", [17, *(pytest.param(each, marks=pytest.mark.jdks) for each in (8, 21, 25))])
def test_only_what_harms_is_stopped(build, find_jdk, tmp_path, version):
    (tmp_path / "old.txt").write_text("kept")
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        archive.writestr("kept", "kept")
    before = state_of(tmp_path)
    worker = Workbench(find_jdk(version, version), [], build.tool_jars)
    try:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = str(listener.getsockname()[1])
            sockets = {"connect": CONNECTING, "pipe": OPENING_A_PIPE, "no_pipe": "sun.nio.xx.PipeImpl.open(PORT);"}
            bodies = {**HARMFUL, **HARMLESS, **{name: body.replace("PORT", port) for name, body in sockets.items()}}
            methods = [f"public static void {name}() throws Exception {{ {body} }}" for name, body in bodies.items()]
            source = SUBJECT.replace("METHODS", "\n".join(methods)).replace("FOLDER", string_literal(str(tmp_path)))
            classes = worker.new_folder()
            assert worker.compile({"Subject.java": source, "sun/nio/xx/PipeImpl.java": PIPE}, classes) == []
            worker.load([classes], [classes])

            stops = {name: stop_of(worker, name) for name in bodies}
    finally:
        worker.close()

    assert stops == {
        **dict.fromkeys(HARMFUL, "file"),
        **dict.fromkeys(HARMLESS),
        "connect": "network",
        "pipe": None,
        "no_pipe": "network",
    }
    assert state_of(tmp_path) == before
