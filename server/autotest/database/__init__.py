"""Decides which throw-away servers a module needs, and where their schema comes from.

`servers` reads that from the module's drivers and settings, and `server_jars` names the libraries that hold their
programs. `schema_sources` lists the ways to fill an empty database, with the help of `dumps`. `tables` turns what the
running database says about itself into `model.schema`.

Nothing here opens a connection. The generated test classes start the servers, in the worker and under the build alike.
"""
