"""The MCP server, through which a coding agent explores, runs and tests a project's endpoints.

`server` declares the tools, `calls` runs each one's work in a thread, and `answers` words the results. The work is
done by the graph, the audit and `workspace.disk_project`. This package holds no workflow, and no answer leaves it
without having its secrets redacted.
"""
