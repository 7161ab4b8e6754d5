"""Builds and tests the user's project, and is the only package that knows a build tool.

Other packages start at `opener`. Its `open_build` gives a `Build` (see `interface`), which compiles the project and
runs tests in a private copy. Its other functions answer what needs no open build, such as the project's layout.
Results and errors come in types that hold for any build tool: `verification`, `junit_xml`, `coverage`, `errors`,
`build_file_changes` and `declared_libraries`.

Each build tool is a sub-package (`maven`, `gradle`) that only `opener` imports. The sub-packages share the modules
beside them: `copied_build` and `verifier` hold the steps that both take, with the private copy, the JDKs, JaCoCo
and PIT.

Nothing here writes to the user's tree, except `Build.add_test_dependencies`.
"""
