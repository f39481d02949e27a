"""A non-axiomatic reasoner (NARS). It uses the standard library only.

The public interface is the `ona shell` command. Every module below this one is private.
"""

__all__: list[str] = []
