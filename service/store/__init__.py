"""The database: counts, warned domains, reports, lists and keys. No check waits on it."""
