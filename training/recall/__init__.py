"""The text behind recall's topic model, and the script that turns it into weights."""
