"""A project that stays open: its code graph, its compiled modules and their warm JVMs.

`indexing` opens the graph. `WarmModule` is the only place that starts a module's JVM, and it serves the audit, the
editor, MCP and the agents alike: each describes what it wants loaded as `ModuleInputs`, and follows or cancels the work
through a `JobControl`. `drafts` and `draft_verifier` hold new tests until the build has confirmed them, and `flows/`
divides the work between flows and mocks. Above these, `disk_project` serves a client that only edits files on disk, and
`editor/` one that has unsaved buffers.

This package never speaks a protocol, never prints, and knows a build tool only through the `Build` interface.
"""
