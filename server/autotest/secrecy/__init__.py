"""Puts made-up values in the place of a module's secrets and environment variables.

`settings_files` finds the files that Spring reads, and copies them without their secrets. `module_settings` says which
values a test must set so that it needs neither a secret nor a variable. Both go through `stand_ins`, which rewrites one
value with the help of `made_up` and `key_pairs`. `working_folder` hides the files that are not on the class path.

A made-up value never depends on the real one, beyond its alphabet and its size class.
"""
