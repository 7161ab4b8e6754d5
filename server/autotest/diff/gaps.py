"""Lists the changed lines and files about which the requests have shown nothing."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from autotest.diff.edits import Edit, running_lines
from autotest.diff.model import NotCompared
from autotest.diff.module_diff import ModuleResult
from autotest.graph.languages import is_source_file

_SETTINGS_FILE = re.compile(r"(.*/)?(application|bootstrap)[^/]*\.(properties|ya?ml)")
_PAGE_OR_ASSET = re.compile(r".*/(resources/(templates|static|public)|webapp)/.*")
_OF_SERVERS = re.compile(
    r"(server|management|spring\.(servlet\.multipart|mvc\.servlet|webflux\.base|datasource|http\.client))\b.*"
    r"|.*[.-](url|uri|host|port|timeout)"
)
_CROSS_ORIGIN = re.compile(r"CrossOrigin|\bCors[A-Z]|\.cors\(|[aA]llowed(Origin|Method|Header)")
_TEXT_OR_ANNOTATION = re.compile(r'"[^"]*"|@\w+')
_OTHER_CODE = (".groovy", ".scala")


def gaps(edits: Sequence[Edit], results: Collection[ModuleResult]) -> Iterator[NotCompared]:
    """`results` are those of all the modules that ran."""
    runnable = {line for result in results for line in result.runnable}
    reached = {line for result in results for line in result.reached}
    ran = {route for result in results for route in (*result.cases, *result.added)}
    for file in dict.fromkeys(edit.file for edit in edits):
        own = [edit for edit in edits if edit.file == file]
        unreached = sorted(
            number
            for edit in own
            for number, text, line in running_lines(edit, runnable)
            if line in runnable - reached and text.strip(" \t{}();")
        )
        if unreached:
            yield NotCompared("not-reached", "No request ran these changed lines.", file=file, lines=tuple(unreached))
        elif message := _why_not_in_force(file, own, results):
            yield NotCompared("not-in-force", message, file=file)
        elif not any(edit.affected & ran for edit in own) and any(edit.shown.added for edit in own):
            yield NotCompared("not-reached", "No endpoint that ran is known to use this file.", file=file)
    if lost := [name for result in results for name in result.lost_columns]:
        yield NotCompared("other-schema", f"What the base stores in {', '.join(lost)} has no counterpart by that name.")


def _why_not_in_force(file: str, edits: Sequence[Edit], results: Collection[ModuleResult]) -> str | None:
    lines = [line.strip() for edit in edits for line in (*edit.shown.removed, *edit.shown.added)]
    if _SETTINGS_FILE.fullmatch(file):
        is_comment = all(not line or line.startswith("#") for line in lines)
        keys = sorted({key for result in results for key in result.other_settings})
        if not is_comment and not keys:
            return "The settings in force are the same. This file may be for another profile, or be overridden."
        if unseen := list(filter(_OF_SERVERS.fullmatch, keys)):
            return f"Requests pass no web server and reach none of your servers, so {', '.join(unseen)} did not apply."
    elif any(map(_CROSS_ORIGIN.search, lines)):
        return "No request came from another origin, so the rules for CORS did not apply."
    elif any(file in each.mocked_files for each in results) and _has_other_texts(edits):
        return "This class is a mock, so the queries and addresses that it declares did not apply."
    elif _PAGE_OR_ASSET.fullmatch(file):
        return "Pages are compared by their models, and static files not at all."
    elif file.endswith(_OTHER_CODE) and not is_source_file(file):
        return "Only lines of Java and Kotlin are followed."
    elif file.endswith((".sql", ".xml")) and "pom.xml" not in file and any(each.mocks_because for each in results):
        return "Statements do not run where the database is a mock."
    return None


def _has_other_texts(edits: Sequence[Edit]) -> bool:
    """A line that declares no method may lie inside a text block."""

    def texts(lines: Iterable[str]) -> list[str]:
        own = (_TEXT_OR_ANNOTATION.findall(line) if line.endswith((";", "{", "}")) else line.split() for line in lines)
        return sorted(text for each in own for text in each)

    removed = texts(line for edit in edits for line in edit.shown.removed)
    return removed != texts(line for edit in edits for line in edit.shown.added)
