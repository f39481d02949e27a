"""The Write pane."""
