"""Merges a freshly generated Java or Kotlin class into the file that an earlier run wrote and the user may have edited.

`merging` is the entry point. It cuts both classes into members (`class_outline`, `members`), and compares
members by their tokens, so that a formatter's changes do not count as edits (`member_tokens`). A comment at the foot
of the file says what we wrote there (`record`). `plan` decides which members stay, go or arrive, `member_roles` says
which of them need which, and `imports` brings the imports in line. `editing` changes single tokens for a repair, and
`rewrites` lists what differs between two versions of a file.

Only the reading differs by language. Java is read with its grammar (`java_outline`), and Kotlin by its brackets and
keywords (`kotlin_tree`, `kotlin_declarations`, `kotlin_tokens`, `kotlin_outline`). `kotlin_nodes` shows the code inside
its members as Java's grammar would.

Merging must never change or remove a member that the user edited or wrote, nor bring back a test that the user deleted.
"""
