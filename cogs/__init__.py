"""The slash commands. Each module or package here is loaded by name."""
