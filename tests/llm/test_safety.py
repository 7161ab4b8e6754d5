"""The check only reads these sources; none is ever compiled or run."""

import pytest

from autotest.llm.safety import check_java

OWN = {"com.shop.Order", "com.shop.model.File", "com.shop.Process"}


def kinds(body, imports="", members="", package="com.shop.generated"):
    source = f"package {package};\n{imports}\nclass T {{\n{members}\nvoid t() throws Exception {{\n{body}\n}}\n}}\n"
    return {violation.kind for violation in check_java(source, OWN)}


@pytest.mark.parametrize(
    ("kind", "body", "imports"),
    [
        ("processes", 'new ProcessBuilder("x").start();', ""),
        ("processes", 'new java.lang.ProcessBuilder("x");', ""),
        ("processes", 'new java . /* a */ lang . ProcessBuilder("x");', ""),
        ("processes", 'new \\u0050rocess\\uuu0042uilder("x");', ""),
        ("processes", '// note \\u000a new ProcessBuilder("x");', ""),
        ("processes", '// note \r new ProcessBuilder("x");', ""),
        ("processes", '/* \\u002a\\u002f new ProcessBuilder("x"); /* */', ""),
        ("processes", 'Object o = "\\u0022 + new ProcessBuilder() + \\u0022";', ""),
        ("processes", "Supplier<Object> s = Runtime::getRuntime;", ""),
        ("processes", "getRuntime();", "import static java.lang.Runtime.*;"),
        ("processes", "System.exit(0);", ""),
        ("processes", "java.lang.System.exit(0);", ""),
        ("processes", "System.exit(0);", "import java.lang.System;"),
        ("processes", "IntConsumer c = System::exit;", ""),
        ("processes", "exit(0);", "import static java.lang.System.exit;"),
        ("the JVM's own state", "exit(0);", "import static java.lang.System.*;"),
        ("the JVM's own state", "System s = null; s.exit(0);", ""),
        ("the JVM's own state", "((System) null).exit(0);", ""),
        ("the JVM's own state", 'System.getenv("HOME");', ""),
        ("file access", 'new FileWriter("x");', "import java.io.*;"),
        ("file access", 'Path.of("x");', "import java.nio.file.Path;"),
        ("file access", 'int java = 0; new java.util.zip.ZipFile("x");', ""),
        ("file access", 'new java.util.zip.@A ZipFile("x");', ""),
        ("file access", 'new Formatter("x");', "import java.util.*;"),
        ("file access", "delete(null);", "import static java.nio.file.Files.delete;"),
        ("network access", "new java.net.DatagramSocket();", ""),
        ("network access", 'URI.create("x").toURL();', "import java.net.URI;"),
        ("network access", "DriverManager.getConnection(null);", "import java.sql.DriverManager;"),
        ("reflection", 'Class.forName("x");', ""),
        ("reflection", '"".getClass().getMethod("x");', ""),
        ("reflection", "Function<String, Object> f = String.class::getMethod;", ""),
        ("reflection", "Thread.currentThread().getContextClassLoader();", ""),
        ("reflection", "Method m;", "import java.lang.reflect.Method;"),
        ("native code", 'System.load("x");', ""),
        ("a library that is not on the list", "cn.hutool.core.io.FileUtil.del(null);", ""),
        ("a library that is not on the list", "", "import org.apache.commons.io.*;"),
        ("a library that is not on the list", "", "import org.junit.platform.commons.support.ReflectionSupport;"),
        ("an invisible character", 'new Process\u200dBuilder("x");', ""),
        ("an invisible character", 'new Process\\u0000Builder("x");', ""),
        ("a syntax error", "int x = ;", ""),
    ],
)
def test_refuses_it_however_it_is_spelled(kind, body, imports):
    assert kind in kinds(body, imports)


def test_refuses_native_methods_and_static_initializers():
    assert kinds("", members="native void n();") == {"native code"}
    assert kinds("", members="static class Inner { static { } }") == {"a static initializer"}


def test_refuses_moving_into_a_librarys_package():
    assert kinds("", package="org.junit.jupiter.api") == {"a library's package"}


def test_a_nested_namesake_does_not_open_the_real_class():
    assert "processes" in kinds("new ProcessBuilder();", members="class A { class ProcessBuilder {} }")


def test_accepts_an_ordinary_test():
    imports = """
        import static org.mockito.Mockito.*;
        import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
        import static org.junit.jupiter.api.Assertions.assertEquals;
        import java.util.*; import java.io.IOException; import java.time.format.DateTimeFormatter;
        import com.shop.*; import com.shop.model.File; import org.springframework.http.MediaType;
    """
    body = """
        // Runtime.getRuntime() in a comment
        File file = new File(); com.shop.Process process = new com.shop.Process();
        String text = "new ProcessBuilder() \\\\u000a \\u00e9 \\ud83d\\ude00 \u200d" + Charset.forName("UTF-8");
        System.out.println(request.getMethod() + error.getField() + java.util.List.of(System.nanoTime()));
        Order order = null; int limit = order.LIMIT + com.shop.Order.Status.NEW.ordinal();
    """
    assert kinds(body, imports, 'static final Pattern P = Pattern.compile("a");') == set()


def test_an_edit_answers_only_for_what_it_adds():
    before = 'import java.io.File;\nimport cn.lib.Text;\nclass A {\nFile a = new File("a");\n}\n'
    moved = before.replace("class A {", 'class A {\nString s = Text.trim("");')
    assert check_java(moved, before=before) == []
    added = check_java(before.replace("}", 'boolean b = new File("b").delete();\n}'), before=before)
    assert [str(violation) for violation in added] == ["line 5: file access: File"]
