"""Writing claims, deciding what replaces what, and keeping the table of beliefs."""
