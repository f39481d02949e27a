"""Private. The command line."""
