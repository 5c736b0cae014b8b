"""What an auditor does with the log: search, export, verify, and follow a memory or a recall."""
