"""Text to typed facts: by a small exact grammar, by a dependency parser, or by a server's model."""
