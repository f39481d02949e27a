"""What runs inside a model process. The app never imports it."""
