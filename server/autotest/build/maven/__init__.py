"""Builds a Maven project. Only `build.opener` may import this package.

`build.MavenBuild` implements `Build`. It reads the poms (`pom`, `reactor`), and makes a `workspace`: the private copy
with the Maven that runs in it (`launcher`). `compilation` compiles there and keeps a `build_record`, so that Maven need
not start when nothing has changed. It takes the JDK from `jdk_selection`, and builds as if the poms already had what
`missing_libraries` finds lacking. `verifier` runs the tests. `failures` reads Maven's log.

`layout` and `declared_libraries` read poms without running Maven.

Maven never runs in the user's tree, and nothing is installed into the local repository.
"""
