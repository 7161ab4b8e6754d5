"""Shows what a client would notice between a git revision, the *base*, and the working tree.

`checkout` puts the base into the cache folder, and `edits` finds the changed lines and the endpoints that they can
affect. A `Revision` compiles and starts one side, if it can with a `QuickBuild`. There, `capture` turns the cases of a
search into *scripts*: requests as plain data, which a `Player` can send to any revision. What comes back is an
*outcome*. Where the database is a mock, `questions` says whether both sides ask it the same.

`module_diff` plays both sides' scripts on both, and `recording` keeps the base's part for the next run. `comparison`
says how two outcomes differ, and `grouping` makes one entry of each change. `pipeline` runs it all, and never writes
into the project. `text` and `markdown` word the result.
"""
