"""Finding texts by keyword and by meaning."""
