"""Remembers results between audits: `fingerprints` makes the keys, and `result_cache` stores the entries.

An audit must give the same result with and without the cache.
"""
