"""The Sessions pane."""
