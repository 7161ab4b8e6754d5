"""Fastjson, which some projects use in place of Jackson."""

from autotest.libraries.rule import Library

RULE = Library(json_date_annotations={"JSONField": "format"})
