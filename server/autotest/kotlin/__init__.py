"""Reads Kotlin source. `language.KotlinLanguage` offers it to the code graph as a `SourceLanguage`.

`lexing` finds the comments, strings and annotations, `syntax` parses what is left, and `recovery` repairs half-typed
code. `declarations` and `members` then read the classes much as the JVM sees them, `code` the bodies, and `statements`
what coverage needs. `names` is for those who write Kotlin. Nothing here does I/O or raises on bad Kotlin.
"""
