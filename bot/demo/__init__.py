"""The real bot on a simulated Discord: in a browser, from a script, and in the tests."""
