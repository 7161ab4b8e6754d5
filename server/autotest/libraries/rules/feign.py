"""Feign, which makes HTTP clients from interfaces."""

from autotest.libraries.rule import Library

RULE = Library(
    client_annotations=("FeignClient",),
    http_interface_annotations=("FeignClient",),
    outbound=("FeignClient",),
)
