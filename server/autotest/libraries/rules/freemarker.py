"""FreeMarker. Where a page needs more than a test context has, tests stop at its view name and model."""

from autotest.libraries.rule import Library
from autotest.libraries.rules.spring_web import UNRENDERED_VIEWS

RULE = Library(
    marker="freemarker.template.Template",
    properties_by_exception={"TemplateException": {"spring.freemarker.enabled": "false", **UNRENDERED_VIEWS}},
)
