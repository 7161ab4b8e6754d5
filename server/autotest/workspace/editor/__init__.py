"""The workflow behind an editor: generate tests from unsaved buffers, deliver them as edits, and confirm them later.

An `EditorProject` holds one project's graph, buffers and `RunHistory`, and hands out immutable `Snapshot`s. Slow work
reads a snapshot in a thread, and `recording` turns its results into changes of the history. `generating` and `running`
use warm JVMs from the `ModulePool`; after a save, `worker_runs` runs the tests that it affects. `confirming` has the
build format, run and measure new tests in the background, and withdraws those that fail. `line_map` and `marks` carry
measured lines over to the text as it is now.

The history is the one store of results. A pass is kept with a digest of all that it depends on, and counts only while
the snapshot has the same. Lenses, the test tree, marks, the `tally` and the `current_report` are views of it.

Only the event loop changes state. This package reaches the editor through `EditorHost` alone, so it knows no protocol,
and it never writes a source file itself.
"""
