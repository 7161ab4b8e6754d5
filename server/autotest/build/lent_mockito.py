"""Lends Mockito to the worker where the tests will use MockK, since the search always runs on Mockito's mocks."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from autotest.build.jar_fetcher import JarFetcher
from autotest.build.versions import version_key
from autotest.model.module_build import ModuleBuild

# MockK brings Byte Buddy and Objenesis. For the lowest version of Byte Buddy, a Mockito that runs on it.
_MOCKITO_FOR_BYTE_BUDDY = {
    (1, 15, 11): "5.17.0",
    (1, 14, 4): "5.3.1",
    (1, 12, 9): "4.5.1",
    (1, 10, 20): "3.9.0",
    (): "3.3.3",
}
_FIRST_THAT_INLINES = (5,)
_FIRST_JDK_FOR_MOCKITO_5 = 11
_HANDLES_REQUESTS = re.compile(rb"/bind/annotation/(\w+Mapping|RestController);|stereotype/Controller;|RouterFunction;")


def mockk_is_enough(versions: Mapping[str, str], class_folders: Iterable[Path]) -> bool:
    """Whether a module with these libraries and classes has MockK for beans, and no controller in Java."""
    if "springmockk" not in versions:
        return False
    classes = (file.read_bytes() for folder in class_folders for file in folder.rglob("*.class"))
    return not any(b"Lkotlin/Metadata;" not in each and _HANDLES_REQUESTS.search(each) for each in classes)


def with_lent_mockito(build: ModuleBuild, versions: Mapping[str, str], fetcher: JarFetcher) -> ModuleBuild:
    """MockK mocks final classes, so an old Mockito gets its inline mock maker too."""
    if build.kotlin is None or not mockk_is_enough(versions, build.class_folders):
        return build
    version = versions.get("mockito-core") or _fitting_version(versions.get("byte-buddy", ""), build.jdk.version)
    needed = ["mockito-core"] if version_key(version) >= _FIRST_THAT_INLINES else ["mockito-core", "mockito-inline"]
    lent = tuple(fetcher.jars([f"org.mockito:{artifact}:{version}" for artifact in needed if artifact not in versions]))
    return replace(build, libraries=(*build.libraries, *lent), lent_libraries=lent)


def _fitting_version(byte_buddy: str, jdk_version: int) -> str:
    fitting = (version for lowest, version in _MOCKITO_FOR_BYTE_BUDDY.items() if version_key(byte_buddy) >= lowest)
    runs_any = jdk_version >= _FIRST_JDK_FOR_MOCKITO_5
    return next(version for version in fitting if runs_any or version_key(version) < _FIRST_THAT_INLINES)
