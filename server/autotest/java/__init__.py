"""Reads Java source. `language.JavaLanguage` offers it to the code graph as a `SourceLanguage`.

`text` decodes a file, `syntax` parses it, and `recovery` repairs the parse of half-typed code. `declarations` then
reads the classes and members, and `code` the method bodies. Nothing here does I/O or raises on bad Java.
"""
