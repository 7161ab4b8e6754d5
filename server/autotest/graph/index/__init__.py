"""The project's files, and the cache of query results about them.

`discovery` finds the files. `summaries` reduces each to a few look-up `keys`, and `outlining` does that on every core.
`sources` parses a file in full only when a query needs it. `store.Index` holds one version of all the files, and
`graph.cache` saves it between runs. An index is never changed in place: an edit makes a new one.
"""
