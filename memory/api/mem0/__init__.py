"""The routes that mem0's clients speak."""
