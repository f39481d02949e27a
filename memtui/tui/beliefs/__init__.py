"""The Beliefs pane."""
