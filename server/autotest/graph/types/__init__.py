"""What the names in a source file mean.

`names` resolves a name to a class of the project, and `resolved` follows generics through inheritance. `members` picks
the method that a call means, `constants` evaluates expressions, and `annotations` finds annotations as Spring does.
No jar is ever opened: a library's type is known by its name alone, and `libraries` says what can be told from that.
"""
