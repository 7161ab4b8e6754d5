"""Apache HttpClient 4 and 5."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("org.apache.http.client.HttpClient", "org.apache.hc.client5.http.classic.HttpClient"),
    io_calls=("org.apache.http.impl.client.",),
    outbound=(
        "org.apache.http.client.HttpClient",
        "org.apache.http.impl.client.",
        "org.apache.hc.client5.http.classic.",
    ),
)
