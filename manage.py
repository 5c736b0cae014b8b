#!/usr/bin/env python
"""The same as the `memsteward` command."""

from memsteward.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
