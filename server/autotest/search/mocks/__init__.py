"""What the mocks around an endpoint answer.

The worker asks about each call of a mock when it first happens. `mock_call.py` works out which method that is and
what it returns, and `Answers` gives it an `Answer`: a fixed one (`fixed_answers.py`), a tree of `MockValue` nodes made
for its type (`mock_values.py`), or an exception (`exceptions.py`). Each node offers the search one `Slot`. `Fixtures`
holds the factory methods that all tests of a class share, and `spy_stubs.py` stubs real services as a last resort.
`asked_rows.py` makes a row agree with the arguments of its look-up.

Answers are Java expressions, which the worker evaluates and the renderer prints. Nothing here writes Java text or
draws a random number.
"""
