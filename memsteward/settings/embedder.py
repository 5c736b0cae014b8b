"""Another embedder for search. Each of these is set by MEMSTEWARD_ and its name."""

from django.core.exceptions import ImproperlyConfigured

from memsteward.settings.environment import number, text

EMBEDDER = text("EMBEDDER")
EMBEDDER_MODEL = text("EMBEDDER_MODEL")
EMBEDDER_API_KEY = text("EMBEDDER_API_KEY")
EMBEDDER_DIMENSIONS = number("EMBEDDER_DIMENSIONS", 1) if text("EMBEDDER_DIMENSIONS") else None
EMBEDDER_TIMEOUT_MS = number("EMBEDDER_TIMEOUT_MS", 2_000)
EMBEDDER_QUERY_PREFIX = text("EMBEDDER_QUERY_PREFIX")
EMBEDDER_TEXT_PREFIX = text("EMBEDDER_TEXT_PREFIX")
EMBEDDER_POOLING = text("EMBEDDER_POOLING")

if EMBEDDER_POOLING not in ("", "mean", "cls"):
    raise ImproperlyConfigured("MEMSTEWARD_EMBEDDER_POOLING must be mean or cls.")
