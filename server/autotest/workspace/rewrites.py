"""Lists what drafts do to the tests that the user has. An audit prints this, and an editor can show it."""

from collections.abc import Iterable

from autotest.model.results import Generation, Replacement, Rewrite
from autotest.model.test_naming import declared_class
from autotest.render.merge.rewrites import rewrites_between
from autotest.workspace.drafts import Drafts

_GRAVEST_FIRST = ("removed", "rewritten", "repaired")


def list_rewrites(drafts: Drafts, generation: Generation, files: Iterable[str]) -> list[Rewrite]:
    """Of these files, which hold the work of `generation`. A refusal that became a success comes first."""
    rewrites = []
    for file in sorted(files):
        before, after = drafts.before(file), drafts.files.get(file)
        if not before or not after:
            continue
        class_name = declared_class(file, after)
        if former := drafts.moves.get(file):
            rewrites.append(Rewrite(class_name, "", file, "repaired", (Replacement(former, file),)))
        lost = [change.method for change in generation.changed if change.file == file and change.is_refusal_lost]
        rewrites += rewrites_between(file, class_name, before, after, generation.repaired.get(file), lost)
    return sorted(rewrites, key=lambda each: (not each.is_refusal_lost, _GRAVEST_FIRST.index(each.action)))
