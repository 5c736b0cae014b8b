"""The tools that a model calls. memsteward.mcp carries them over the protocol."""
