"""Turns the cases that the search chose into scenarios: tests as data, with what they expect.

`recording` is the entry point. `steady_cases` replays each case in other time zones and locales and on a later date,
and what held every time is kept. `response_checks` reads the checks off one response, and `check_selection` compares
the replays and leaves out what the test of the usual case already asserts. `mock_use`, `argument_checks` and
`verification_selection` do the same for the calls of mocks, and `row_changes` for the objects that they answered with.
`invalid_inputs` prepares validation cases for a shared test. `literals` decides which values a test may spell out.
`page_texts` reads checks off a rendered page.
`envelopes` recognises responses that report their outcome in the body. `scenario`, `checks` and `conditions` hold the
resulting types.

It must never pin a secret or a value that belongs to one day or one machine, and it writes no Java source.
"""
