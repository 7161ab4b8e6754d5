"""Writes the tests of a Kotlin controller in Kotlin, with the layout and the names that `render.junit` gives them.

`test_class` is the entry point, and `context_source` writes what starts the context. `mockito` and `mockk` write stubs
and verifications, with what both need in `mocking`. `body` turns expression trees into Kotlin. It asks `members` which
accessors are properties, `objects` for the arguments of a constructor or of `copy`, and `collections` for Kotlin's own
lists. `syntax` spells declarations and texts, and `imports` types.

The trees describe compiled code, so this package undoes what Kotlin's compiler did: it never changes what a test does.
"""
