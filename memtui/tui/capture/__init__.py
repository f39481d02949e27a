"""The Capture pane."""
