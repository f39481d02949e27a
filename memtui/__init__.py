"""A long-term memory for people who work with language models.

The public interface is the `memtui` command and its JSON. Every module below this one is private.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
