"""The step that `up --demo` runs before it starts the worker."""

import django

from memsteward.embedded.prepare import RULE, closing_connections

if __name__ == "__main__":
    django.setup()
    from memsteward.demo.loading import load_demo, welcome  # Models can't be imported earlier.

    with closing_connections():
        print(f"\n{RULE}\n{welcome(load_demo())}\n{RULE}\n", flush=True)
