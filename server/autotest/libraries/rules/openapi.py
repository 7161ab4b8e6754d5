"""Swagger's annotations, and the wrapper that OpenAPI Generator puts around nullable fields."""

from autotest.libraries.rule import Library

RULE = Library(example_annotations=("Schema", "ApiModelProperty"), request_wrappers=("JsonNullable",))
