"""Finds the SQL scripts in a repository that make a database's tables, where the application does not."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from autotest.database.servers import Product

_SKIPPED_FOLDERS = ("target", "build", "node_modules", "test", "migration", "migrations", "changelog")
_MAX_BYTES = 16 << 20  # a larger file holds data that no test should wait for
_NAME = r"""(?:[`"]?[\w-]+[`"]?\.)?[`"]?(\w+)"""
_CREATES = re.compile(rf"(?im)^\s*create\s+table\s+(?:if\s+not\s+exists\s+)?{_NAME}")
_FILLS = re.compile(rf"(?im)^\s*insert\s+(?:ignore\s+)?into\s+{_NAME}")
_DIALECTS = {
    "mysql": re.compile(r"(?i)\bauto_increment\b|\bengine\s*=|create\s+table\s+(if\s+not\s+exists\s+)?`"),
    "postgresql": re.compile(r"(?i)\b(big)?serial\b|\bnextval\(|\bjsonb\b|\btimestamptz\b|pg_catalog"),
    "oracle": re.compile(r"(?i)\bn?varchar2\b"),
    "sqlserver": re.compile(r"(?i)\[dbo\]|\bidentity\s*\(\s*1"),
    "sqlite": re.compile(r"(?i)\bautoincrement\b"),
}
_NAMED_IN_PATH = re.compile(r"(?<![a-z])(mysql|mariadb|postgres|h2|hsqldb|sqlite|oracle|sqlserver|mssql)")


@dataclass(frozen=True, slots=True)
class _Script:
    path: Path
    created: frozenset[str]
    filled: frozenset[str]
    size: int


def find_dumps(root: Path, module: Path, product: Product) -> tuple[str, ...]:
    """Returns the scripts to load, in order, by their names relative to the module's folder.

    The script with most tables leads. Beside it, those that make only other tables follow, then those with rows for
    tables that are still empty.
    """
    scripts = [script for path in _sql_files(root) if (script := _read(root, path, product))]
    makers = [script for script in scripts if script.created]
    if not makers:
        return ()
    main = max(makers, key=lambda each: (each.path.is_relative_to(module), len(each.created), each.size))
    chosen = [main]
    beside = [script for script in scripts if script.path.parent == main.path.parent and script is not main]
    for script in sorted(beside, key=lambda each: not each.created):
        created = frozenset().union(*(each.created for each in chosen))
        empty = created.difference(*(each.filled for each in chosen))
        if script.created.isdisjoint(created) and (script.created or (script.filled and script.filled <= empty)):
            chosen.append(script)
    return tuple(Path(os.path.relpath(script.path, module)).as_posix() for script in chosen)


def _sql_files(root: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in _SKIPPED_FOLDERS and not name.startswith(".")]
        files += [Path(parent, name) for name in names if name.lower().endswith(".sql")]
    return sorted(files)


def _read(root: Path, path: Path, product: Product) -> _Script | None:
    """Gives None for a script that was written for another database."""
    if not path.is_file() or path.stat().st_size > _MAX_BYTES:
        return None
    own = "mysql" if product.runs_on_mariadb else product.value
    named = {name.replace("mariadb", "mysql") for name in _NAMED_IN_PATH.findall(str(path.relative_to(root)).lower())}
    if named and not any(map(own.startswith, named)):
        return None
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    dialects = {name for name, pattern in _DIALECTS.items() if pattern.search(text)}
    if dialects and own not in dialects and not product.is_in_memory:  # which imitate the others
        return None
    created, filled = (frozenset(map(str.lower, pattern.findall(text))) for pattern in (_CREATES, _FILLS))
    return _Script(path, created, filled, len(text))
