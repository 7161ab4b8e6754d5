"""Joins the shards of an audit that was split with `--shard`.

`merging` reads their report folders and writes one. `branch_recount` has JaCoCo count again the branches that several
shards reached. Neither needs the project, and neither changes a shard's folder.
"""
