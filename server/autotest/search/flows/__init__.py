"""Searches the whole application on a real database, where a request finds only what earlier steps have stored.

A *set-up* (`set_ups`) is a named way to bring about a row or a signed-in person. `discovery` finds the module's
set-ups once, with `people` for the callers, `links` for which input takes which row's key, `variants` for further
rows, and `rows` for those that no endpoint makes. They are kept in the `World`.

A case names set-ups only through its values, so its chain of earlier steps follows from it, and shrinking the case
shrinks the chain. `chains` runs chains and keeps the database's state after each step. A `FlowRunner` is the
`CaseRunner` that does so before each request, which lets the explorer and the selector work as they do with mocks.

Coverage does not see inside a query. So `data_cases` adds the cases in which stored rows change the answer, and
`access` those of other callers. `recording` replays the chosen cases and makes scenarios of them, with the checks of
`answers` and `effects`. `findings` looks for bugs.
"""
