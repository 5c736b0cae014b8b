"""Real PostgreSQL, Redis, product and browser for the tests."""
