"""The search of one endpoint.

A `case` says how a request and the mocks' answers differ from the defaults. The `runner` gives it to the `executor`
and judges what comes back as a `trial`. The `explorer` keeps the trials that show something new, and gets further
cases from `variations` and `steering`. `selection` then chooses the trials that become tests, `shrinking` and
`trimming` make them simple, `contrasts` makes the usual one change what it stores, and `strengthening` adds more where
a mutant survived. `artefacts` rules out what only mocks can cause, and `differences` words what sets a trial apart.
`context` holds what the searches in one Spring context share, and `handler` what is known of one endpoint's code.

Effort is counted in cases and every random draw comes from the seed, so that a seed always gives the same tests. Time
only ever cuts a search short.
"""
