"""The client of MinIO's object storage."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("io.minio.MinioClient",),
    io_type_names={"storage": "MinioClient"},
    outbound=("io.minio.MinioClient",),
)
