"""The workflow behind an editor: generate tests from unsaved buffers, deliver them as edits, and confirm them later.

An `EditorProject` holds one project's graph, buffers and `RunHistory`, and hands out immutable `Snapshot`s. Slow work
reads a snapshot in a thread, and `recording` turns its results into changes of the history. `generating` and `running`
use a warm JVM from the `ModulePool`. Afterwards `confirming` has the build format, run and measure the new tests in the
background, and withdraws those that fail. `line_map` and `marks` carry measured lines over to the text as it is now.

Only the event loop changes state. This package reaches the editor through `EditorHost` alone, so it knows no protocol,
and it never writes a source file itself.
"""
