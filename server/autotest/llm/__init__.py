"""Asks a language model for test cases and tests, and checks what it proposes.

`context` picks the source to show, `prompts` words the question, and `budget` fits it to the model. `model.Model` sends
it through a `provider`, by default `openai_compatible` over `transport`. `replies` extracts the answer, `safety` checks
its Java, and `junit_source` moves its tests into a class of ours. Nothing here runs a model's code.
"""
