"""The games, each a package with a `RULES` object, over one shared core."""
