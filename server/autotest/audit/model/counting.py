"""Counts a model's tests among those of their endpoint, whichever audit wrote them."""

from collections.abc import Mapping
from dataclasses import replace

from autotest.llm.junit_source import names_of_tests
from autotest.model.results import EndpointResult, WrittenTest
from autotest.model.test_naming import TestNaming, declared_class


def with_model_tests(result: EndpointResult, test_files: Mapping[str, str]) -> EndpointResult:
    """They never make an endpoint `tested`, since nothing says whether they expect a success."""
    naming = TestNaming(result.endpoint.controller)
    file_name = f"/{naming.model_simple_name(result.endpoint.method)}.java"
    tests = [
        WrittenTest(declared_class(file, text), name, file, is_success=False)
        for file, text in test_files.items()
        if file.endswith(file_name) and naming.owns(file)
        for name in names_of_tests(text)
    ]
    return replace(result, tests=(*result.tests, *tests)) if tests else result
