"""Finds the cases of an endpoint that are worth a test, and what to assert about each.

`inputs` and `mocks` say which values of a request and of the mocks' answers can vary. `core` tries variations and
chooses a few. `assertions` turns those into scenarios, and `findings` looks for bugs among all that were tried.
`examples` and `example_ids` choose values from names, and `name_guesses` holds what else is guessed from one.

The search sees the application only through a `CaseExecutor` and a `Catalog`. It never starts or talks to a JVM, and
knows neither Java's syntax nor a build tool.
"""
