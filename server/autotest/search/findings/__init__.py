"""Finds the bugs that an endpoint's trials show.

`detection` is the entry point for one endpoint's own trials. `crashes` groups the failed ones by their cause, shrinks
them and words the result, and `realism` rules out those that only our mocks or our made-up values can cause.
`invalid_input` finds broken constraints that are accepted. `authorization` compares an endpoint with the others of its
controller. All of them yield a `Bug`, which the engine turns into a finding with a test that reproduces it.

It must never report what a real client with real collaborators cannot cause. When in doubt it reports nothing.
"""
