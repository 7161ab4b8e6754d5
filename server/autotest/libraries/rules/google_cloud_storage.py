"""The client of Google Cloud Storage."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("com.google.cloud.storage.Storage",),
    outbound=("com.google.cloud.storage.Storage",),
)
