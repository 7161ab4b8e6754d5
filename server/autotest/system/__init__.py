"""Files, processes, the cache folder and redaction."""
