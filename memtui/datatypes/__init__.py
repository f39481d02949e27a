"""Private. The plain values that the store returns and the front ends show. Nothing here does any I/O."""
