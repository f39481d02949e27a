"""What may leave the machine: prompts for a server, MCP, context blocks and notes."""
