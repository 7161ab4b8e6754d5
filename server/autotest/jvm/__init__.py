"""Starts the worker, which is the JVM in which the project's code runs, and talks to it.

`assembly` compiles the worker's Java source (`jvm_source`) against the project's libraries. `client` owns the process
and passes JSON lines to and from it. `workbench` offers each of the worker's operations as a method, with the types
of `protocol` and `thrown`. `catalog` remembers what the worker says of compiled classes, with the types of `classes`.
`compiling` compiles tests and edited sources: Java in the worker, and Kotlin in the JVM of `kotlin_compiler`.

No raw JSON leaves this package, and no code of the project ever runs in Python's process.
"""
