"""Has the build run the drafts of all modules at once, without those of a module that would stop the others."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

from autotest.build.interface import Build
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.test_naming import declared_class
from autotest.workspace.drafts import Drafts, is_test_class


class ModuleRuns:
    """A test JVM that dies or hangs ends the whole build. Its module is then found, and set aside for good."""

    def __init__(self, build: Build, drafts: Drafts) -> None:
        self._build = build
        self._drafts = drafts
        self._set_aside: dict[str, str] = {}  # why, by module
        self._ahead: tuple[Mapping[str, str], Verification] | None = None

    def run_ahead(self, files: Mapping[str, str], with_coverage: bool) -> None:
        """The next `verify` takes this run if the drafts equal the files by then, and else finds out for itself."""
        with contextlib.suppress(AutotestError):
            self._ahead = (files, self._build.verify(files, with_coverage=with_coverage))

    def verify(self, with_coverage: bool, may_set_aside: bool) -> Verification:
        """The test classes of a module that is set aside count as not run."""
        try:
            verification = self._run_the_rest(with_coverage)
        except AutotestError as error:
            if error.code == "disk-full" or not (may_set_aside and self._set_aside_the_troubled()):
                raise
            return self._run_the_rest(with_coverage)
        if verification.crash and may_set_aside and self._set_aside_the_troubled():
            second = self._run_the_rest(with_coverage)
            return replace(second, log=f"{verification.log}\n{second.log}")
        return verification

    def _run_the_rest(self, with_coverage: bool) -> Verification:
        files: dict[str, str | None] = dict.fromkeys(self._drafts.replaced)
        left_out = []
        for file, text in self._drafts.files.items():
            if self._drafts.module_of(file) not in self._set_aside:
                files[file] = text
            elif is_test_class(file):
                left_out.append(declared_class(file, text))
        ahead, self._ahead = self._ahead, None
        result = ahead[1] if ahead and ahead[0] == files else self._build.verify(files, with_coverage=with_coverage)
        warnings = [f"The tests of {module} were left out: {cause}" for module, cause in self._set_aside.items()]
        return replace(result, not_run=(*result.not_run, *left_out), warnings=(*result.warnings, *warnings))

    def _set_aside_the_troubled(self) -> bool:
        """Runs each module alone. Returns whether some cannot finish while others can."""
        modules = sorted({self._drafts.module_of(file) for file in self._drafts.files} - self._set_aside.keys())
        if len(modules) < 2:
            return False
        troubled = {module: cause for module in modules if (cause := self._trouble_of(module))}
        if len(troubled) in (0, len(modules)):
            return False
        self._set_aside |= troubled
        return True

    def _trouble_of(self, module: str) -> str | None:
        files = {file: text for file, text in self._drafts.files.items() if self._drafts.module_of(file) == module}
        try:
            return self._build.verify(files, with_coverage=False).crash
        except AutotestError as error:
            if error.code == "disk-full":
                raise
            return str(error)
