"""Rules that read a person's words. Pure Python, with no imports from the rest of the project."""
