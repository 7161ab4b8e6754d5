"""Builds a Gradle project. Only `build.opener` may import this package.

`build.GradleBuild` implements `Build`. Gradle runs in the private copy (`launcher`) with `autotest.init.gradle`, which
does one job for each run: describe, test, format or fetch. `compilation` keeps each project's `description`, so that
Gradle need not start when nothing has changed, and builds as if the scripts already had the `script_changes` that
`missing_libraries` finds lacking. `verifier` runs the tests. `failures` reads Gradle's log.

`layout`, `settings`, `catalog` and `declared_libraries` read the text of the `scripts` without running Gradle.
"""
