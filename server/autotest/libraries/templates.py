"""Template engines. Where a page needs more than a test context has, tests stop at its view name and model."""

from autotest.libraries.rule import Library

_UNRENDERED = {"spring.mvc.view.prefix": "/views/"}  # without one, a view named like its path forwards to itself

THYMELEAF = Library(
    marker="org.thymeleaf.TemplateEngine",
    remedies={"TemplateEngineException": {"spring.thymeleaf.enabled": "false", **_UNRENDERED}},
)

FREEMARKER = Library(
    marker="freemarker.template.Template",
    remedies={"TemplateException": {"spring.freemarker.enabled": "false", **_UNRENDERED}},
)
