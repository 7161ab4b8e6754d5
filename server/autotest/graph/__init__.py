"""The code graph: a project's types, calls and endpoints, read from its sources.

Other packages start from `project.ProjectGraph`. Behind it, each part uses only those listed before it:

- `languages` says which language reads a file.
- `index` finds the files, keeps a summary of each, and caches query results until an edit makes them stale.
- `settings` reads Spring's application.properties and application.yml.
- `types` resolves names, generics, annotations and constants.
- `calls` works out what a method calls and throws, and which beans are injected.
- `endpoints` lists the endpoints, and says what each takes, runs, requires and depends on.
- `explanation` gathers all of that for one endpoint.

The graph never starts a JVM, runs project code or writes a file. Broken source gives a `Problem`, not an exception.
"""
