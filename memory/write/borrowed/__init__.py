"""Text in a user's message that is not the user's: our own context sent back, and pasted documents."""
