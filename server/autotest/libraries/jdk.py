"""The JDK: files, sockets, processes, JDBC and its containers."""

from autotest.libraries.rule import Container, Library
from autotest.model.expressions import Call, Constant, New, Static

_FUTURE = Container(lambda one: Static("java.util.concurrent.CompletableFuture", "completedFuture", (one.expression,)))
_LIST = Container(lambda many: many.expression, holds_many=True)
_BYTES = Call("content", "getBytes", (Constant("java.nio.charset.StandardCharsets", "UTF_8"),))


def _copied_into(implementation: str) -> Container:
    return Container(lambda many: New(implementation, (many.expression,) if many.size else (), True), holds_many=True)


JDK = Library(
    marker="java.lang.Object",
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
        **{f"java.util.concurrent.{name}": _FUTURE for name in ("CompletableFuture", "CompletionStage", "Future")},
        **dict.fromkeys(("java.util.List", "java.util.Collection", "java.lang.Iterable"), _LIST),
        **{
            f"java.util.{name}": _copied_into("java.util.LinkedHashSet") for name in ("Set", "LinkedHashSet", "HashSet")
        },
        **{f"java.util.{name}": _copied_into(f"java.util.{name}") for name in ("ArrayList", "LinkedList", "TreeSet")},
        "java.util.stream.Stream": Container(lambda many: Call(many.expression, "stream"), holds_many=True),
    },
    values={
        "byte[]": _BYTES,
        "java.io.InputStream": New("java.io.ByteArrayInputStream", (_BYTES,)),
        "java.net.URI": Static("java.net.URI", "create", ("https://example.com/page",)),
        "java.nio.file.Path": Static("java.nio.file.Paths", "get", ("notes.txt",)),
        "java.util.Locale": Constant("java.util.Locale", "ENGLISH"),
        "java.util.Currency": Static("java.util.Currency", "getInstance", ("EUR",)),
    },
)
