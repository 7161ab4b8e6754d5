"""Turns scenarios into JUnit source, and merges that source into the test classes that a project already has.

`junit` writes whole Java classes as if none existed yet, and `kotlin` the same classes in Kotlin. `source_style` gives
them the project's indentation, line endings and licence header. `merge` then brings them into the existing files
without touching what the user edited. `templates_only` is the fallback for a machine that cannot run the project: it
writes disabled tests from the code graph alone.

Everything here takes text or data and returns text. It must never run the project's code or write a file.
"""
