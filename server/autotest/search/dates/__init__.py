"""Time as an input: the dates in requests and in mocks' answers, and the moment that an injected `Clock` shows.

`date_use` reads what an endpoint's code does with dates. From that, `choices` and `clock` give each slot its `Moment`
values, which are fixed or count from the day on which the test runs. `steering` moves them across the code's
comparisons, and `renaming` picks those that name a test best. `spelling` makes Java of them, `echoes` asserts them
where they come back, and `proposed` reads those that a model names.
"""
