"""Writes scenarios and context plans as the Java source of JUnit classes.

`test_class` is the entry point: it lays out a controller's test class and the support classes that it shares.
`context_source` writes the annotations, fields and set-up that start the context. `test_method` writes one scenario,
with `steps` for its requests, `expectations` for the checks of a response and `mockito` for stubs and verifications.
`sharing` decides what a class's tests write only once: `test_table` joins validation cases in a parameterized test,
`shared_request` tells a request by its differences from the usual one, and `shared_members` writes what is shared.
`helper_methods` writes the factories that the tests call. Below them, `method_body` turns expression trees into
statements, `syntax` spells declarations, `imports` keeps a file's names apart, and `java_text` escapes text. `names`
names the tests, and `stored_names` reads those names back from existing files. The `template_` modules write disabled
tests for a project that cannot be run.

It must never decide what a test asserts, and the same scenario must always give the same text.
"""
