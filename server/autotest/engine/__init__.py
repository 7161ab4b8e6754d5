"""The parts of a `ModuleSession`: from an endpoint to tests that have passed in the worker."""
