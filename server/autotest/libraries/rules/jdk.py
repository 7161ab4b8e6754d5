"""The JDK: files, sockets, processes, JDBC and its containers."""

from autotest.libraries.rule import Callback, Container, Content, Library
from autotest.model.expressions import Call, Constant, Expression, New, Static
from autotest.model.java_types import JavaType

EXAMPLE_BYTES = Call("content", "getBytes", (Constant("java.nio.charset.StandardCharsets", "UTF_8"),))
ANY_TYPE = JavaType("?")

_FUTURE = Container(lambda one: Static("java.util.concurrent.CompletableFuture", "completedFuture", (one.expression,)))
_LIST = Container(lambda many: many.expression, holds_many=True)


def _copied_into(implementation: str) -> Container:
    def make(many: Content) -> Expression:
        arguments = (many.expression,) if many.size else ()
        return New(implementation, arguments, is_generic=True)

    return Container(make, holds_many=True)


RULE = Library(
    clients=("javax.sql.", "java.sql.Connection", "java.net.http.HttpClient", "java.util.concurrent.Executor"),
    io_calls=(
        *(f"java.nio.file.Files.{name}" for name in ("write", "copy", "move", "delete", "create", "walk", "new")),
        *(f"java.io.File.{name}" for name in ("delete", "mkdir", "createNewFile", "renameTo")),
        "java.io.FileOutputStream.",
        "java.io.FileWriter.",
        "java.net.Socket.",
        "java.net.URL.open",
        "java.net.http.HttpClient.send",
        "java.lang.ProcessBuilder.start",
        "java.lang.Runtime.exec",
        "java.sql.DriverManager.",
    ),
    containers={
        "java.util.Optional": Container(
            lambda one: Static("java.util.Optional", "of", (one.expression,)),
            empty=Static("java.util.Optional", "empty"),
        ),
        "java.util.concurrent.CompletableFuture": _FUTURE,
        "java.util.concurrent.CompletionStage": _FUTURE,
        "java.util.concurrent.Future": _FUTURE,
        "java.util.List": _LIST,
        "java.util.Collection": _LIST,
        "java.lang.Iterable": _LIST,
        "java.util.Set": _copied_into("java.util.LinkedHashSet"),
        "java.util.LinkedHashSet": _copied_into("java.util.LinkedHashSet"),
        "java.util.HashSet": _copied_into("java.util.LinkedHashSet"),
        "java.util.ArrayList": _copied_into("java.util.ArrayList"),
        "java.util.LinkedList": _copied_into("java.util.LinkedList"),
        "java.util.TreeSet": _copied_into("java.util.TreeSet"),
        "java.util.stream.Stream": Container(lambda many: Call(many.expression, "stream"), holds_many=True),
    },
    values={
        "byte[]": EXAMPLE_BYTES,
        "java.io.InputStream": New("java.io.ByteArrayInputStream", (EXAMPLE_BYTES,)),
        "java.net.URI": Static("java.net.URI", "create", ("https://example.com/page",)),
        "java.nio.file.Path": Static("java.nio.file.Paths", "get", ("notes.txt",)),
        "java.time.ZoneId": Static("java.time.ZoneId", "of", ("UTC",)),
        "java.util.Locale": Constant("java.util.Locale", "ENGLISH"),
        "java.util.Currency": Static("java.util.Currency", "getInstance", ("EUR",)),
    },
    io_type_names={"database": "DataSource", "http": r"\w*HttpClient"},
    exception_parents={
        "Exception": "Throwable",
        "Error": "Throwable",
        "AssertionError": "Error",
        "NumberFormatException": "IllegalArgumentException",
        "FileNotFoundException": "IOException",
        "MalformedURLException": "IOException",
        "UnsupportedEncodingException": "IOException",
        "UnknownHostException": "IOException",
        "RuntimeException": "Exception",
        "IOException": "Exception",
        "SQLException": "Exception",
        "InterruptedException": "Exception",
        "ParseException": "Exception",
        "ExecutionException": "Exception",
        "TimeoutException": "Exception",
        "URISyntaxException": "Exception",
    },
    thread_state_classes=("java/lang/ThreadLocal",),
    request_wrappers=("Optional",),
    callbacks=(
        Callback(JavaType("java.lang.Runnable"), "run", is_void=True),
        Callback(JavaType("java.util.function.Supplier", (ANY_TYPE,)), "get"),
        Callback(JavaType("java.util.concurrent.Callable", (ANY_TYPE,)), "call"),
    ),
    outbound=(
        "java.net.http.HttpClient",
        "java.net.Socket.",
        "java.net.URL.open",
        "java.lang.ProcessBuilder.start",
        "java.lang.Runtime.exec",
    ),
)
