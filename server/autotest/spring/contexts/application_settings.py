"""Makes up the secrets, variables and missing settings without which the whole application would not start."""

import re
from collections.abc import Collection

from autotest.graph.settings_formats import relaxed
from autotest.secrecy.module_settings import EffectiveSettings
from autotest.secrecy.settings_files import escaped_key
from autotest.secrecy.stand_ins import placeholders
from autotest.spring.contexts.learning import example_value
from autotest.spring.contexts.made_up_settings import made_up_properties
from autotest.spring.injection import injection_points
from autotest.spring.module_model import ModuleModel

# For the settings of libraries, whose types no bean of the project shows.
_EXAMPLES = {
    r"spring\.profiles\..*": "default",
    r".*(ddl-?auto|hbm2ddl\.auto)": "update",
    r".*(dialect|database-?platform)": "",
    r"logging\.level\..*": "info",
    r".*(enabled?|required|auth|debug|[-_]sql|open-in-view)": "false",
}
_SUPPLIED = re.compile(
    r"(random|java|os|local)\..*|user\.(dir|home|name)|\w+\.separator|.*\$\{.*"
)  # by the JVM or Spring


def made_up_for_application(module: ModuleModel, settings: EffectiveSettings, real: Collection[str]) -> dict[str, str]:
    """Any library may read any setting here. Where one of the project's beans does, its type gives a better value."""
    keys = [key for key in settings.values if not key.startswith("logging.pattern.")]  # whose variables Boot sets
    stand_ins = {escaped_key(key): value for key, value in settings.stand_ins(keys, (), library_example).items()}
    typed = made_up_properties(module, real, module.settings.profiles, scans_application=True)
    of_libraries = {key: value for key, value in stand_ins.items() if key.startswith(("spring.", "logging."))}
    return _unset(module, settings, real) | stand_ins | typed | of_libraries


def library_example(key: str, variable: str) -> str:
    """A value for a setting that awaits the variable."""
    fitting = (value for pattern, value in _EXAMPLES.items() if re.fullmatch(pattern, key.lower()))
    return next(fitting, example_value(f"{key} {variable}", None))


def _unset(module: ModuleModel, settings: EffectiveSettings, real: Collection[str]) -> dict[str, str]:
    """What `@Value` asks for and no file gives. A failed start would show only one of them."""
    known = {relaxed(key) for key in settings.values}
    return {
        each.name: example_value(each.name, point.type)
        for name in real
        if not module.beans.annotations(name).has("Conditional")
        for point in injection_points(module.catalog, name)
        for each in placeholders(point.annotations.text("Value"))
        if each.default is None and relaxed(each.name) not in known and not _SUPPLIED.fullmatch(each.name)
    }
