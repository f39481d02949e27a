"""Private. The MCP server."""
