"""Carries an audit's results over to files in which only comments and layout have changed."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from lxml import etree

from autotest.audit.cache.code_layout import CodeLayout
from autotest.audit.cache.result_cache import AuditEntry
from autotest.audit.plan import AuditPlan
from autotest.model.endpoint import Endpoint
from autotest.model.results import EndpointResult
from autotest.report.coverage import Coverage, Line, Lines, join_numbers
from autotest.report.json_report import to_text
from autotest.report.model import Mutation, Report, endpoint_id
from autotest.workspace.call_rows import call_rows

_GAPS_FILES, _JACOCO_FILES = "coverage-iteration-", "jacoco"  # how their names start
_JACOCO_COUNTS = ("mi", "ci", "mb", "cb")


@dataclass(frozen=True, slots=True)
class MovedLines:
    """`layouts` has, for each changed file, the one that was measured and today's."""

    layouts: Mapping[str, tuple[CodeLayout, CodeLayout]]

    @property
    def is_exact(self) -> bool:
        """Whether no line was joined or split, which changes how many there are to cover."""
        return all(measured.starts == current.starts for measured, current in self.layouts.values())

    def applied_to(self, entry: AuditEntry, plan: AuditPlan) -> AuditEntry:
        """The entry as if it had been made from today's files. Their text in it is still to be redacted."""
        attachments = dict(entry.attachments)
        for name, content in attachments.items():
            if name.startswith(_GAPS_FILES):
                attachments[name] = self._gaps(content)
            elif name.startswith(_JACOCO_FILES) and name.endswith(".xml") and entry.report.coverage:
                attachments[name] = self._jacoco_report(content, entry.report.coverage.lines)
        return AuditEntry(self._report(entry.report, plan), attachments)

    def _line(self, file: str, line: int) -> int:
        return self.layouts[file][0].moved_to(self.layouts[file][1], line) if file in self.layouts else line

    def _report(self, report: Report, plan: AuditPlan) -> Report:
        graph = plan.graph
        coverage, mutation = report.coverage, report.mutation
        if coverage:
            scopes = {
                scope: join_numbers({file: [self._line(file, each) for each in lines]} for file, lines in files.items())
                for scope, files in coverage.scopes.items()
            }
            coverage = Coverage(self._lines(coverage.lines), scopes)
        if mutation:
            mutation = Mutation(
                tuple(replace(each, line=self._line(each.file, each.line)) for each in mutation.mutants)
            )
        return replace(
            report,
            endpoints=[self._result(each, plan.endpoints) for each in report.endpoints],
            access=[replace(each, endpoint=self._endpoint(each.endpoint, plan.endpoints)) for each in report.access],
            calls={endpoint_id(endpoint): call_rows(graph, endpoint) for endpoint in plan.endpoints},
            coverage=coverage,
            own_lines=report.own_lines and self._lines(report.own_lines),
            mutation=mutation,
            findings=[replace(each, line=self._line(each.file, each.line)) for each in report.findings],
            sources={file: graph.source_of(file) or text for file, text in report.sources.items()},
            source_digests=graph.source_digests(),
        )

    def _endpoint(self, measured: Endpoint, current: Iterable[Endpoint]) -> Endpoint:
        line = self._line(measured.file, measured.line)
        alike = (each for each in current if each.label == measured.label and replace(measured, line=each.line) == each)
        return min(alike, key=lambda each: abs(each.line - line), default=replace(measured, line=line))

    def _result(self, result: EndpointResult, current: Iterable[Endpoint]) -> EndpointResult:
        reason = result.reason
        if reason and reason.file and reason.line:
            reason = replace(reason, line=self._line(reason.file, reason.line))
        return replace(result, endpoint=self._endpoint(result.endpoint, current), reason=reason)

    def _lines(self, measured: Lines) -> Lines:
        moved: Lines = {file: {} for file in measured}
        for file, lines in measured.items():
            for number, line in lines.items():
                other = moved[file].get(self._line(file, number), Line(False))
                moved[file][self._line(file, number)] = line.joined(other)
        return moved

    def _gaps(self, content: bytes) -> bytes:
        document = json.loads(content)
        for gap in document["gaps"]:
            gap["line"] = self._line(gap["file"], gap["line"])
        return to_text(document).encode()

    def _jacoco_report(self, content: bytes, measured: Lines) -> bytes:
        """Other tools show its lines beside the source."""
        root = etree.fromstring(content)
        for source in root.iterfind(".//sourcefile"):
            if file := self._file_of(source, measured):
                self._move_elements(source, file)
        return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True)

    def _file_of(self, source: etree._Element, measured: Lines) -> str | None:
        """The report names a file by its package, and a Kotlin file may lie in any folder."""
        package, name = next(source.iterancestors()).get("name"), source.get("name")
        numbers = {int(line.attrib["nr"]) for line in source.iterfind("line")}
        alike = [file for file in measured if file.endswith(f"/{name}") and measured[file].keys() == numbers]
        file = max(alike, key=lambda each: each.endswith(f"/{package}/{name}"), default=None)
        return file if file in self.layouts else None

    def _move_elements(self, source: etree._Element, file: str) -> None:
        classes = source.itersiblings("class", preceding=True)
        for own in (each for each in classes if each.get("sourcefilename") == source.get("name")):
            for method in own.iterfind("method[@line]"):
                method.set("line", str(self._line(file, int(method.attrib["line"]))))
        kept: dict[int, etree._Element] = {}
        for line in source.findall("line"):
            number = self._line(file, int(line.attrib["nr"]))
            line.set("nr", str(number))
            if (first := kept.setdefault(number, line)) is not line:
                for count in _JACOCO_COUNTS:
                    first.set(count, str(int(first.attrib[count]) + int(line.attrib[count])))
                source.remove(line)
