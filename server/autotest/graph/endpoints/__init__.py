"""The project's endpoints, and what the sources say about each.

`registry` lists them from two sources: `mappings` reads annotated controllers, with the `prefixes` that configuration
adds, and `routes` reads functional routes. `paths` holds Spring's rules for URL patterns, and `selection` matches a
request or an `--api` flag against the list.

The other modules each answer one question about an endpoint: where its handler is (`handlers`, `sites`), what it takes
(`parameters`, `shapes`), who may call it (`security`), what it throws (`exceptions`), which changes affect it
(`impact`, `file_references`), and which of the project's tests request it (`own_tests`, `sent_requests`).

What cannot be told from source is never guessed: it is marked as unresolved, or reported as a `Problem`.
"""
