"""Storage: the tables, and one SQLite file per server."""
