"""What planning a context and searching in it know about one module."""

from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.libraries import Libraries
from autotest.secrecy.module_settings import ModuleSettings
from autotest.spring.beans import Beans
from autotest.spring.dialect import Dialect
from autotest.spring.web_layer import WebLayer
from autotest.system.project_settings import ProjectSettings


@dataclass(frozen=True, slots=True)
class ModuleModel:
    """A module's beans, web layer, test libraries and `autotest.toml`. It is valid until the classes are reloaded."""

    beans: Beans
    web: WebLayer
    dialect: Dialect
    settings: ProjectSettings
    settings_files: ModuleSettings | None = None  # Spring's own; None where they were not read

    @property
    def catalog(self) -> Catalog:
        return self.beans.catalog


def model_module(
    catalog: Catalog, dialect: Dialect, settings: ProjectSettings, settings_files: ModuleSettings | None = None
) -> ModuleModel:
    """Finds the beans and the web layer among a module's compiled classes."""
    beans = Beans(catalog, Libraries(catalog))
    return ModuleModel(beans, WebLayer(beans), dialect, settings, settings_files)
