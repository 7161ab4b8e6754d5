"""Gathers the text that configures each project of a build, wherever it is written."""

import contextlib
import re
from pathlib import Path

from autotest.build.gradle.catalog import CATALOG_FILE, Catalog
from autotest.build.gradle.scripts import QUOTED, read_script, top_blocks
from autotest.build.gradle.settings import in_project, project_path, read_settings
from autotest.model.build_file_names import GRADLE_SCRIPTS, GRADLE_SETTINGS

_BOOT = "org.springframework.boot"
_BOOT_VERSION = re.compile(
    r"""org\.springframework\.boot(?:["']\)?\s+version[\s(]+["']?|:spring-boot-(?:gradle-plugin|dependencies):)"""
    r"\$?\{?([\w.-]+)"
)
_APPLIED_SCRIPT = re.compile(rf"\bapply\s*\(?\s*from\s*[:=]\s*(?:[\w.]*file\()?{QUOTED}")
_PLUGIN = re.compile(r"""(?:\bid\s*\(?\s*["']|plugin\s*[:=]\s*["']|`)([\w.-]+)""")
_OTHER_PROJECT = re.compile(rf"project\(\s*{QUOTED}\s*\)")


class BuildScripts:
    """All that is read here is a guess: only Gradle can run the scripts."""

    def __init__(self, root: Path) -> None:
        self.settings = read_settings(root)
        content = None
        with contextlib.suppress(OSError):
            content = (root / CATALOG_FILE).read_bytes() if (root / CATALOG_FILE).is_file() else None
        self.catalog = Catalog(content)
        self._root = root
        self._top = read_script(*(root / name for name in GRADLE_SCRIPTS))
        self._top_blocks = top_blocks(self._top)
        self._conventions = {
            file.name.partition(".gradle")[0]: file
            for build in self.settings.other_builds
            for pattern in ("src/main/*/*.gradle*", "*/src/main/*/*.gradle*")
            for file in sorted((root / build).glob(pattern))
        }

    def text_of(self, module: str) -> str:
        """Returns the module's script with what the root's says about it, and the scripts that those apply."""
        texts = [self._own_text(module), *self._from_root(module)]
        seen = set()
        for text in texts:  # grows while it is read
            files = [self._conventions[name] for name in _PLUGIN.findall(text) if name in self._conventions]
            for name in map(in_project, _APPLIED_SCRIPT.findall(text)):
                files += [self._root / module / name, self._root / name]
            for file in files:
                if file not in seen:
                    seen.add(file)
                    texts.append(read_script(file))
        return "\n".join(texts)

    def boot_version(self, text: str) -> str:
        """Takes the text of a module, and also looks where a build states versions for all of them."""
        others = [self._root / name for name in (*GRADLE_SETTINGS, "gradle.properties")]
        others += [self._root / build / name for build in self.settings.other_builds for name in GRADLE_SCRIPTS]
        text = "\n".join([text, self._top, *map(read_script, others)])
        for written in _BOOT_VERSION.findall(text):
            if written[0].isdigit():
                return str(written)
            if assigned := re.search(rf"""\b{re.escape(written)}\s*=\s*["']?(\d[\w.-]*)""", text):
                return assigned[1]
        names = (_BOOT, f"{_BOOT}:spring-boot-dependencies", f"{_BOOT}:spring-boot-gradle-plugin")
        return next(filter(None, map(self.catalog.version_of, names)), "")

    def _own_text(self, module: str) -> str:
        if module != ".":
            return read_script(*(self._root / module / name for name in GRADLE_SCRIPTS))
        text = self._top
        for block in reversed(self._top_blocks):
            if block.head in ("allprojects", "subprojects") or _OTHER_PROJECT.fullmatch(block.head):
                text = text[: text.rindex(block.head, 0, block.opening)] + text[block.closing + 1 :]
        return text

    def _from_root(self, module: str) -> list[str]:
        texts = []
        for block in self._top_blocks:
            named = _OTHER_PROJECT.fullmatch(block.head)
            is_named = named and self.settings.folders.get(project_path(named[1])) == module
            if is_named or block.head == "allprojects" or (block.head == "subprojects" and module != "."):
                texts.append(self._top[block.opening + 1 : block.closing])
        return texts
