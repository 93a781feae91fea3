"""The application: command line, Discord client, the write path and delivery."""
