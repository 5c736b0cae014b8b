"""The optional extractor that asks a language model."""
