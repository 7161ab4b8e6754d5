"""The client of Alibaba Cloud's object storage."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("com.aliyun.oss.OSS",),
    io_type_names={"storage": "OSS(Client)?"},
    outbound=("com.aliyun.oss.OSS",),
)
