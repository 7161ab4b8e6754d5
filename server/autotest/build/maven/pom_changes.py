"""The edits that give a pom what our tests need."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from autotest.build.build_file_changes import BuildFileChange
from autotest.build.maven.pom_editor import Markup, PomEditor, markup_lines

# "add" declares a library, "add-first" does so ahead of a jar that hides its classes, and "surefire" sets that
# plugin's version.
ChangeKind = Literal["add", "add-first", "surefire"]
_PLACES: dict[ChangeKind, str] = {
    "add": "<dependencies>",
    "add-first": "the top of <dependencies>",
    "surefire": "<build><plugins>",
}


@dataclass(frozen=True, slots=True)
class PomChange:
    """One edit of one module's pom."""

    module: str
    pom: str  # relative to the project's root
    kind: ChangeKind
    group: str
    artifact: str
    version: str  # empty where the pom's dependency management gives it
    reason: str
    is_alone: bool = False  # the library comes without its own dependencies

    def for_user(self) -> BuildFileChange:
        """Returns the change as lines that the user could paste into the pom."""
        return BuildFileChange(
            module=self.module,
            file=self.pom,
            place=_PLACES[self.kind],
            lines=tuple(markup_lines(self._markup())),
            reason=self.reason,
        )

    def apply(self, editor: PomEditor) -> None:
        if self.kind == "surefire":
            editor.set_surefire("version", self.version)
        elif editor.declares(self.artifact):
            editor.move_dependency_first(self.artifact)
        else:
            editor.add_dependency(self._markup(), first=self.kind == "add-first")

    def _markup(self) -> Markup:
        content: list[Markup] = [("groupId", self.group), ("artifactId", self.artifact)]
        if self.version:
            content.append(("version", self.version))
        if self.kind == "surefire":
            return ("plugin", content)
        content.append(("scope", "test"))
        if self.is_alone:
            content.append(("exclusions", [("exclusion", [("groupId", "*"), ("artifactId", "*")])]))
        return ("dependency", content)


def edited_pom(content: bytes, changes: Sequence[PomChange]) -> bytes:
    """Applies the changes to a pom's content, and leaves every other byte as it was."""
    editor = PomEditor(content)
    for change in changes:
        change.apply(editor)
    return editor.content()
