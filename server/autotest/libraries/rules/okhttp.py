"""The HTTP client OkHttp."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("okhttp3.OkHttpClient",),
    io_calls=("okhttp3.Call.execute",),
    outbound=("okhttp3.OkHttpClient", "okhttp3.Call.execute"),
)
