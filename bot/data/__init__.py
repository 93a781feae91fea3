"""People's data: exports and imports, deletion, and the host's backups."""
