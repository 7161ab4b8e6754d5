"""Remembers results between audits: `fingerprints` makes the keys, and `result_cache` stores the entries.

`same_code` finds an audit again after an edit of comments or layout: `code_layout` tells that the code is the same, and
`moved_lines` carries the results over. After an edit inside methods, `method_digests` names them, and `method_edits`
keeps the results of the endpoints that ran none.

An audit must give the same result with and without the cache, except that lines which were joined or split since
are counted as they were measured, and that an endpoint's earlier cases can add to its new ones.
"""
