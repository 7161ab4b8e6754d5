"""The audit: from a project to verified tests and a report.

`pipeline` runs the steps. After `preflight`, `plan` selects the endpoints (with `git_diff` for `--changed`). `rounds`
then has the search write tests and the build verify them, as often as `round_tasks` finds something worth aiming at.
At the depth `application`, `flow_search` comes first, and the mocked search in `generating` gets what is left.
`delivery_gate` decides whether the tests may enter the project, `delivery` writes them, and `report_assembly` makes the
report, to which `upkeep` adds what became of the old tests.
`cache` skips work whose inputs have not changed, `shards` joins the parts of a split audit, and `model` asks a
language model for more tests. `doctor` runs the preflight checks alone.

This package never prints, and never writes a test into the project that failed in the build.
"""
