"""The classifier's training text, and the script that turns it into weights."""
