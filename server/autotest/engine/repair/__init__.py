"""Makes a generated class compile and start again after a refactoring.

`repairing.ClassRepair` is the entry point, and works on the text of the user's tests, whichever release wrote them.

1. `moved_class` finds the tests of a controller that was renamed or moved.
2. `mock_fields`, `type_names` and `member_names` follow renames, by what the compiled classes have today.
3. `call_repair` points stubs and verifications at the calls that took the place of theirs. `mock_uses` reads them,
   `successors` says which call asks the same, and `stub_edits` writes the change.

Kotlin tests are read through the same nodes as Java ones. `written_types` infers the types that they leave out, which
`kotlin_members` needs because Kotlin's compiler does not name them.

No step touches a request or an expected response, and none changes a mock's data in order to make a test pass. So a
test that still fails shows changed behaviour.
"""
