"""The language server: it translates between the protocol and the workflow in `workspace.editor`.

`server` registers the protocol's methods. `open_folders` routes documents and file events to their projects, and
`display` keeps diagnostics, marks and lenses current. `actions`, `diagnostics`, `hover`, `navigation` and `overview`
answer from a snapshot and have no state. `commands` starts the work that the user asks for or a save calls for,
and `Editor` is how that work talks back. `positions` alone converts between our lines and the editor's positions.

This is the only package that imports pygls or lsprotocol. It never starts a JVM or a build itself.
"""
