"""Runs the product on one machine: a local PostgreSQL and Redis, and the processes that use them."""
