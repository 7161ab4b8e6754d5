"""Finds the cases of an endpoint that are worth a test, and what to assert about each.

`inputs` and `mocks` say which values of a request and of the mocks' answers can vary. `core` tries variations and
chooses a few. `assertions` turns those into scenarios, and `findings` looks for bugs among all that were tried.
`name_guesses` holds whatever is guessed from a name.

The search sees the application only through a `CaseExecutor` and a `Catalog`. It never starts or talks to a JVM, and
knows neither Java's syntax nor a build tool.
"""
