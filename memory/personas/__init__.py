"""A bot's one memory: a tree of Markdown files, each kept as ordinary memories so that recall, retention,
holds and erasure need no second path. docs/personas.md describes it."""
