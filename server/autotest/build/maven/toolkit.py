"""Other names for `declared_libraries` and its result."""

from autotest.build.declared_libraries import DeclaredLibraries
from autotest.build.maven.declared_libraries import libraries_in_poms

Toolkit = DeclaredLibraries
toolkit_of = libraries_in_poms
