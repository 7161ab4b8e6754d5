"""Takes a module's endpoints to tests that have passed in the worker.

`session.ModuleSession` is the entry point. For each controller it does four things:

1. `module_contexts` gets it a Spring context. `context_selector` decides what to try, `context_starter` starts each
   attempt, and `probing` sends requests to see whether the context is any good.
2. `controller_search` searches each endpoint, and names the scenarios and findings.
3. `test_files` merges the scenarios into the test class, and keeps what passes. `review` runs the tests that it
   has already, and `repair` mends those that a refactoring broke.
4. `endpoint_results` says how far each endpoint got, in the words of `reasons`.

`proposals` lets a model or a coding agent try cases of its own. The engine never writes to the user's tree, never
runs the build tool, and never prints.
"""
