"""How one statement bears on another, and the commands that forget and correct."""
