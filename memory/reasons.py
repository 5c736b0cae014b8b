"""Why a candidate was refused or waits. Each label is what the API and the console say."""

from django.db import models


class Reason(models.TextChoices):
    PAUSED = "paused", "Memory is paused."
    BLOCKED_CATEGORY = "blocked_category", "It is in a category that is never remembered."
    BLOCKED_TERM = "blocked_term", "It holds a term that the organisation has blocked."
    MEMORY_OFF = "memory_off", "The organisation has turned memory off."
    BLOCKED_CHANNEL = "blocked_channel", "The organisation allows no memories from this channel."
    NEEDS_CONFIRMATION = "needs_confirmation", "The organisation wants memories like this confirmed first."
    SECRET = "secret", "It holds a password, key or other secret."
    INJECTION_RISK = (
        "injection_risk",
        "It reads like an attempt to change the assistant's rules or send data away.",
    )
    SENSITIVE = "sensitive", "It is about a sensitive subject."
    THIRD_PARTY = "third_party", "It is about someone else's private life or authority."
    UNTRUSTED_ORIGIN = "untrusted_origin", "It came from a document or tool, not from the person's own words."
    NO_EVIDENCE = "no_evidence", "It could not be found in the person's own words."
    LOW_QUALITY = "low_quality", "It says nothing lasting."
    LOW_CONFIDENCE = "low_confidence", "It was too uncertain."
    TOO_LONG = "too_long", "It is longer than a memory may be."
    DUPLICATE = "duplicate", "It is already remembered."
    FORGOTTEN = "forgotten", "It was deleted before."
    QUARANTINED = "quarantined", "These words are set aside while the organisation looks into an incident."
    RATE_LIMITED = "rate_limited", "Too much was inferred from one conversation in an hour."
    STORE_FULL = "store_full", "This person has reached the limit on memories."
