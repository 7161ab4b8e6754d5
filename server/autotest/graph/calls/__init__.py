"""The call graph: which method calls which.

`methods` names a method and says what is recorded about one. `behaviour` works that out by walking the method's body:
`scope` gives the names in it their types, and `dispatch` finds the implementations that a call can run, with
`injection` to say which beans Spring would put into a field. `reach` follows the calls from method to method.
No library is ever entered: a call that leaves the project's sources ends at a boundary.

`body_walker` reads one body for `behaviour`, and `kotlin_walker` adds what Kotlin has beyond Java.
"""
