"""The interface for programs. What is named here keeps its meaning from one release to the next."""

from pathlib import Path

from autotest.audit.options import AuditOptions
from autotest.audit.pipeline import AuditResult, run_audit
from autotest.audit.shards.merging import merge_shards
from autotest.diff.model import Change, ChangeKind, DiffOptions, DiffReport, NotCompared
from autotest.diff.pipeline import run_diff
from autotest.graph.project import ProjectGraph
from autotest.llm.choices import ModelChoices
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Event, Noted, Progressed
from autotest.model.results import Access, EndpointResult, Finding
from autotest.report.folder import read_report
from autotest.report.model import Report, Shard, Targets
from autotest.workspace.indexing import index_project

__all__ = [
    "Access",
    "AuditOptions",
    "AuditResult",
    "AutotestError",
    "Cancelled",
    "Change",
    "ChangeKind",
    "DiffOptions",
    "DiffReport",
    "Endpoint",
    "EndpointResult",
    "Event",
    "Finding",
    "ModelChoices",
    "NotCompared",
    "Noted",
    "Progressed",
    "ProjectGraph",
    "Report",
    "Shard",
    "Targets",
    "merge_shards",
    "open_graph",
    "read_report",
    "run_audit",
    "run_diff",
]


def open_graph(project: Path | str) -> ProjectGraph:
    """Needs no JVM, runs none of the project's code and writes nothing."""
    return index_project(Path(project))
