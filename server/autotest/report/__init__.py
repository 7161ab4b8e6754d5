"""Turns the results of an audit into files.

`model.Report` holds all the data, and `redacted` masks its secrets once. `json_report`, `markdown`, `html`, `sarif` and
`junit` each render one format, with wording from `advice` and `access`. `folder` writes them and reads a report back,
and `shards` joins several. No format may need the project: each is a view of the `Report` alone.
"""
