"""Memsteward. Nothing is imported here: the command line must run before Django is configured."""
