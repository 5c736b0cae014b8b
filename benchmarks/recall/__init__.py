"""What the two recall benchmarks share."""
