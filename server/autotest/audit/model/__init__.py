"""The round of an audit in which a language model is asked about the lines that the search left uncovered.

`round` asks first for inputs, which the search then tries, and after that for Java tests, which `candidates` checks and
runs. Nothing that a model proposes is kept before it has run and covered something new, and its Java never runs without
the user's consent.
"""
